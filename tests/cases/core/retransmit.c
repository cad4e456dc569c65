// Bounded retransmission of a file of one to three chunks, over channels that lose frames and
// acknowledgements. The sender may give up although the receiver has everything.
#define TRIES 3

enum report { PENDING, SENT, GAVE_UP };

enum report sender = PENDING;
int chunks, received;

static bool send_chunk(int number)
{
    for (int attempt = 0; attempt < TRIES; attempt++) {
        if (coin(0.2))
            continue; // frame lost
        if (received == number)
            received++;
        if (!coin(0.1))
            return true; // acknowledged
    }
    return false;
}

int main(void)
{
    chunks = 1 + ndet(3);
    int next = 0;
    while (next < chunks && send_chunk(next))
        next++;
    sender = next == chunks ? SENT : GAVE_UP;
    return 0;
}

// RUN: --prop 'Pmax sender == GAVE_UP'
// VALUE: 245746259857/3814697265625
// WHY: closed form 1-(1-(7/25)^3)^3; native enumeration
//
// RUN: --prop 'Pmin sender == GAVE_UP && received == chunks'
// VALUE: 50911616232/3814697265625
// WHY: native enumeration
