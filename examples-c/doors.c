/* The adversary knows the past. Here it plays the host of the Monty Hall game, who sees the prize and opens
 * a door without it. Whichever door the host opens, a player who switches wins two times in three. */
#include <qprover.h>

bool won;

int main(void)
{
    int prize = uniform(3);
    int first = uniform(3);
    int opened = prize == first ? (first + 1 + ndet(2)) % 3 : 3 - prize - first;
    int second = 3 - first - opened;
    won = second == prize;
    return 0;
}

// RUN: --prop 'Pmin won'
// VALUE: 2/3
// WHY: switching wins just when the first door was wrong
//
// RUN: --prop 'P>0.5 won'
// VERDICT: holds
// WHY: 2/3 under every adversary
