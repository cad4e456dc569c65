/* String literals: joining, escapes, an embedded NUL, signed char, and an array initialised from one. */
static const char magic[] = "G\x45T" "\0\377\t" "\1012";
static const char *const verbs[] = {"GET", "PUT", "POST"};
int score;

int main(void)
{
    char line[6] = "GOT";
    char c = magic[uniform(sizeof magic)];
    if (c < 0)
        line[1] = "DEF"[1];
    else if (c == 0)
        line[0] = 'P';
    const char *verb = verbs[coin(0.3) ? 2 : 0];
    score = verb[0] == line[0] && verb[1] == line[1] && line[5] == '\0';
    return 0;
}

// RUN: --prop 'Pmax score'
// VALUE: 13/90
// WHY: exact: compiled by gcc and run down every choice
