/* Assigning a nested struct copies its array, but shares what its pointer member points to. */
struct address { unsigned char octet[4]; unsigned short port; };
struct socket { struct address local, remote; int *drops; };

int drops;
struct socket live = {{{10, 0, 0, 1}, 68}, {{10, 0, 0, 2}, 67}, &drops}, saved;

int main(void)
{
    saved = live;
    if (coin(0.4)) {
        live.remote.octet[3] = 9;
        ++*live.drops;
    }
    if (coin(0.3))
        live.local = live.remote;
    if (coin(0.15))
        live = saved;
    *saved.drops += live.local.port == 67;
    return 0;
}

// RUN: --prop 'Pmax live.local.octet[3] == 9 && saved.remote.octet[3] == 2'
// VALUE: 51/500
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmin drops == 1'
// VALUE: 451/1000
// WHY: exact: compiled by gcc and run down every choice
