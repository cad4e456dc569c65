// Plain char is signed: conversions to it wrap, and conversions from it extend the sign.
int score;

int main(void)
{
    char c = 125 + uniform(8);
    unsigned char u = c;
    unsigned short extended = c;
    if (c < 0)
        score += 1;
    if (c != u && extended > 0xff81)
        score += 2;
    if (c == '\x84')
        score += 4;
    return 0;
}

// RUN: --prop 'Pmax score == 3'
// VALUE: 1/4
// WHY: native enumeration
