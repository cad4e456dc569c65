/* A function with no body fills a buffer and picks its result, before the nonce is drawn. Other data is safe. */
int link_read(unsigned char *buffer, int size);

unsigned char reply[16], cookie[2] = {7, 9};
int accepted;

int main(void)
{
    int length = link_read(reply, sizeof reply);
    int nonce = coin(0.6) ? 1 + uniform(3) : 4 + uniform(4);
    if (length == 12 && reply[0] == cookie[0] && reply[11] == nonce)
        accepted = 1;
    else if (cookie[1] == 9)
        accepted = coin(0.05);
    return 0;
}

// RUN: --prop 'Pmax accepted'
// ENGINE: game
// VALUE: 6/25
// SAYS: link_read
// WHY: the best guess is a nonce of 1, 2 or 3, right with 1/5: 1/5 + 4/5 * 1/20
//
// RUN: --prop 'Pmin accepted'
// ENGINE: game
// VALUE: 1/20
// SAYS: link_read
// WHY: a wrong length leaves only coin(0.05); cookie is not passed, so it keeps its value
