// More pointers are written far into a table of a wide size than its log holds.
#include <qprover.h>
#include <stdlib.h>

void fill(char *);

char out[4], other[4];

int main(void)
{
    size_t count = 400000 + ndet(1 << 24);
    char **table = malloc(count * sizeof *table);
    if (!table)
        return 0;
    for (int i = 0; i < 5; i++)
        table[200000 + i] = i ? other : out;
    for (int i = 0; i < 5; i++)
        fill(table[200000 + i]);
    return out[2] != 0;
}

// RUN: --prop 'Pmax exit_status == 1' --without merge-paths,find-inputs
// ENGINE: game
// ENCLOSES: 1
// WHY: the first entry points to `out`, which the adversary writes
