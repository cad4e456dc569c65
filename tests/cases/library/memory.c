/* realloc keeps what fits, and the small relatives of memcpy. */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *block = realloc(NULL, 4), text[8];
    assert(mempcpy(block, "abcd", 4) == block + 4);
    block = realloc(block, 64);
    block[63] = 'z';
    assert(!memcmp(block, "abcd", 4));
    block = realloc(block, 2);
    assert(block[1] == 'b');
    assert(!reallocarray(block, -1ul / 2, 4) && errno == ENOMEM);
    free(block);

    bzero(text, sizeof text);
    assert(memccpy(text, "a:b", ':', 3) == text + 2 && !text[2]);
    bcopy(text, text + 1, 2);
    assert(!strcmp(text, "aa:"));
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE
