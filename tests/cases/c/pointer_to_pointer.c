/* A parser advances its caller's cursor through a pointer to a pointer. */
static const unsigned char wire[] = {1, 2, 4, 8, 16, 32, 64};
int total;

static int take(const unsigned char **cursor)
{
    int byte = *(*cursor)++;
    if (coin(0.25))
        ++*cursor; /* skip padding */
    return byte;
}

int main(void)
{
    const unsigned char *left = wire, *right = wire + 1;
    const unsigned char **active = &left;
    for (int i = 0; i < 3; i++) {
        total += take(active);
        if (coin(0.1))
            active = &right;
    }
    return 0;
}

// RUN: --prop 'Pmax total == 7'
// VALUE: 177/320
// WHY: exact: compiled by gcc and run down every choice
