/* A function with no body cannot change what it gets by const pointer, though the object itself is not const. */
struct frame { int seq; unsigned char payload[4]; };
void link_write(const void *data, int size);
void trace_frame(const struct frame *frame);

struct frame frame;

int main(void)
{
    for (int i = 0; i < 3; i++) {
        link_write(&frame, sizeof frame);
        if (coin(0.6))
            frame.seq++;
        trace_frame(&frame);
    }
    return 0;
}

// RUN: --prop 'Pmax frame.seq == 2'
// VALUE: 54/125
// SAYS: link_write
// SAYS: trace_frame
// WHY: the calls change nothing, so two of three coins: 3 * 0.6^2 * 0.4
