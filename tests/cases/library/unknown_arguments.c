/* The models take values that chance or the adversary picked. */
#include <arpa/inet.h>
#include <ctype.h>
#include <qprover.h>
#include <stdio.h>
#include <stdlib.h>

int digit, palindrome, length, round_trip;

int main(void)
{
    char text[8];
    int number = uniform(120);
    digit = isdigit(uniform(256)) != 0;
    length = sprintf(text, "%d", number);
    round_trip = atoi(text) == number;

    unsigned word = nondet_uint();
    palindrome = coin(0.25) && htonl(word) == word && word > 0x7f000000;
    return 0;
}

// RUN: --prop 'Pmax digit'
// VALUE: 10/256
//
// RUN: --prop 'Pmin length == 3 && round_trip'
// VALUE: 20/120
//
// RUN: --prop 'Pmax palindrome'
// ENGINE: game
// VALUE: 1/4
// WHY: the adversary picks 0x80000080, say
