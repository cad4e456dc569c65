/* Objects of different types pass through void *, and are read back by type or byte by byte. */
short port = 0x0150;
long serial = 0x0100000007;
int result;

static int load(const void *object, int wide)
{
    return wide ? (int)(*(const long *)object >> 32) : *(const short *)object;
}

static void bump_byte(void *object, int at)
{
    ((unsigned char *)object)[at]++;
}

int main(void)
{
    int wide = coin(0.35);
    void *object = wide ? (void *)&serial : (void *)&port;
    bump_byte(object, uniform(wide ? 8 : 2));
    result = load(object, wide);
    return 0;
}

// RUN: --prop 'Pmax result == 2 || result == 0x0250'
// VALUE: 59/160
// WHY: exact: compiled by gcc and run down every choice
