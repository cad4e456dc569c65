/* Stuff a message so that it holds no zero byte, and restore it. SIZE is below 254, so no run is ever split. */
#include <assert.h>
#include <qprover.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef SIZE
#define SIZE 16
#endif

extern void receive(uint8_t *buffer, size_t size);

static void stuff(const uint8_t *plain, uint8_t *wire)
{
    int mark = 0;
    for (int i = 0; i < SIZE; i++) {
        if (plain[i] != 0) {
            wire[i + 1] = plain[i];
        } else {
            wire[mark] = i + 1 - mark;
            mark = i + 1;
        }
    }
    wire[mark] = SIZE + 1 - mark;
}

static void restore(const uint8_t *wire, uint8_t *plain)
{
    int to_mark = wire[0];
    for (int i = 0; i < SIZE; i++) {
        if (--to_mark > 0) {
            plain[i] = wire[i + 1];
        } else {
            plain[i] = 0;
            to_mark = wire[i + 1];
        }
    }
}

int main(void)
{
    uint8_t message[SIZE], wire[SIZE + 1], copy[SIZE];
    receive(message, SIZE);
    stuff(message, wire);
    if (coin(0.1))
        return 1;
    restore(wire, copy);
    assert(memcmp(message, copy, SIZE) == 0);
    return 0;
}

// RUN: -D SIZE=6 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
// WHY: each mark holds the distance to the next, so just the zero bytes are restored as zero
