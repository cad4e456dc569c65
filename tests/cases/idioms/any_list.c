/* Linked lists that may grow to any length. With FAULT, an assertion fails for some long ones. */
#include <assert.h>
#include <qprover.h>
#include <stdlib.h>
#include <sys/queue.h>

#ifndef FAULT
#define FAULT 0
#endif

struct packet {
    int kind;
    struct packet *next;
    TAILQ_ENTRY(packet) queue;
};

static struct packet *packet_of(int kind, struct packet *next)
{
    struct packet *packet = calloc(1, sizeof *packet);
    packet->kind = kind;
    packet->next = next;
    return packet;
}

int main(void)
{
#if STYLE == 1
    struct packet *list = packet_of(2, NULL);
    while (ndet(2))
        list = packet_of(1, list);
    int seen = 0;
    for (; list->kind == 1; list = list->next)
        seen += FAULT && seen < 12;
    assert(!list->next && seen < 12);
#elif STYLE == 2
    struct packet *list = NULL;
    while (ndet(2))
        list = packet_of(1, packet_of(2, list));
    for (int expected = 1; list; expected = 3 - expected) {
        struct packet *done = list;
        assert(done->kind == expected);
        list = done->next;
        free(done);
    }
#elif STYLE == 4
    /* The end points back to a node, which outlives those before it. */
    struct packet *end = packet_of(2, NULL), *list = packet_of(1, end);
    while (ndet(2))
        list = packet_of(1, list);
    for (struct packet *at = list; at != end; at = at->next)
        end->queue.tqe_next = at;
    while (ndet(2))
        list->kind = 1;
    while (ndet(2))
        end->kind ^= 1;
    assert(end->queue.tqe_next->kind == 1);
#else
    TAILQ_HEAD(packets, packet) waiting = TAILQ_HEAD_INITIALIZER(waiting);
    while (ndet(2)) {
        struct packet *packet = TAILQ_FIRST(&waiting);
        if (packet && coin(0.5)) {
            TAILQ_REMOVE(&waiting, packet, queue);
            assert(packet->kind == 1);
            free(packet);
        } else {
            packet = packet_of(1, NULL);
            TAILQ_INSERT_TAIL(&waiting, packet, queue);
        }
    }
#endif
    return 0;
}

// RUN: -D STYLE=1 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=1 -D FAULT=1 --prop 'Pmax=? [ F "error" ]' --first-states 40
// ENGINE: game
// VALUE: 1
//
// RUN: -D STYLE=2 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=4 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=3 --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 0
//
// RUN: -D STYLE=2 --prop 'Pmax=? [ F "error" ]' --without list-segments --assume-no-ub --max-refinements 0
// ENGINE: game
// ENCLOSES: 0
// SAYS: ever more objects on the heap
