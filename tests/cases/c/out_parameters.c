/* Out-parameters: optional (null), left alone on failure, and sometimes both naming one variable. */
int length = -1, flags = -1;

static int receive(int *len, int *flg)
{
    if (coin(0.2))
        return -1;
    *len = 8;
    if (flg)
        *flg = coin(0.3) ? 2 : 0;
    return *len;
}

int main(void)
{
    int *const choices[] = {0, &flags, &length};
    if (receive(&length, choices[ndet(3)]) <= 0)
        return 1;
    return 0;
}

// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 6/25
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmax length == 8 && flags == 0'
// VALUE: 14/25
// WHY: exact: compiled by gcc and run down every choice
