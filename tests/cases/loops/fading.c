/* A radio link fades now and then, and loses half of its frames while it does. RUN losses in a row drop the call. */
#include <qprover.h>

#ifndef FRAMES
#define FRAMES 1000000000
#endif
#ifndef RUN
#define RUN 8
#endif
#ifndef FADE
#define FADE 1e-6
#endif

bool dropped;

int main(void)
{
    bool faded = false;
    int missed = 0;
    for (long frame = 0; frame < FRAMES; frame++) {
        faded = faded ? !coin(0.25) : coin(FADE);
        missed = coin(faded ? 0.5 : 0.001) ? missed + 1 : 0;
        if (missed == RUN) {
            dropped = true;
            break;
        }
    }
    return 0;
}

// RUN: --prop 'Pmax dropped'
// ENGINE: game
// VALUE: 0.7286990193874572235
// WHY: power of the 16-state matrix of one frame
