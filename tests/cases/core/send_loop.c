// Up to two messages, each lost with probability 0.1. Uses bool, coin and ndet with no includes.
bool fail = false;
int c = 0;
int main ()
{
    // nondeterministic
    c = ndet (3);
    while (! fail && c > 0)
    {
        // probabilistic
        fail = coin (0.1);
        c --;
    }
}

// RUN: --prop 'Pmin fail'
// VALUE: 0
// WHY: native enumeration
//
// RUN: --prop 'Pmax fail'
// VALUE: 19/100
// WHY: closed form 1-(9/10)^2; native enumeration
