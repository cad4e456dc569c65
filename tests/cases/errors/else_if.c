/* An else-if chain 2,000 long: long, but not deeply nested as people read it. Only the last arm sends. */
#define ARM(n) else if (code == (n)) delivered = (n) == 1999 && coin(0.3);
#define TIMES10(M, n) M(n) M(n + 1) M(n + 2) M(n + 3) M(n + 4) M(n + 5) M(n + 6) M(n + 7) M(n + 8) M(n + 9)
#define ARMS10(n) TIMES10(ARM, n)
#define ARMS50(n) ARMS10(n) ARMS10(n + 10) ARMS10(n + 20) ARMS10(n + 30) ARMS10(n + 40)
#define ARMS250(n) ARMS50(n) ARMS50(n + 50) ARMS50(n + 100) ARMS50(n + 150) ARMS50(n + 200)
#define ARMS1000(n) ARMS250(n) ARMS250(n + 250) ARMS250(n + 500) ARMS250(n + 750)
int delivered, code = 1999;

int main(void)
{
    for (int attempts = 0; !delivered && attempts < 2; attempts++) {
        if (code < 0)
            return 1;
        ARMS1000(0)
        ARMS1000(1000)
    }
    return 0;
}

// RUN: --prop 'Pmax delivered'
// VALUE: 51/100
// WHY: two tries at 0.3: 1 - 0.7^2
