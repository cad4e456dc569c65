/* A query carries a random id and a random port, under a ones' complement checksum. The server checks the sum and
 * sends the query back with the ports exchanged, and the client checks it again. No datagram is ever damaged. */
#include <qprover.h>
#include <stdint.h>
#include <stdlib.h>

enum { FROM = 0, TO = 2, SUM = 6, ID = 8, FLAGS = 10, SIZE = 16 };
bool resolved;

static unsigned get(const uint8_t *at) { return at[0] << 8 | at[1]; }
static void put(uint8_t *at, unsigned word) { at[0] = word >> 8, at[1] = word; }
static uint32_t fold(uint32_t sum) { return (sum & 0xffff) + (sum >> 16); }

static uint16_t checksum(const uint8_t *packet)
{
    uint32_t sum = 0, addresses = 0xc000 + 0x0201 + 0xc000 + 0x0209;
#ifdef BYTEWISE
    for (int i = 0; i < SIZE; i++)
        sum += i % 2 ? packet[i] : packet[i] << 8;
    sum += addresses + 17 + SIZE;
    sum = (sum >> 16) + (sum & 0xffff);
    sum += sum >> 16;
    return ~sum;
#else
    for (int i = 0; i < SIZE; i += 2)
        sum += get(packet + i);
    return ~fold(fold(fold(fold(sum)) + addresses + 17 + SIZE));
#endif
}

static void seal(uint8_t *packet, unsigned from, unsigned to)
{
    put(packet + FROM, from);
    put(packet + TO, to);
    put(packet + SUM, 0);
    unsigned sum = checksum(packet);
#ifdef BRANCH
    if (sum == 0)
        sum = 0xffff;
    put(packet + SUM, sum);
#else
    put(packet + SUM, sum ? sum : 0xffff);
#endif
}

static bool serve(uint8_t *packet)
{
    if (coin(0.1) || checksum(packet) != 0)
        return false;
    packet[FLAGS] |= 0x80;
    seal(packet, get(packet + TO), get(packet + FROM));
    return !coin(0.1);
}

int main(void)
{
    uint16_t port = 1024 + rand() % 64512;
    for (int try = 0; try < 4 && !resolved; try++) {
        uint8_t packet[SIZE] = { [5] = SIZE, [FLAGS] = 1, [12] = 1, 'a' };
        uint16_t id = rand();
        put(packet + ID, id);
        seal(packet, port, 53);
        resolved = serve(packet) && checksum(packet) == 0 && get(packet + ID) == id && get(packet + TO) == port;
    }
    return 0;
}

// RUN: --prop 'Pmax !resolved'
// VALUE: 130321/100000000
// ENGINE: game
// WHY: an undamaged datagram always passes, so (1 - 0.9^2)^4

// RUN: -D BYTEWISE --prop 'Pmax !resolved'
// VALUE: 130321/100000000
// ENGINE: game

// RUN: -D BRANCH --prop 'Pmax !resolved'
// VALUE: 130321/100000000
// ENGINE: game
