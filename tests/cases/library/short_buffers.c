/* A standard call with a buffer that is too short, or a string with no end, is undefined. */
#define _GNU_SOURCE
#include <dirent.h>
#include <err.h>
#include <error.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

int main(void)
{
    char bytes[16] = "sixteen letters", other[64] = "%s";
    int extra = coin(0.25);
    size_t size = sizeof bytes + extra;
    socklen_t length = size;
    struct iovec part = {bytes, size};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};
    struct pollfd watched[2] = {0};
    struct epoll_event events[2];
    bytes[15] = extra ? '!' : 0;
    switch (ndet(30)) {
    case 0: read(0, bytes, size); break;
    case 1: pread(0, bytes, size, 0); break;
    case 2: readv(0, &part, 1); break;
    case 3: recv(0, bytes, size, 0); break;
    case 4: recvfrom(0, other, 1, 0, (void *)bytes, &length); break;
    case 5: recvmsg(0, &message, 0); break;
    case 6: accept(0, (void *)bytes, &length); break;
    case 7: getsockopt(0, 0, 0, bytes, &length); break;
    case 8: write(1, bytes, size); break;
    case 9: sendto(0, other, 1, 0, (void *)bytes, size); break;
    case 10: sendmsg(0, &message, 0); break;
    case 11: fgets(bytes, size, stdin); break;
    case 12: fread(bytes, 1, size, stdin); break;
    case 13: getcwd(bytes, size); break;
    case 14: readlink("link", bytes, size); break;
    case 15: gethostname(bytes, size); break;
    case 16: getrandom(bytes, size, 0); break;
    case 17: poll(watched, 2 + extra, 0); break;
    case 18: epoll_wait(0, events, 2 + extra, 0); break;
    case 19: open(bytes, O_RDONLY); break;
    case 20: fopen(bytes, "r"); break;
    case 21: opendir(bytes); break;
    case 22: getenv(bytes); break;
    case 23: error(0, 0, "%s", bytes); break;
    case 24: errx(0, other, bytes);
    case 25: fprintf(extra ? 0 : stderr, "lost"); break;
    case 26: sprintf(other, "%s!", extra ? other : "text"); break;
    case 27: strcpy(other + 3 - extra, other); break;
    case 28: strftime(bytes, 99, extra ? "%F %H:%M" : "%F", gmtime(&(time_t){0})); break;
    case 29: pipe((int *)(bytes + 8 + 4 * extra)); break;
    }
    return 0;
}

// RUN: --prop 'Pmin=? [ F "ub" ]'
// VALUE: 1/4
// WHY: whichever call the adversary picks, it is undefined if the coin shows heads
//
// RUN: --prop 'Pmax=? [ F "ub" ]'
// VALUE: 1/4
// WHY: and none is otherwise
