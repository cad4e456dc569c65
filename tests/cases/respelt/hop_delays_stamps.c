/* wide/hop_delays.c, with a time stamp for each hop. */
#include <qprover.h>

struct packet {
    unsigned stamp[7];
};

bool late;

static void forward(struct packet *packet, int hop)
{
    packet->stamp[hop] = packet->stamp[hop - 1] + uniform(1000000);
}

int main(void)
{
    struct packet packet = {{1000}};
    for (int hop = 1; hop <= 6; hop++)
        forward(&packet, hop);
    late = packet.stamp[6] - packet.stamp[0] > 4500000;
    return 0;
}

// RUN: --prop 'Pmax late'
// ENGINE: game
// VALUE: 3137977630436197380729505000734999/200000000000000000000000000000000000
