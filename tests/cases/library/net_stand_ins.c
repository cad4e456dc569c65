/* The program's own definitions win over those of qprover_net.h, even in the same file. Its stand-ins for files make
 * up their descriptors, so the model keeps clear of those. */
#define QPROVER_NET_LOSS 0
#include <assert.h>

int pipe(int ends[2]) { return 77; }

#include <qprover_net.h>

static size_t written;

/* Names that the header has for calls of Linux, which this file does not declare. */
static int eventfd = 5;
static double accept4(double x) { return x / 2; }

void qprover_net_peer(const void *data, size_t size, const struct sockaddr *to) { reach_error(); }

int getsockopt(int fd, int level, int name, void *value, socklen_t *size) { return 78; }
int open(const char *path, int flags, ...) { return 3; }

ssize_t qprover_file_write(int fd, const void *data, size_t size)
{
    assert(fd == 3);
    written += size;
    return size;
}

int main(void)
{
    struct sockaddr_in server = {AF_INET, htons(7), {htonl(0xc0000201)}};
    int fd = socket(AF_INET, SOCK_DGRAM, 0), file = open("log", O_WRONLY), ends[2];
    assert(pipe(ends) == 77 && getsockopt(fd, 0, 0, NULL, NULL) == 78 && accept4(eventfd) == 2.5);
    assert(write(file, "abc", 3) == 3 && write(dup(file), "de", 2) == 2 && written == 5);
    close(file);
    return connect(fd, (struct sockaddr *)&server, sizeof server);
}

// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1
// NATIVE
