// A loop that is left very rarely, but then mostly with success.
bool ok;

int main(void)
{
    for (;;) {
        if (ndet(2)) {
            ok = coin(0.5);
            return 0;
        }
        if (coin(0.000000001)) {
            ok = coin(0.9);
            return 0;
        }
    }
}

// RUN: --prop 'Pmax ok'
// VALUE: 9/10
// WHY: wait for the rare exit
