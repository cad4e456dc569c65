/* Plain C with no choices: a recursive parser of arithmetic, many times over one text. */
enum { PASSES = 15000 };

static char text[] = "12*(3+45)-(678*9+(10-2)*31)+4096*(7-(5+1)*2)+99*(1+2*(3+4*(5+6)))";
static const char *at;
unsigned result;

static unsigned sum(void);

static unsigned factor(void)
{
    unsigned value = 0;
    if (*at == '(') {
        at++;
        value = sum();
        at++;
    }
    for (; *at >= '0' && *at <= '9'; at++)
        value = 10 * value + (*at - '0');
    return value;
}

static unsigned product(void)
{
    unsigned value = factor();
    while (*at == '*') {
        at++;
        value *= factor();
    }
    return value;
}

static unsigned sum(void)
{
    unsigned value = product();
    while (*at == '+' || *at == '-') {
        int is_minus = *at++ == '-';
        unsigned next = product();
        value = is_minus ? value - next : value + next;
    }
    return value;
}

int main(void)
{
    for (int pass = 0; pass < PASSES; pass++) {
        text[0] = '1' + pass % 9;
        at = text;
        result += sum();
    }
    return 0;
}
