// The seeds of `rand` and `random`, which share one generator, and of `drand48`. A seed that has been drawn from
// before gives the same numbers again, and those are no longer random.

enum { MOST_SEEDS = 8 };

static unsigned used[MOST_SEEDS], used_48[MOST_SEEDS], current = 1;
static int count, count_48;
static _Bool has_drawn, repeats, repeats_48;
static char first_state[128], *state = first_state;

// A node of a system has its own definitions of these, which compare its seeds with those of the others.
void __qprover_note_seed(unsigned seed) {}
int __qprover_shares_seed(void) { return 0; }

static _Bool may_be_among(unsigned seed, const unsigned *seeds, int count)
{
    _Bool found = count == MOST_SEEDS;
    for (int i = 0; i < count; i++)
        found |= seeds[i] == seed;
    return found;
}

// glibc takes 0 for 1.
static void seed(unsigned next)
{
    next += !next;
    __qprover_note_seed(next);
    if (has_drawn && count < MOST_SEEDS)
        used[count++] = current;
    repeats = may_be_among(next, used, count);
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

// `lrand48` and its kin draw from this generator too, so each seed counts as drawn from.
void srand48(long next)
{
    __qprover_note_seed(next);
    repeats_48 = may_be_among(next, used_48, count_48);
    if (count_48 < MOST_SEEDS)
        used_48[count_48++] = next;
}

static void expect_new_seed(_Bool repeats)
{
    if (repeats)
        __qprover_give_up("a draw after a seed that may have been used before");
    if (__qprover_shares_seed())
        __qprover_give_up("a draw after two nodes have set one seed");
}

// These come before each draw, in a program that sets a seed.
void __qprover_draw(void) { expect_new_seed(repeats), has_drawn = 1; }
void __qprover_draw_48(void) { expect_new_seed(repeats_48); }
void __qprover_draw_raw(void) { __qprover_give_up("`drand48` beside a call such as `seed48` or `erand48`"); }

double __qprover_fraction(unsigned long long bits) { return bits * 0x1p-48; }
