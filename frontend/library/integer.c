// Integer arithmetic, and the seeds of `rand` and `random`.

typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;

static int first_set(unsigned long x)
{
    unsigned long bit = x & -x;
    return (bit != 0) + ((bit & 0xaaaaaaaaaaaaaaaa) != 0) + 2 * ((bit & 0xcccccccccccccccc) != 0)
        + 4 * ((bit & 0xf0f0f0f0f0f0f0f0) != 0) + 8 * ((bit & 0xff00ff00ff00ff00) != 0)
        + 16 * ((bit & 0xffff0000ffff0000) != 0) + 32 * (bit >> 32 != 0);
}

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }
long imaxabs(long x) { return x < 0 ? -x : x; }
div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
ldiv_t lldiv(long long a, long long b) { return (ldiv_t){a / b, a % b}; }
ldiv_t imaxdiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
int ffs(int x) { return first_set((unsigned)x); }
int ffsl(long x) { return first_set(x); }
int ffsll(long long x) { return first_set(x); }
