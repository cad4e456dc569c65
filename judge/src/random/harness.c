/* Runs every path of a program, and prints its MDP.
 *
 * Each call of a choice, a reward or a probe is a node. The program is run again from its start for each edge,
 * in depth-first order. At a `head`, the registered variables are the whole state, so a run that comes to a
 * head in a state seen before goes on at that node. That closes the loops.
 *
 * A line is a node: its kind, a number, and its successors. An empty line ends an MDP, and one that is too large
 * has no nodes. UNIT and MOST_NODES are defined on the command line. */
#include <ctype.h>
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST = 256, STATE_BYTES = 256, MOST_VARIABLES = 32, BUCKETS = 1 << 12 };

static struct node {
    char kind;
    int number, degree, taken, successors[WIDEST];
    int same_bucket; /* one more than the next head in the bucket */
    unsigned char state[STATE_BYTES];
} nodes[MOST_NODES];
static struct { void *address; size_t size; } variables[MOST_VARIABLES];
static unsigned char initial[STATE_BYTES];
static int node_count, variable_count, state_size, buckets[BUCKETS];
static int path[MOST_NODES], path_length, position; /* the nodes to replay, and how many of them are behind */
static jmp_buf run_over;

/* Registers a variable, and gives it the value that it had in the first run. */
#define KEEP(variable) keep(&variable, sizeof variable)
static void keep(void *address, size_t size)
{
    if (variable_count == MOST_VARIABLES || state_size + size > STATE_BYTES)
        abort();
    variables[variable_count].address = address;
    variables[variable_count++].size = size;
    if (node_count == 0)
        memcpy(initial + state_size, address, size);
    memcpy(address, initial + state_size, size);
    state_size += size;
}

static void arrive(int node)
{
    if (path_length > 0) {
        struct node *from = &nodes[path[path_length - 1]];
        from->successors[from->taken] = node;
    }
}

/* Passes a node, and returns which of its edges this run takes. */
static int pass(char kind, int number, int degree)
{
    if (position < path_length)
        return nodes[path[position++]].taken;
    if (degree > WIDEST)
        abort();
    struct node *node = &nodes[node_count];
    node->kind = kind, node->number = number, node->degree = degree, node->taken = 0;
    arrive(node_count++);
    if (degree == 0 || node_count == MOST_NODES)
        longjmp(run_over, 1);
    path[path_length++] = node_count - 1;
    position++;
    return 0;
}

static void head(int line)
{
    if (position == path_length) {
        unsigned char *state = nodes[node_count].state, *end = state;
        for (int i = 0; i < variable_count; end += variables[i++].size)
            memcpy(end, variables[i].address, variables[i].size);
        unsigned hash = line;
        while (end > state)
            hash = hash * 33 + *--end;
        int *bucket = &buckets[hash * 2654435761u >> 16 & (BUCKETS - 1)];
        for (int seen = *bucket - 1; seen >= 0; seen = nodes[seen].same_bucket - 1)
            if (nodes[seen].number == line && !memcmp(nodes[seen].state, state, state_size)) {
                arrive(seen);
                longjmp(run_over, 1);
            }
        nodes[node_count].same_bucket = *bucket;
        *bucket = node_count + 1;
    }
    pass('h', line, 1);
}

static int in_units(double number)
{
    int units = number * UNIT + 0.5;
    if (number * UNIT - units > 1e-6 || units - number * UNIT > 1e-6)
        abort();
    return units;
}

static _Bool coin(double p) { return p >= 1 || (p > 0 && pass('c', in_units(p), 2)); }
static int ndet(int n) { return pass('n', 0, n); }
static int uniform(int n) { return pass('u', 0, n); }
static void reward(double r) { pass('r', in_units(r), 1); }
static void mark(void) { pass('m', 0, 1); }
static void end(int result) { pass('e', result, 0); }
static void reach_error(void) { pass('x', 0, 0); }
static void __VERIFIER_assume(int condition) { condition || pass('s', 0, 0); }
static unsigned char nondet_uchar(void) { return ndet(256); }
static void fill(unsigned char *byte) { *byte = ndet(256); }
/* The programs read only the five lowest bits. */
#define rand() uniform(32)

/* The range that the program assumes its next floating-point pick to be in. */
static double offered[2];
static void offer(double low, double high) { offered[0] = low, offered[1] = high; }

/* Picks an encoding in that range, or one of the two on either side. Of those, one may be the other zero, and the rest
 * fail the assumption. A key counts the values in their order, with -0 just below 0. */
static uint64_t pick_encoding(uint64_t low, uint64_t high, uint64_t sign)
{
    int64_t first = low & sign ? ~(low ^ sign) : low, last = high & sign ? ~(high ^ sign) : high;
    int64_t key = first - 2 + ndet(last - first + 5);
    return key < 0 ? ~key | sign : key;
}

#define PICK(type, word) \
    static type __VERIFIER_nondet_##type(void) \
    { \
        union { type value; word bits; } low = {offered[0]}, high = {offered[1]}, picked; \
        picked.bits = pick_encoding(low.bits, high.bits, (word) 1 << (8 * sizeof(word) - 1)); \
        return picked.value; \
    }
PICK(float, uint32_t)
PICK(double, uint64_t)

static void explore(void (*program)(void))
{
    node_count = path_length = 0;
    memset(buckets, 0, sizeof buckets);
    do {
        variable_count = state_size = position = 0;
        if (!setjmp(run_over))
            program();
        for (; path_length > 0; path_length--) {
            struct node *last = &nodes[path[path_length - 1]];
            if (++last->taken < last->degree)
                break;
        }
    } while (path_length > 0 && node_count < MOST_NODES);

    for (struct node *node = nodes; node_count < MOST_NODES && node < nodes + node_count; node++) {
        printf("%c %d", node->kind, node->number);
        for (int i = 0; i < node->degree; i++)
            printf(" %d", node->successors[i]);
        putchar('\n');
    }
    putchar('\n');
}
