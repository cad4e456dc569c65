/* wide/session_ids.c, with a function that looks an id up. */
#include <qprover.h>
#include <stdlib.h>

static int table[40], used;
bool collision;

static bool is_taken(int id)
{
    for (const int *entry = table; entry < table + used; entry++)
        if (*entry == id)
            return true;
    return false;
}

int main(void)
{
    while (used < 40 && !collision) {
        int id = rand();
        collision = is_taken(id);
        table[used++] = id;
    }
    return 0;
}

// RUN: --prop 'Pmax collision'
// ENGINE: game
// VALUE: 3.6321574036413490723e-7
// WHY: the birthday problem: 1 minus the product of 1 - i / 2^31 for i below 40
