/* Pointer steps are scaled by the element size; comparison and difference, up to one past the end. */
int slots[6];
long used, bytes;
int full;

int main(void)
{
    int *p = slots, *const end = slots + sizeof slots / sizeof *slots;
    for (int i = 0; i < 4 && p < end; i++) {
        int want = coin(0.3) ? 3 : 1;
        if (end - p < want)
            break;
        p += want;
        p[-1] = want;
    }
    used = p - slots;
    bytes = (char *)p - (char *)slots;
    full = p == end;
    return 0;
}

// RUN: --prop 'Pmax full && slots[5] == 3'
// VALUE: 1929/10000
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmin used == 4 && bytes == 16'
// VALUE: 3661/10000
// WHY: exact: compiled by gcc and run down every choice
