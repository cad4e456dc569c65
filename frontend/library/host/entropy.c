// Sources of random numbers other than `rand`, `random` and `drand48`. The adversary picks what they give.

enum { MOST_ENTROPY = 256 };

ssize_t getrandom(void *buffer, size_t size, unsigned flags) { return pick_entropy(0, buffer, size, flags); }
int getentropy(void *buffer, size_t size) { return size > MOST_ENTROPY ? fail_somehow() : (pick_entropy(0, buffer, size, 0), 0); }
void arc4random_buf(void *buffer, size_t size) { pick_entropy(0, buffer, size, 0); }
uint32_t arc4random(void) { return __qprover_pick(RESULT, 0, 0xffffffff); }
uint32_t arc4random_uniform(uint32_t count) { return __qprover_pick(RESULT, 0, count - 1ll); }

static inline long draw_31_bits(void *state, size_t size)
{
    __qprover_fill(0, state, size, size);
    return __qprover_pick(RESULT, 0, 0x7fffffff);
}

static inline long draw_32_bits(void *state, size_t size)
{
    __qprover_fill(0, state, size, size);
    return (__attribute__((mode(SI))) int)__qprover_pick(RESULT, 0, 0xffffffff);
}

int rand_r(unsigned *state) { return draw_31_bits(state, sizeof *state) & INT_MAX; }
long lrand48(void) { return draw_31_bits(0, 0); }
long nrand48(unsigned short state[3]) { return draw_31_bits(state, 6); }
long mrand48(void) { return draw_32_bits(0, 0); }
long jrand48(unsigned short state[3]) { return draw_32_bits(state, 6); }

double erand48(unsigned short state[3])
{
    __qprover_fill(0, state, 6, 6);
    return __qprover_pick(RESULT, 0, (1ll << 48) - 1) * 0x1p-48;
}
