// Enum constants, macros and array elements in properties. Away from a label, & is bitwise.
#define UNITS 3
#define LAST (UNITS - 1)
#define WARNED 0x4
#define IS_DOWN(unit) (mode[unit] == DOWN)

enum mode { UP, DEGRADED = 5, DOWN };

enum mode mode[UNITS];
unsigned flags = 0x1;

int main(void)
{
    for (int unit = 0; unit < UNITS; unit++) {
        if (coin(0.5)) {
            mode[unit] = DEGRADED;
            flags |= WARNED;
        }
        if (unit > 0 && mode[unit - 1] != UP && coin(0.2))
            mode[unit] = DOWN;
    }
    return 0;
}

// RUN: --prop 'Pmax mode[LAST] == DOWN'
// VALUE: 11/100
// WHY: native enumeration
//
// RUN: --prop 'Pmin (flags & WARNED) && !IS_DOWN(1)'
// VALUE: 31/40
// WHY: native enumeration
