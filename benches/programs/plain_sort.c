/* Plain C with no choices: an insertion sort. */
enum { COUNT = 3000 };

static unsigned keys[COUNT];
unsigned result;

int main(void)
{
    unsigned seed = 1;
    for (int i = 0; i < COUNT; i++)
        keys[i] = seed = seed * 1664525 + 1013904223;
    for (int i = 1; i < COUNT; i++) {
        unsigned key = keys[i];
        int at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
    result = keys[COUNT / 2];
    return 0;
}
