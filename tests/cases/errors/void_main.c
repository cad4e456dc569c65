/* main returns void, by falling off its end. */
int delivered, attempts;

void main(void)
{
    while (!delivered && attempts < 2) {
        attempts++;
        // a frame gets through three times in ten
        delivered = coin(0.3);
    }
}

// RUN: --prop 'Pmax delivered'
// VALUE: 51/100
// WHY: two tries at 0.3: 1 - 0.7^2
