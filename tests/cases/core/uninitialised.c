// An uninitialised local is not zero. The adversary picks it once, at its declaration, which
// is before the coin.
bool hit;

int main(void)
{
    unsigned char junk;
    if (coin(0.4))
        hit = junk != 200;
    else
        hit = junk > 100 && junk % 100 == 0;
    return 0;
}

// RUN: --prop 'Pmax hit'
// VALUE: 3/5
// WHY: junk is 200; native enumeration over all 256 values
//
// RUN: --prop 'Pmin hit'
// VALUE: 2/5
// WHY: junk is not 200; native enumeration over all 256 values
