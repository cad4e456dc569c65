// A choice is made first, copied, and read only after later coins. Resolving it where it is
// read would let the adversary see those coins.
int envelope[2];
bool matched;

static int heads_in(int flips)
{
    int heads = 0;
    while (flips-- > 0)
        heads += coin(0.5);
    return heads;
}

int main(void)
{
    envelope[0] = ndet(4);
    int heads = heads_in(3);
    envelope[1] = envelope[0];
    matched = envelope[1] == heads;
    return 0;
}

// RUN: --prop 'Pmax matched'
// VALUE: 3/8
// WHY: native enumeration
//
// RUN: --prop 'Pmin matched'
// VALUE: 1/8
// WHY: native enumeration
