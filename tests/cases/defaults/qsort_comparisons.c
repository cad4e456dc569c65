/* How many comparisons does it take to sort a list that is in order, or nearly? */
#include <qprover.h>
#include <stdlib.h>

int comparisons;

static int ascending(const void *a, const void *b)
{
    comparisons++;
    return *(const int *)a - *(const int *)b;
}

int main(void)
{
    int delays[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    if (coin(0.5))
        delays[0] = 9;
    qsort(delays, 8, sizeof *delays, ascending);
    return 0;
}

// RUN: --prop 'Emax comparisons'
// ENCLOSES: 14
// WHY: gcc with glibc 2.36, whose merge sort compares 12 times in the sorted list and 16 in the other
