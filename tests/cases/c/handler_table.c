/* A table of handlers called through function pointers; one entry is null and one handler replaces another. */
typedef int (*handler)(int);
int state;

static int on_data(int s) { return coin(0.8) ? s + 1 : s; }
static int on_slow_data(int s) { return coin(0.35) ? s + 2 : s; }
static int on_option(int s);

static struct { const char *name; handler run; } table[] = {
    {"data", on_data}, {"option", &on_option}, {"noop", 0},
};

static int on_option(int s)
{
    table[0].run = table[0].run == on_data ? on_slow_data : on_data;
    return s;
}

int main(void)
{
    for (int i = 0; i < 3; i++) {
        handler h = table[coin(0.6) ? 0 : 1 + ndet(2)].run;
        if (h)
            state = (*h)(state);
    }
    return 0;
}

// RUN: --prop 'Pmax state >= 2'
// VALUE: 67287/125000
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmin state >= 2'
// VALUE: 6534/15625
// WHY: exact: compiled by gcc and run down every choice
