/* A polled sender keeps time stamps from a free-running clock, and repeats a frame until it is acknowledged.
 * It waits 50 ms, and then 100 ms each time. */
#include <qprover.h>
#include <stdint.h>

static struct { uint32_t resend_at, timeout, transmissions; bool acknowledged; } sender = { .timeout = 50 };

static void update(uint32_t now)
{
    if ((int32_t)(now - sender.resend_at) < 0)
        return;
    sender.transmissions++;
    sender.acknowledged = !coin(0.2);
    sender.resend_at = now + sender.timeout;
    if (sender.transmissions == 1)
        sender.timeout *= 2;
}

int main(void)
{
    for (uint32_t now = 0; !sender.acknowledged; now += 10) {
        update(now);
        named_reward("ms", 10);
    }
    return 0;
}

// RUN: --prop 'R{"ms"}max'
// ENGINE: game
// VALUE: 25
// WHY: 10 + 0.2 * 50 + 100 * 0.04 / 0.8
