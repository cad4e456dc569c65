/* A cache file is mapped one time in four, and that can fail. */
#include <qprover.h>
#include <stddef.h>
#include <sys/mman.h>

int main(void)
{
    if (coin(0.25) && mmap(NULL, 4096, PROT_READ, MAP_PRIVATE, 99, 0) == MAP_FAILED)
        return 1;
    return 0;
}

// RUN: --prop 'Pmax exit_status != 0'
// ENCLOSES: 1/4
// WHY: gcc: mapping descriptor 99, which is not open, gives MAP_FAILED
