// `sizeof` and `typeof` evaluate an operand that is a variable-length array, and no other.
#include <assert.h>

int main(void)
{
    int n = 3, evaluated = 0;
    int rows[2][n];
    assert(sizeof rows[evaluated++] == 12 && evaluated == 1);
    assert(sizeof rows[0][evaluated++] == 4 && evaluated == 1);
    assert(sizeof *(char (*)[n + 2])rows == 5);
    typeof(rows[evaluated++]) row;
    assert(sizeof row == 12 && evaluated == 2);
    return 0;
}

// NATIVE
// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1
