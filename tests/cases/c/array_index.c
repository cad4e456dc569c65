/* Reads and writes at variable indices: the naive shuffle, which is not uniform. */
int order[3] = {0, 1, 2};

int main(void)
{
    for (int i = 0; i < 3; i++) {
        int j = uniform(3);
        int held = order[i];
        order[i] = order[j];
        order[j] = held;
    }
    return 0;
}

// RUN: --prop 'Pmax order[0] == 1'
// VALUE: 10/27
// WHY: exact: compiled by gcc and run down every choice
