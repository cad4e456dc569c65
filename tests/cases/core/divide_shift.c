// Division truncates towards zero and the remainder takes the dividend's sign, whereas >> rounds
// a negative number down. Unsigned and long shifts keep their own width.
bool divided, shifted;

int main(void)
{
    int x = uniform(13) - 9;
    divided = (x / 5 == 0 && x % 3 < 0) || x % -5 == 3;
    shifted = (x >> 1) != x / 2 && ((unsigned)x >> 29) == 7 && (1L << (x + 40)) > (1L << 33);
    return 0;
}

// RUN: --prop 'Pmax divided'
// VALUE: 4/13
// WHY: native enumeration
//
// RUN: --prop 'Pmin shifted'
// VALUE: 3/13
// WHY: native enumeration
