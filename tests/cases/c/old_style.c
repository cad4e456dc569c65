/* K&R definitions: parameters declared out of order or not at all, and narrowed on entry. */
int hops;
static int forward();

int main(argc, argv)
    int argc;
    char **argv;
{
    register int i;
    for (i = 0; i < 2; i++)
        if (forward(255 + uniform(3), &hops, argc) == 1)
            hops++;
    return 0;
}

static int forward(ttl, count, step)
    register int *count;
    unsigned char ttl;
{
    if (ttl <= *count)
        return 0;
    return coin(0.7) ? step : 0;
}

// RUN: --prop 'Pmax hops == 2'
// VALUE: 49/450
// WHY: exact: compiled by gcc and run down every choice
