/* A two-dimensional next-hop table, which is not symmetric, read through a pointer to a row. */
static const unsigned char next_hop[4][3] = {{1, 2, 0}, {3, 0, 2}, {2, 3, 1}, {3, 3, 3}};
unsigned char used[4][3];
int node;

int main(void)
{
    for (int ttl = 3; ttl > 0 && node != 3; ttl--) {
        const unsigned char (*row)[3] = next_hop + node;
        int port = coin(0.2) ? 2 : ndet(2);
        used[node][port]++;
        node = (*row)[port];
    }
    return 0;
}

// RUN: --prop 'Pmax node == 3'
// VALUE: 112/125
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmax used[1][2] == 1'
// VALUE: 24/125
// WHY: exact: compiled by gcc and run down every choice
