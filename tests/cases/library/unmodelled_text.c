/* The text of a double is not modelled. That widens the bounds only where the property reads it. */
#include <stdio.h>

char line[32];
int lost, length;

int main(void)
{
    lost = coin(0.25);
    length = snprintf(line, sizeof line, "rtt=%.1f", lost ? 10.5 : 1.5);
    return 0;
}

// RUN: --prop 'Pmax lost'
// VALUE: 1/4
//
// RUN: --prop "Pmax lost && line[3] == '='"
// ENGINE: game
// VALUE: 1/4
//
// RUN: --prop "Pmax lost && line[3] == '='"
// ENGINE: explicit
// ENCLOSES: 1/4
// WHY: the unknown length of the text has too many values to list
//
// RUN: --prop "Pmax line[5] == '0'"
// ENCLOSES: 1/4
// SAYS: unmodelled_text.c:10
//
// RUN: --prop 'Pmin length == 7'
// ENCLOSES: 3/4
