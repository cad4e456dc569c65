/* A data block is read into the buffer that is meant for an acknowledgement. */
#include <qprover.h>
#include <unistd.h>

int main(void)
{
    char reply[16];
    size_t wanted = coin(0.25) ? 512 : sizeof reply;
    return read(0, reply, wanted) < 0;
}

// RUN: --prop 'Pmax=? [ F "ub" ]'
// ENCLOSES: 1/4
// WHY: gcc -fsanitize=address, with 60 bytes of input, reports an overflow of the buffer in the run that asks for a block
