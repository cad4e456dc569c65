// RUN: --prop 'Pmax delivered'
// VALUE: 51/100
// WHY: two tries at 0.3: 1 - 0.7^2

/* The last line is a comment, and has no newline. */
int delivered, attempts;

int main(void)
{
    while (!delivered && attempts < 2) {
        attempts++;
        // a frame gets through three times in ten
        delivered = coin(0.3);
    }
    return 0;
} // main