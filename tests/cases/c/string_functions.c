/* strlen, strcmp, strcpy, and strncpy, which pads a short source and does not terminate a long one. */
#include <string.h>

static const char *const names[] = {"lo", "eth0", "wlan0"};
char device[8];
int length, order;

int main(void)
{
    strcpy(device, "bridge0");
    strncpy(device, names[uniform(3)], coin(0.3) ? 4 : 6);
    length = strlen(device);
    order = strcmp(device, "eth0");
    return 0;
}

// RUN: --prop 'Pmax length == 7'
// VALUE: 1/5
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmin order > 0 && device[5] == 0'
// VALUE: 7/15
// WHY: exact: compiled by gcc and run down every choice
