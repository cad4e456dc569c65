// A failed assumption stops the run short of its end. The rest is not scaled up to 1, and the
// adversary is free to walk into the assumption.
int roll;

int main(void)
{
    roll = uniform(6);
    int limit = 3 + ndet(2);
    __VERIFIER_assume(roll <= limit);
    if (roll == 0)
        reach_error();
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1/2
// WHY: native enumeration
