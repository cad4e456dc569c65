/* memset, memcpy, overlapping memmove and memcmp (on unsigned bytes), with lengths that vary. */
#include <string.h>

unsigned char queue[8];
int same, above;

int main(void)
{
    memset(queue, 0x1ee, sizeof queue); /* stores 0xee */
    memcpy(queue, "abcd", 2 + uniform(3));
    if (coin(0.3))
        memmove(queue + 1, queue, 4);
    else if (coin(0.2))
        memmove(queue, queue + 1, 4);
    same = memcmp(queue, "aabc", 4) == 0;
    above = memcmp(queue + 3, "d", 1) > 0;
    return 0;
}

// RUN: --prop 'Pmax same'
// VALUE: 1/5
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmin above && queue[7] == 0xee'
// VALUE: 46/75
// WHY: exact: compiled by gcc and run down every choice
