/* The format comes from a table, and one of them records how wide the prefix is. */
#include <qprover.h>
#include <stdio.h>

static const char *const formats[] = {"ok\n", "error: %n\n"};

int indent;

int main(void)
{
    printf(formats[coin(0.25)], &indent);
    return 0;
}

// RUN: --prop 'Pmax indent == 7'
// ENCLOSES: 1/4
// WHY: %n stores 7; native enumeration with gcc 12 and glibc 2.36
