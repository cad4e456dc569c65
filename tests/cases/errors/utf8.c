/* UTF-8 text in comments: p ≤ ½, naïve, 再送, повтор, 📡. */
int delivered, attempts;

int main(void)
{
    while (!delivered && attempts < 2) {
        attempts++;
        // a frame gets through three times in ten — “≈ ⅓”
        delivered = coin(0.3);
    }
    return 0;
}

// RUN: --prop 'Pmax delivered'
// VALUE: 51/100
// WHY: two tries at 0.3: 1 - 0.7^2
