// Static locals keep their value between calls and are initialised once. Two with the same name
// are different objects. The switch falls through.
int total;

static int ticket(void)
{
    static int count = 1;
    return count++;
}

static int strikes(void)
{
    static int count;
    count += coin(0.5);
    return count;
}

int main(void)
{
    for (int i = 0; i < 3; i++) {
        switch (strikes()) {
        case 2:
            total *= 2;
            // falls through
        case 1:
            total += ticket();
        }
    }
    return 0;
}

// RUN: --prop 'Pmax total >= 4'
// VALUE: 5/8
// WHY: native enumeration
