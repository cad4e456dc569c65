// Herman's self-stabilising ring, for two rounds from a start that the adversary picks.
// A process holds a token when its bit equals its left neighbour's.
#ifndef N
#define N 3
#endif
#define ROUNDS 2

bool bit[N];
int tokens;

int main(void)
{
    for (int i = 0; i < N; i++)
        bit[i] = ndet(2);
    for (int step = 0; step < ROUNDS; step++) {
        bool left = bit[N - 1];
        for (int i = 0; i < N; i++) {
            bool own = bit[i];
            bit[i] = own == left ? coin(0.5) : left;
            left = own;
        }
    }
    for (int i = 0; i < N; i++)
        tokens += bit[i] == bit[(i + N - 1) % N];
    return 0;
}

// RUN: --prop 'Pmin tokens == 1'
// VALUE: 15/16
// WHY: closed form 1-(1/4)^2; native enumeration
//
// RUN: --prop 'Pmin tokens == 1' -D N=5
// VALUE: 1/2
// WHY: native enumeration
