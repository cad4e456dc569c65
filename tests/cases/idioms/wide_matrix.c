/* A matrix of any size is filled, and its greatest entry is taken to be above all. */
#include <assert.h>

extern unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    unsigned rows = __VERIFIER_nondet_uint(), columns = __VERIFIER_nondet_uint(), greatest = 0;
    if (rows < 1 || rows > 20000 || columns < 1 || columns > 20000)
        return 1;
    unsigned cells[rows][columns];
    for (unsigned row = 0; row < rows; row++)
        for (unsigned column = 0; column < columns; column++)
            if ((cells[row][column] = __VERIFIER_nondet_uint()) > greatest)
                greatest = cells[row][column];
    for (unsigned row = 0; row < rows; row++)
        for (unsigned column = 0; column < columns; column++)
            assert(cells[row][column] < greatest);
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1
// WHY: one row and one column will do
