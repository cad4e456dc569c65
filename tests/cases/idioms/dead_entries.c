/* Ten parts are sent in pieces that the adversary sizes. What is left in the parts that are done never matters,
 * unless a rare audit looks back at the first. */
#include <qprover.h>

enum { PARTS = 10, SIZE = 4 };
struct part { int start, left; } parts[PARTS];
int sent;
bool odd;

static int send_some(int most) { return coin(0.01) ? 0 : 1 + ndet(most); }

static bool send_all(void)
{
#ifdef INDEX
    for (int i = 0; i < PARTS;) {
        int count = send_some(parts[i].left);
        if (count == 0)
            return false;
        sent += count;
        if (count == parts[i].left)
            i++;
        else
            parts[i].start += count, parts[i].left -= count;
    }
#else
    for (struct part *next = parts; next < parts + PARTS;) {
        int count = send_some(next->left);
        if (count == 0)
            return false;
        sent += count;
        if (count == next->left)
            next++;
        else
            next->start += count, next->left -= count;
    }
#endif
    return true;
}

int main(void)
{
    for (int i = 0; i < PARTS; i++)
        parts[i] = (struct part){ i * SIZE, SIZE };
    bool is_done = send_all();
#ifdef AUDIT
    odd = sent > SIZE && sent < 3 * SIZE && coin(0.000001) && parts[0].left == 1;
#endif
    return !is_done;
}

// RUN: --prop 'Pmax exit_status == 0'
// VALUE: 90438207500880449001/100000000000000000000
// ENGINE: game
// STATES: 1000
// WHY: each part goes in one piece, 0.99^10

// RUN: -D INDEX --prop 'Pmax exit_status == 0'
// VALUE: 90438207500880449001/100000000000000000000
// ENGINE: game
// STATES: 1000

// RUN: -D AUDIT --prop 'P<=0.00000001 odd'
// VERDICT: violated
// ENGINE: game
// WHY: with single bytes, seven sends may fail within that stretch, so about 0.065 * 0.000001
