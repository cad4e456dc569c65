/* Case ranges include both ends and fall through like other cases; a range designator fills an array. */
static const int weight[8] = {[0 ... 2] = 1, [3 ... 6] = 2};
int kind;

int main(void)
{
    int code = uniform(16) - 3;
    switch (code) {
    case -2 ... 1:
        kind = 1;
        if (coin(0.3))
            break;
        __attribute__((fallthrough));
    case 4 ... 7:
        kind += weight[code & 7];
        break;
    default:
        kind = -1;
        break;
    case '\t' ... '\v':
        kind = 2;
    }
    return 0;
}

// RUN: --prop 'Pmax kind == 2'
// VALUE: 37/80
// WHY: exact: compiled by gcc and run down every choice
