/* A function of <math.h> that qprover does not compute is still no choice of the adversary. */
#define _GNU_SOURCE
#include <assert.h>
#include <math.h>
#include <wchar.h>

int main(void)
{
    int quotient = 0;
    assert(!(RESULT > 9) && quotient < 9);
    return 0;
}

// RUN: -D 'RESULT=nan("")' --prop 'Pmax=? [ F "error" ]'
// ENCLOSES: 0

// RUN: -D 'RESULT=nextup(1.0)' --prop 'Pmax=? [ F "error" ]'
// ENCLOSES: 0

// RUN: -D 'RESULT=llogb(4.0)' --prop 'Pmax=? [ F "error" ]'
// ENCLOSES: 0

// RUN: -D 'RESULT=(remquo(5.0, 2.0, &quotient), 0)' --prop 'Pmax=? [ F "error" ]'
// ENCLOSES: 0

// RUN: -D 'RESULT=wcstod(L"1.5", 0)' --prop 'Pmax=? [ F "error" ]'
// ENCLOSES: 0

// RUN: -D 'RESULT=(signgam = 5, lgamma(3), signgam == 5 ? 0 : 10)' --prop 'Pmax=? [ F "error" ]'
// ENCLOSES: 1

// RUN: -D 'RESULT=nan(quotient ? "" : 0)' --prop 'Pmax=? [ F "ub" ]'
// VALUE: 1

// RUN: -D 'RESULT=(remquo(5.0, 2.0, 0), 0)' --prop 'Pmax=? [ F "ub" ]'
// ENCLOSES: 1

// RUN: -D 'RESULT=(wcstod(0, 0), 0)' --prop 'Pmax=? [ F "ub" ]'
// ENCLOSES: 1
