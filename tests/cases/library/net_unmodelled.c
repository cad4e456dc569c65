/* What qprover_net.h lacks widens the interval, and is named. */
#define _GNU_SOURCE
#define QPROVER_NET_LOSS 0
#include <qprover_net.h>
#include <stdio.h>
#include <sys/sendfile.h>

void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to) { qprover_net_reply(data, size); }

int main(void)
{
    struct sockaddr_in server = {AF_INET, htons(7), {htonl(0x0a000001)}};
    int fd = socket(AF_INET, SOCK_DGRAM, 0), on = 1;
    CALL;
    return 0;
}

// RUN: '-DCALL=setsockopt(fd, IPPROTO_IP, IP_FREEBIND, &on, 4)' --prop 'Pmax exit_status == 0'
// ENCLOSES: 0
// SAYS: this socket option
//
// RUN: '-DCALL=ioctl(fd, SIOCGIFINDEX, (char[40]){0})' --prop 'Pmax exit_status == 0'
// ENCLOSES: 0
// SAYS: this `ioctl`
//
// RUN: '-DCALL=fcntl(fd, F_SETFL, O_ASYNC)' --prop 'Pmax exit_status == 0'
// ENCLOSES: 0
// SAYS: F_SETFL
//
// RUN: '-DCALL=fdopen(fd, "w")' --prop 'Pmax exit_status == 0'
// ENCLOSES: 0
// SAYS: `fdopen` of a socket
//
// RUN: '-DCALL=dup2(fd, 1)' --prop 'Pmax exit_status == 0'
// ENCLOSES: 0
// SAYS: as stdout or stderr
//
// RUN: '-DCALL=sendfile(fd, 0, NULL, 1)' --prop 'Pmax exit_status == 0'
// ENCLOSES: 0
// SAYS: `sendfile`
//
// RUN: '-DCALL=syscall(SYS_close, fd)' --prop 'Pmax exit_status == 0'
// ENCLOSES: 0
// SAYS: this `syscall`
//
// RUN: '-DCALL=poll(&(struct pollfd){0, POLLIN}, 1, 0)' --prop 'Pmax exit_status == 0'
// ENCLOSES: 0
// SAYS: waiting for a file
//
// RUN: '-DCALL=for (int i = 0; i < 300; i++) sendto(fd, "", 0, 0, &server, 16)' --prop 'Pmax exit_status == 0'
// ENCLOSES: 0
// SAYS: a receive buffer that may be full
//
// RUN: '-DCALL=return bind(fd, &server, 16)' --prop 'Pmax exit_status == 0'
// ENCLOSES: 0
// SAYS: QPROVER_NET_ADDRESS
//
// RUN: '-DCALL=return bind(fd, &server, 16)' -DQPROVER_NET_ADDRESS=0x0a000001 --prop 'Pmin exit_status == 0'
// VALUE: 1
