/* The adversary can do all that a manual page allows. */
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

char text[8], *line;
size_t size;
socklen_t length = 8;
int number;
struct timeval now;
struct pollfd watched = {3, POLLIN};
struct iovec part = {text, 4};
struct mmsghdr messages[2] = {{{.msg_iov = &part, .msg_iovlen = 1}}, {{.msg_iov = &part, .msg_iovlen = 1}}};

int main(void) { return coin(0.25) && (CAN); }

// RUN: -D 'CAN=read(0, text, 4) == 3 && text[2] == 9 && write(3, text, 4) == 1' --prop 'Pmax exit_status == 1'
// VALUE: 1/4
//
// RUN: -D 'CAN=recv(0, text, 4, MSG_TRUNC) == 900 && recv(0, text, 4, 0) < 0 && errno == EAGAIN' --prop 'Pmax exit_status == 1'
// VALUE: 1/4
// ENGINE: game
//
// RUN: -D 'CAN=recvmmsg(0, messages, 2, 0, 0) == 2 && messages[1].msg_len == 3 && *text' --prop 'Pmax exit_status == 1'
// VALUE: 1/4
//
// RUN: -D 'CAN=accept(0, (void *)text, &length) == 7 && length == 28' --prop 'Pmax exit_status == 1'
// VALUE: 1/4
// ENGINE: game
//
// RUN: -D 'CAN=fgets(text, 8, stdin) && text[6] == 10 && feof(stdin) && !fgets(text, 8, stdin)' --prop 'Pmax exit_status == 1'
// VALUE: 1/4
//
// RUN: -D 'CAN=getline(&line, &size, stdin) == 2 && *line == 9' --prop 'Pmax exit_status == 1'
// VALUE: 1/4
// ENGINE: game
//
// RUN: -D 'CAN=scanf("%d %d", &number, &number) == 1 && number == -5' --prop 'Pmax exit_status == 1'
// VALUE: 1/4
// ENGINE: game
//
// RUN: -D 'CAN=scanf("%s", text)' --prop 'Pmax=? [ F "ub" ]'
// VALUE: 1/4
//
// RUN: -D 'CAN=poll(&watched, 1, 0) == 1 && watched.revents == POLLHUP' --prop 'Pmax exit_status == 1'
// VALUE: 1/4
//
// RUN: -D 'CAN=!gettimeofday(&now, 0) && now.tv_usec == 999999 && getpid() == 77 && !getuid() && !isatty(0)' --prop 'Pmax exit_status == 1'
// VALUE: 1/4
// ENGINE: game
//
// RUN: -D 'CAN=mmap(0, 9, PROT_READ, MAP_SHARED, 3, 0) == MAP_FAILED && system("x") == 256 && execl("x", "x", 0)' --prop 'Pmax exit_status == 1'
// VALUE: 1/4
// ENGINE: game
//
// RUN: -D 'CAN=(close(1), write(1, text, 4) < 0)' --prop 'Pmax exit_status == 1'
// VALUE: 1/4
//
// RUN: -D 'CAN=execl("/bin/false", "false", 0) && 0' --prop 'Pmax exit_status == 1'
// ENCLOSES: 1/4
// SAYS: the program that `exec` starts
