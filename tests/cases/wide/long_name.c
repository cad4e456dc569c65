/* A name is expanded label by label. The test leaves no room for the last zero, which shows just in a name that fills all
 * 256 bytes. */
#include <stdint.h>
#include <string.h>
#include <unistd.h>

int main(void)
{
    uint8_t message[512];
    char name[256];
    ssize_t size = read(0, message, sizeof message);
    size_t written = 0;
    for (ssize_t at = 12; at < size;) {
        uint8_t label = message[at++];
        if (!label) {
            name[written] = 0;
            return 0;
        }
        if (label > 63 || at + label > size || written + label + SPARE >= sizeof name)
            return 1;
        memcpy(name + written, message + at, label);
        written += label;
        name[written++] = '.';
        at += label;
    }
    return 1;
}

// RUN: -D SPARE=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1
// WHY: four labels of 63 bytes

// RUN: -D SPARE=1 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0
