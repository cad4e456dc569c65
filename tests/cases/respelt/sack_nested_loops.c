/* Of 48 segments each arrives with probability 7/8. Nested loops count the blocks that a SACK option would need. */
#include <qprover.h>

int blocks;

int main(void)
{
    bool has_arrived[48];
    for (int i = 0; i < 48; i++)
        has_arrived[i] = coin(0.875);
    for (int i = 0; i < 48;) {
        while (i < 48 && !has_arrived[i])
            i++;
        if (i == 48)
            break;
        blocks++;
        while (i < 48 && has_arrived[i])
            i++;
    }
    return 0;
}

// RUN: --prop 'Pmax blocks > 4'
// ENGINE: game
// VALUE: 17645342428834701756913667641626701229820265/22300745198530623141535718272648361505980416
// WHY: by a recurrence over the last segment's fate and the count so far
