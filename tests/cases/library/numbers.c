/* Reading integers, byte order, and the rest of <stdlib.h>. */
#include <arpa/inet.h>
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void)
{
    char *end;
    errno = 0;
    assert(atoi(" -42x") == -42 && strtol("0x1fz", &end, 0) == 31 && *end == 'z' && strtoul("017", 0, 0) == 15);
    assert(strtol("-9223372036854775808", 0, 10) == LONG_MIN && errno == 0);
    assert(strtol("9223372036854775808", 0, 10) == LONG_MAX && errno == ERANGE);
    assert(htons(0x1234) == 0x3412 && ntohl(0x80000001) == 0x01000080);
    assert(abs(-3) == 3 && labs(-1L << 40) == 1L << 40 && div(-7, 2).quot == -3 && ldiv(-7, 2).rem == -1);
    assert(isdigit('7') && (isdigit)('7') && !isalpha('7') && !isspace(-1) && toupper('a') == 'A');

    int array[] = {3, 1, 4, 1, 5}, key = 4, missing = 2;
    srand(1);
    qsort(array, 5, sizeof *array, ascending);
    assert(array[0] == 1 && array[1] == 1 && array[2] == 3 && array[4] == 5);
    assert(bsearch(&key, array, 5, sizeof key, ascending) == array + 3);
    assert(!bsearch(&missing, array, 5, sizeof key, ascending));
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE
