// Coupon collector: all four kinds within six draws. An array indexed by a random value.
#define KINDS 4
#define DRAWS 6

bool have[KINDS];
int missing = KINDS;

int main(void)
{
    for (int draw = 0; draw < DRAWS && missing > 0; draw++) {
        int kind = uniform(KINDS);
        if (have[kind])
            continue;
        have[kind] = true;
        missing--;
    }
    return 0;
}

// RUN: --prop 'Pmin missing == 0'
// VALUE: 195/512
// WHY: closed form 4! S(6,4)/4^6; native enumeration
