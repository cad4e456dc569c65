// The seeds of `rand` and `random`, which share one generator. A seed that has been drawn from before gives the
// same numbers again, and those are no longer random.

enum { MOST_SEEDS = 8 };

static unsigned used[MOST_SEEDS], current = 1;
static int count;
static _Bool has_drawn, repeats;
static char first_state[128], *state = first_state;

// A node of a system has its own definitions of these, which compare its seeds with those of the others.
void __qprover_note_seed(unsigned seed) {}
int __qprover_shares_seed(void) { return 0; }

// glibc takes 0 for 1.
static void seed(unsigned next)
{
    next += !next;
    __qprover_note_seed(next);
    if (has_drawn && count < MOST_SEEDS)
        used[count++] = current;
    repeats = count == MOST_SEEDS;
    for (int i = 0; i < count; i++)
        repeats |= used[i] == next;
    current = next;
    has_drawn = 0;
}

static char *switch_to(char *next)
{
    char *old = state;
    state = next;
    return old;
}

void srand(unsigned next) { seed(next); }
void srandom(unsigned next) { seed(next); }

char *initstate(unsigned next, char *buffer, size_t size)
{
    if (size < 8)
        return fail(EINVAL), (char *)0;
    __qprover_writable(buffer, size);
    seed(next);
    return switch_to(buffer);
}

// The state may be a copy of one that has been drawn from.
char *setstate(char *buffer)
{
    repeats = 1;
    return switch_to(buffer);
}

// Comes before each draw, in a program that sets a seed.
void __qprover_draw(void)
{
    if (repeats)
        __qprover_give_up("a draw after a seed that may have been used before");
    if (__qprover_shares_seed())
        __qprover_give_up("a draw after two nodes have given `srand` one seed");
    has_drawn = 1;
}
