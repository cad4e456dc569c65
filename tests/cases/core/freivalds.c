// Freivalds' check of a matrix product, run twice. The adversary spoils one entry of the product
// before the random vectors are drawn. Two-dimensional arrays.
const int a[2][2] = {{1, 2}, {3, 4}};
const int b[2][2] = {{0, 1}, {1, 1}};
int c[2][2] = {{2, 3}, {4, 7}};
bool accepted = true;

int main(void)
{
    int entry = ndet(4);
    c[entry / 2][entry % 2] += 1;
    for (int trial = 0; trial < 2 && accepted; trial++) {
        int r0 = coin(0.5), r1 = coin(0.5);
        int br0 = b[0][0] * r0 + b[0][1] * r1;
        int br1 = b[1][0] * r0 + b[1][1] * r1;
        for (int i = 0; i < 2; i++) {
            if (a[i][0] * br0 + a[i][1] * br1 != c[i][0] * r0 + c[i][1] * r1)
                accepted = false;
        }
    }
    return 0;
}

// RUN: --prop 'Pmax accepted'
// VALUE: 1/4
// WHY: closed form (1/2)^2; native enumeration
