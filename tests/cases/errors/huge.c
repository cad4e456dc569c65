/* 2^64 states: 64 fair bits, then a mix that is one-to-one, so the result is still uniform. */
unsigned long key;

int main(void)
{
    for (int i = 0; i < 64; i++)
        key = key << 1 | coin(0.5);
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9;
    key = (key ^ key >> 27) * 0x94d049bb133111eb;
    key ^= key >> 31;
    return 0;
}

// RUN: --prop 'Pmax key >> 60 < 3' --timeout 1
// ENCLOSES: 3/16
// WHY: xor with a right shift and multiplication by an odd number are bijections, so the top four bits are uniform
