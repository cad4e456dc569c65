// A compound assignment computes in the promoted type, and only then narrows.
unsigned char level = 60;
signed char gain = 90;

int main(void)
{
    short divisor = coin(0.3) ? -4 : 4;
    level /= divisor;
    gain /= coin(0.5) ? 256 : 2;
    return 0;
}

// RUN: --prop 'Pmax level == 241 && gain == 0'
// VALUE: 3/20
// WHY: native enumeration
