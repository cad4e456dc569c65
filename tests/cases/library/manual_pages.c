/* Whatever the adversary picks, standard calls keep to their manual pages. */
#define _GNU_SOURCE
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

static char text[8] = "abcdefg";

void descriptors(void)
{
    ssize_t count = read(0, text, 4);
    assert(count >= -1 && count <= 4 && text[4] == 'e' && (count >= 0 || errno > 0) && (count > 1 || text[1] == 'b'));
    assert(write(5, text, 3) <= 3 && write(1, text, 3) == 3 && open("file", O_RDONLY) >= -1 && close(5) <= 0);
    int copy = dup2(5, 9);
    assert(copy == 9 || copy == -1);
    assert(getrandom(text, 4, 0) == 4 && text[4] == 'e');
}

void sockets(void)
{
    struct sockaddr_in peer;
    struct iovec parts[2] = {{text, 2}, {text + 4, 2}};
    struct msghdr message = {&peer, sizeof peer, parts, 2};
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    ssize_t count = recvmsg(fd, &message, 0);
    assert(count <= 4 && text[2] == 'c' && (count > 2 || text[4] == 'e') && message.msg_iov == parts);
    assert(sendto(fd, text, 2, 0, (void *)&peer, message.msg_namelen) <= 2);
}

void streams(void)
{
    FILE *file = fopen("file", "r");
    if (!file)
        return;
    char *line = fgets(text, 4, file);
    assert((line == text || feof(file) || ferror(file)) && text[4] == 'e');
    puts(line ? line : "");
    assert(ungetc('x', file) == 'x' && getc(file) == 'x' && fread(text, 2, 2, file) <= 2 && fputc('x', file) == EOF);
    int c = getchar(), number;
    assert(c >= EOF && c <= 255 && (c != EOF || feof(stdin) || ferror(stdin)));
    assert(scanf("%d %3s", &number, text) <= 2 && text[4] == 'e');
    assert(fclose(file) == 0 && fflush(stdout) == 0 && !ferror(stdout) && fileno(stderr) == 2 && fclose(stdout) == 0);
}

void waits(void)
{
    struct pollfd watched[2] = {{3, POLLIN}, {-1, POLLIN}};
    int ready = poll(watched, 2, -1);
    assert((ready == -1 || (ready == 1 && watched[0].revents)) && !(watched[0].revents & POLLOUT) && watched[0].fd == 3);
    fd_set set;
    FD_ZERO(&set);
    FD_SET(3, &set);
    ready = select(4, &set, 0, 0, &(struct timeval){1});
    assert(!FD_ISSET(2, &set) && (ready < 0 || ready == FD_ISSET(3, &set)));
    struct epoll_event event = {EPOLLIN, {.ptr = text}}, found[4];
    if (epoll_ctl(4, EPOLL_CTL_ADD, 3, &event) == 0 && (ready = epoll_wait(4, found, 4, 0)) > 0)
        assert(ready == 1 && *(char *)found[0].data.ptr == 'a');
}

void clocks(void)
{
    struct timespec first, second;
    time_t copy, now = time(&copy);
    assert(now == copy && now >= 0);
    assert(clock_gettime(CLOCK_MONOTONIC, &first) == 0 && clock_gettime(CLOCK_MONOTONIC, &second) == 0);
    assert(second.tv_sec >= first.tv_sec && second.tv_nsec < 1000000000 && usleep(1) == 0);
}

void files(void)
{
    struct stat facts;
    assert(stat("file", &facts) == -1 || facts.st_size >= 0);
    char *path = getcwd(text, sizeof text);
    assert(!path || (path == text && *path == '/'));
    DIR *folder = opendir(".");
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        puts(entry->d_name);
        break;
    }
    char *page = mmap(0, 100, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(page == MAP_FAILED || (page[99] == 0 && munmap(page, 100) == 0));
}

void host(void)
{
    assert(getpid() == getpid() && getpid() > 0 && isatty(1) == isatty(1));
    assert(seteuid(getuid()) == 0 && geteuid() == getuid());
    struct ifaddrs *list;
    assert(getifaddrs(&list) == 0);
    for (struct ifaddrs *it = list; it; it = it->ifa_next)
        puts(it->ifa_name);
    freeifaddrs(list);
}

// RUN: --entry descriptors --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// ENGINE: game
// SAYS: manual_pages.c:26: `read` has no body, so the adversary picks what its manual page leaves open
//
// RUN: --entry sockets --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
//
// RUN: --entry streams --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// ENGINE: game
//
// RUN: --entry waits --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
//
// RUN: --entry clocks --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// ENGINE: game
//
// RUN: --entry files --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// ENGINE: game
//
// RUN: --entry host --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// ENGINE: game
