/* printf and its kin change nothing, not even a buffer they are handed, but their arguments are evaluated. */
#include <stdio.h>

char host[8] = "gw";
int lost;

int main(void)
{
    for (int seq = 0; seq < 3; seq++) {
        if (coin(0.3)) {
            fprintf(stderr, "%s: %d lost\n", host, ++lost);
            perror(host);
        } else {
            printf("reply from %s: seq=%d at %p\n", host, seq, (void *)&lost);
        }
        putchar('.');
        fflush(stdout);
    }
    puts(host);
    return 0;
}

// RUN: --prop 'Pmax lost == 2 && host[0] == '"'"'g'"'"''
// VALUE: 189/1000
// WHY: exact: compiled by gcc and run down every choice
