/* Both tests read one wide draw, so their outcomes must be counted together. */
int both;

int main(void)
{
    int drawn = uniform(1000);
    if (coin(0.5))
        return 0;
    if (drawn < 600 && drawn >= 400)
        both = 1;
    return 0;
}

// RUN: --prop 'Pmax both'
// VALUE: 1/10
// WHY: half of 200 in 1000. Independent tests would give half of 0.6 * 0.6.
