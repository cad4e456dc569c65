#include "common.h"

static bool suspects;

int watcher(void)
{
    for (int fd = bound(SOCK_DGRAM, 7);;) {
        char beat;
        suspects = !events(fd, 250) || recv(fd, &beat, 1, 0) != 1;
    }
}

/* It may stop after its first beat. */
int sender(void)
{
    int fd = connected(SOCK_DGRAM, "192.0.2.1", 7);
    bool stops = coin(0.2);
    do {
        send(fd, "!", 1, 0);
        usleep(100000);
    } while (!stops);
    return 0;
}
