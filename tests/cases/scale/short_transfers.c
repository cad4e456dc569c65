/* A stream moves as many bytes as the adversary likes, or stalls for 5 ms. The client has generous time-outs, but
 * wrongly takes a stall before the length byte of a reply for a broken connection. */
#include <qprover.h>
#include <stdint.h>

enum { PATIENCE_MS = 20000, KEEP_ALIVE_MS = 60000 };
static uint32_t now;
static struct { uint32_t last_sent, last_heard; } connection;

static int stream(int most)
{
    if (!coin(0.1))
        return 1 + ndet(most);
    now += 5;
    return 0;
}

static bool move_all(int size, uint32_t *stamp)
{
    for (uint32_t start = now; size > 0;) {
        int moved = stream(size);
        if (moved > 0)
            size -= moved, *stamp = now;
        else if (now - start > PATIENCE_MS)
            return false;
    }
    return true;
}

static bool alive(void)
{
    return now - connection.last_sent < KEEP_ALIVE_MS && now - connection.last_heard < KEEP_ALIVE_MS;
}

int main(void)
{
    for (int exchange = 0; exchange < 3; exchange++)
        if (!move_all(24, &connection.last_sent) || !alive() || stream(1) == 0 || !move_all(8, &connection.last_heard) || !alive())
            return 1;
    return 0;
}

// RUN: --prop 'Pmax exit_status != 0'
// ENGINE: game
// VALUE: 271/1000
// WHY: 1 - 0.9^3. A time-out takes 4,000 stalls, which adds less than 1e-3000
