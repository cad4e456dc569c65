// Between one and MESSAGES messages, each lost with probability LOSS. The extremes are exactly
// 0.1 and 0.19, which doubles cannot hold: thresholds at those values test strictness.
#ifndef MESSAGES
#define MESSAGES 2
#endif
#ifndef LOSS
#define LOSS 0.1
#endif

bool fail;

int main(void)
{
    for (int left = 1 + ndet(MESSAGES); left > 0 && !fail; left--)
        fail = coin(LOSS);
    return 0;
}

// RUN: --prop 'P<=0.19 fail'
// VERDICT: holds
// WHY: Pmax is 19/100: native enumeration
//
// RUN: --prop 'P<0.19 fail'
// VERDICT: violated
// WHY: Pmax is 19/100: native enumeration
//
// RUN: --prop 'P>=0.1 fail'
// VERDICT: holds
// WHY: Pmin is 1/10: native enumeration
//
// RUN: --prop 'P>0.1 fail'
// VERDICT: violated
// WHY: Pmin is 1/10: native enumeration
//
// RUN: --prop 'P>=0.15 fail'
// VERDICT: violated
// WHY: Pmin is 1/10: native enumeration
//
// RUN: --prop 'P<=0.189999999 fail'
// VERDICT: violated
// WHY: Pmax is 19/100: native enumeration
//
// RUN: --prop 'Pmax fail' --exact
// VALUE: 19/100
// WHY: native enumeration
//
// RUN: sender.props
// VALUE: 1/10
// WHY: one message; Storm exact
