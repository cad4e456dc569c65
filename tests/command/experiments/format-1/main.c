/* Chance and choice together. The adversary decides whether there are 0, 1 or 2 messages to send, and each
 * is lost one time in ten. So there is no single probability of failure, but a least and a greatest. */
#include <qprover.h>

bool fail;

int main(void)
{
    for (int left = ndet(3); left > 0 && !fail; left--)
        fail = coin(0.1);
    return 0;
}

