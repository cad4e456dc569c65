// The seeds of `rand` and `random`, which share one generator. A seed that has been drawn from before gives the
// same numbers again, and those are no longer random.

void __qprover_give_up(const char *);

enum { MOST_SEEDS = 8 };

static unsigned used[MOST_SEEDS], current = 1;
static int count;
static _Bool has_drawn, repeats;

// glibc takes 0 for 1.
static void seed(unsigned next)
{
    next += !next;
    if (has_drawn && count < MOST_SEEDS)
        used[count++] = current;
    repeats = count == MOST_SEEDS;
    for (int i = 0; i < count; i++)
        repeats |= used[i] == next;
    current = next;
    has_drawn = 0;
}

void srand(unsigned next) { seed(next); }
void srandom(unsigned next) { seed(next); }

// Comes before each draw, in a program that sets a seed.
void __qprover_draw(void)
{
    if (repeats)
        __qprover_give_up("a draw after a seed that may have been used before");
    has_drawn = 1;
}
