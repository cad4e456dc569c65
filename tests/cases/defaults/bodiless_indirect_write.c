/* Gives up if the reply is an error, which starts with `E`. */
#include <qprover.h>
#include <sys/socket.h>

bool fail;

int main(void)
{
    char reply[16] = "";
    struct iovec part = {reply, sizeof reply};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};
    fail = coin(0.01);
    if (recvmsg(0, &message, 0) > 0 && reply[0] == 'E')
        fail = true;
    return 0;
}

// RUN: --prop 'P<=0.02 fail'
// ENCLOSES: 1
// WHY: gcc, with the byte `E` waiting on a socket, sets `fail` in every run
