/* The driver, which is in another file, reports trouble in a variable of its own. */
#include <qprover.h>

extern int link_error;
void link_send(const char *text);

bool fail;

int main(void)
{
    link_error = 0;
    link_send("hello");
    fail = coin(0.01) || link_error != 0;
    return 0;
}

// RUN: --prop 'P<=0.02 fail'
// ENCLOSES: 1
// WHY: gcc, linked with a `link_send` that sets `link_error`, sets `fail` in every run
