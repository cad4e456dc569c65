/* Mirror FILES files of BLOCKS blocks. A block gets three tries, and a file is started at most PASSES times. */
#include <qprover.h>

#ifndef FILES
#define FILES 100000
#endif
#ifndef BLOCKS
#define BLOCKS 1000000
#endif
#ifndef PASSES
#define PASSES 6
#endif
#ifndef LOSS
#define LOSS 0.005
#endif

bool incomplete;

static bool fetch_block(void)
{
    for (int try = 0; try < 3; try++)
        if (!coin(LOSS))
            return true;
    return false;
}

static bool fetch_file(void)
{
    for (int block = 0; block < BLOCKS; block++)
        if (!fetch_block())
            return false;
    return true;
}

int main(void)
{
    for (int file = 0; file < FILES && !incomplete; file++) {
        int pass = 0;
        while (pass < PASSES && !fetch_file())
            pass++;
        incomplete = pass == PASSES;
    }
    return 0;
}

// RUN: --prop 'Pmax incomplete'
// ENGINE: game
// VALUE: 0.23141683317252900452
// WHY: 1 - (1 - (1 - (1 - LOSS^3)^BLOCKS)^PASSES)^FILES
