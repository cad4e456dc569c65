/* A bounded number of malloc, calloc and free calls. Blocks from one call site are distinct, and calloc zeroes. */
#include <stdlib.h>

struct packet { int length; unsigned char *data; };
int total;

static struct packet *make(int length)
{
    struct packet *p = malloc(sizeof *p);
    if (!p || !(p->data = calloc(length, 1)))
        exit(1);
    p->length = length;
    p->data[length - 1] = length;
    return p;
}

int main(void)
{
    struct packet *first = make(2);
    struct packet *second = coin(0.3) ? first : make(1 + uniform(3));
    second->data[0] += 4;
    total = first->data[0] + first->data[1] + second->length;
    if (second != first) {
        free(second->data);
        free(second);
    }
    free(first->data);
    free(first);
    free(NULL);
    return 0;
}

// RUN: --prop 'Pmax total == 8 || total == 5'
// VALUE: 8/15
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmin total == 4'
// VALUE: 7/30
// WHY: exact: compiled by gcc and run down every choice
