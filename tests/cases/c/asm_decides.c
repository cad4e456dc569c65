/* The property depends on inline assembly. The template is empty, but the tied operands copy the value. */
int copy;

int main(void)
{
    int value = coin(0.3) ? 5 : 6;
    if (coin(0.8))
        __asm__ volatile("" : "=r"(copy) : "0"(value));
    return 0;
}

// RUN: --prop 'Pmax copy == 5'
// VALUE: 6/25
// WHY: exact: compiled by gcc and run down every choice
