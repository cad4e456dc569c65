/* Byte stuffing by an encoder that takes a byte at a time, and a decoder that hands each byte on at once. */
#include <assert.h>
#include <qprover.h>
#include <stdint.h>

#ifndef SIZE
#define SIZE 16
#endif

extern unsigned char __VERIFIER_nondet_uchar(void);

static uint8_t message[SIZE];
static struct encoder { uint8_t wire[SIZE + 1]; unsigned used, mark; } encoder = {.used = 1};
static struct decoder { unsigned run, delivered; bool has_started; } decoder;

static void end_run(struct encoder *e) { e->wire[e->mark] = e->used - e->mark; }

static void put(struct encoder *e, uint8_t byte)
{
    if (byte == 0) {
        end_run(e);
        e->mark = e->used;
    }
    e->wire[e->used++] = byte;
}

static void deliver(struct decoder *d, uint8_t byte) { assert(byte == message[d->delivered++]); }

static void take(struct decoder *d, uint8_t byte)
{
    if (d->has_started)
        deliver(d, d->run ? byte : 0);
    d->run = (d->run ? d->run : byte) - 1;
    d->has_started = true;
}

int main(void)
{
    for (int i = 0; i < SIZE; i++)
        put(&encoder, message[i] = __VERIFIER_nondet_uchar());
    end_run(&encoder);
    if (coin(0.1))
        return 1;
    for (unsigned i = 0; i < encoder.used; i++)
        take(&decoder, encoder.wire[i]);
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
