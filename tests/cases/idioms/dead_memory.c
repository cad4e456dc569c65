/* Two links count what they resend, and keep the last frame in a buffer. A table of links hides from the analyses that
 * neither is looked at again, unless a rare audit does so. */
#include <qprover.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 60, TRIES = 3 };
struct link { unsigned words[4]; unsigned char *frame; };
enum { SENT, RESENT };

static struct link *links[2];
bool odd;

static bool deliver(const unsigned char *frame, int size)
{
    unsigned sum = 0;
    for (int round = 0; round < 40; round++)
        for (int i = 0; i < size; i++)
            sum += frame[i];
    return !coin(0.2) && sum > 0;
}

static bool send_frame(struct link *link, int counted)
{
    for (int try = 0; try < TRIES; try++) {
        if (try > 0)
            link->words[RESENT]++;
        memset(link->frame, 1 + try, 8 + try);
        if (deliver(link->frame, 8 + try))
            return ++link->words[counted] > 0;
    }
    return false;
}

int main(void)
{
    for (int i = 0; i < 2; i++) {
        links[i] = calloc(1, sizeof(struct link));
        links[i]->frame = calloc(1, 32);
    }
    for (unsigned frame = 0; frame < FRAMES; frame++)
        if (!send_frame(links[frame % 2], links[0]->words[SENT] / FRAMES))
            return 1;
#ifdef AUDIT
    odd = coin(0.000001) && links[1]->words[RESENT] == 0;
#endif
    return 0;
}

// RUN: --prop 'Pmax exit_status == 0'
// ENGINE: game
// VALUE: 0.617590105161163252470976976933
// WHY: (1 - 0.2^3)^60

// RUN: -D AUDIT --prop 'P<=0.0000000009 odd'
// ENGINE: game
// VERDICT: violated
// WHY: 0.000001 * 0.8^30 * (1 - 0.2^3)^30 = 9.73e-10
