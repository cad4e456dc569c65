/* Recursion four deep, with two calls in each frame: every frame has its own locals. */
int delivered;

static void send_split(int size, int *count)
{
    int left = 0, right = 0;
    if (coin(1.0 / (size + 1))) {
        *count = size;
    } else if (size > 1) {
        send_split(size - 1, &left);
        send_split(1, &right);
        *count = left + right;
    }
}

int main(void)
{
    send_split(4, &delivered);
    return 0;
}

// RUN: --prop 'Pmax delivered == 3'
// VALUE: 3/10
// WHY: exact: compiled by gcc and run down every choice
