/* A message is cut short. Does its time stamp still arrive whole? */
#include <qprover.h>
#include <stddef.h>
#include <stdint.h>

struct message {
    uint32_t id;
    uint64_t time;
    long payload;
};

bool has_time;

int main(void)
{
    size_t received = (size_t)uniform(20);
    has_time = received >= offsetof(struct message, payload);
    return 0;
}

// RUN: --target i686-linux-gnu --prop 'Pmax has_time'
// VALUE: 2/5
// WHY: uint64_t is aligned to 4 in a struct, so the payload is at 12; each of the 20 draws folded to a constant by gcc 12 with -m32 and clang 14
