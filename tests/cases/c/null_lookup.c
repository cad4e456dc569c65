/* Undefined behaviour is the point: a failed lookup returns null, and one caller forgets to check. */
struct peer { int id, seen; } peers[3] = {{0, 0}, {1, 0}, {3, 0}};

static struct peer *find(int id)
{
    for (struct peer *p = peers; p != peers + 3; p++)
        if (p->id == id)
            return p;
    return 0;
}

int main(void)
{
    struct peer *p = find(uniform(5));
    if (coin(0.9) && !p)
        return 1;
    p->seen = 1;
    return 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// VALUE: 1/25
// WHY: ids 2 and 4 are missing (2/5), and the check is skipped with 1/10
