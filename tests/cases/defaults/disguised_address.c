/* An address that has been through arithmetic still points to its object. */
#include <stdint.h>

struct request {
    int *result;
};

void fetch(int *result), submit(struct request *request);

int value;
uintptr_t key = 0x5a5a5a5a5a5a;
long distance;

int main(void)
{
    uintptr_t number = (uintptr_t)&value;
    int *pointer = (int *)(DISGUISE);
    struct request request = {pointer};
    USE;
    return 0;
}

// RUN: -D 'DISGUISE=(number ^ key) ^ key' -D 'USE=fetch(pointer)' --prop 'Pmax value != 0'
// ENGINE: game
// ENCLOSES: 1

// RUN: -D 'DISGUISE=number / 4 * 4' -D 'USE=submit(&request)' --prop 'Pmax value != 0'
// ENGINE: game
// ENCLOSES: 1

// RUN: -D 'DISGUISE=number & 0xffffffffffff' -D 'USE=*(volatile int *)pointer = 1' --prop 'Pmax value != 0'
// ENGINE: game
// ENCLOSES: 1

// RUN: -D 'DISGUISE=(uintptr_t)(uint32_t)(number >> 32) << 32 | (uint32_t)number' -D 'USE=fetch(pointer)' --prop 'Pmax value != 0'
// ENGINE: game
// ENCLOSES: 1

// RUN: -D 'DISGUISE=(number ^ key) ^ key' -D 'USE=distance = pointer - &value' --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// ENCLOSES: 0
