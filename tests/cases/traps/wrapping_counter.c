// The loop has a counter, touches nothing that the property reads, and never ends.
bool ok;

int main(void)
{
    ok = coin(0.8);
    if (coin(0.25))
        for (unsigned char i = 0; i <= 255; i++) {
        }
    return 0;
}

// RUN: --prop 'Pmax ok'
// VALUE: 3/5
// WHY: 0.8 * 0.75
