// A parameter hides a typedef, so (count) - 1 is a subtraction and no cast.
typedef int count;

int left;

static int one_less(int count) { return (count) - 1; }

int main(void)
{
    left = one_less(coin(0.4) ? 5 : 0);
    return 0;
}

// RUN: --prop 'Pmax left == 4'
// VALUE: 2/5
// WHY: native enumeration
