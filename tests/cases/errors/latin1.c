/* Latin-1 bytes in a comment (Jürgen, © 1998) and in a string, where each stays one byte. */
int delivered, attempts;
static const char place[] = "café";

int main(void)
{
    while (!delivered && attempts < (sizeof place == 5 && place[3] == (char)0xe9 ? 2 : 1)) {
        attempts++;
        // a frame gets through three times in ten
        delivered = coin(0.3);
    }
    return 0;
}

// RUN: --prop 'Pmax delivered'
// VALUE: 51/100
// WHY: two tries at 0.3: 1 - 0.7^2
