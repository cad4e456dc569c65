// Knuth and Yao's fair die from a fair coin: a state machine in a switch, with cycles.
int die = 0;

int main(void)
{
    int node = 0;
    while (die == 0) {
        bool heads = coin(0.5);
        switch (node) {
        case 0:
            node = heads ? 1 : 2;
            break;
        case 1:
        case 2:
            node = 2 * node + (heads ? 1 : 2);
            break;
        case 3:
            if (heads)
                node = 1;
            else
                die = 1;
            break;
        case 6:
            if (heads)
                node = 2;
            else
                die = 6;
            break;
        default:
            die = 2 * node - (heads ? 6 : 5);
        }
    }
    return 0;
}

// RUN: --prop 'Pmax die == 6'
// VALUE: 1/6
// WHY: closed form (1/8)/(1-1/4); Storm exact
