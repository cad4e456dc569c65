/* wide/paired_flags.c, with a struct for each channel, and a function with no body. */
#include <qprover.h>

static struct channel {
    int rate, descriptor;
} channels[20];

int configured_rate(void);

int main(void)
{
    struct channel *channel, *end = channels + 20;
    for (channel = channels; channel < end; channel++)
        channel->rate = configured_rate();
    for (channel = channels; channel < end; channel++)
        channel->descriptor = channel->rate > 0 ? 3 + (channel - channels) : -1;
    for (channel = channels; channel < end; channel++)
        if (channel->rate > 0 && channel->descriptor < 0)
            reach_error();
    if (coin(0.2))
        reach_error();
    return 0;
}

// RUN: --prop 'Pmax=? [ F "error" ]'
// ENGINE: game
// VALUE: 1/5
