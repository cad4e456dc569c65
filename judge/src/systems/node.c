/* A node of a random system. It carries out STEPS, and sums up in `digest` all that it learns. */
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

_Bool coin(double);
int ndet(int);

unsigned digest;
static int datagrams, listener = -1, stream = -1, heard;

static void note(long number) { digest = (digest * 31 + number) % 101; }
static void note_result(long result) { note(result < 0 ? errno : result); }

static struct sockaddr *host(int index) {
    static struct sockaddr_in place;
    place = (struct sockaddr_in){AF_INET, htons(7), {htonl(index < 0 ? 0 : 0xc0000201 + index)}};
    return (struct sockaddr *)&place;
}

static int is_ready(int descriptor, short event, int ms) {
    struct timespec now;
    heard = poll(&(struct pollfd){descriptor, event}, 1, ms);
    clock_gettime(CLOCK_REALTIME, &now);
    note(now.tv_sec % 2 * 1000 + now.tv_nsec / 1000000);
    return heard;
}

static void Sleep(int ms) { usleep(1000 * ms); }

static void Bind(int peer) {
    bind(datagrams = socket(AF_INET, SOCK_DGRAM, 0), host(-1), 16);
    if (peer >= 0)
        connect(datagrams, host(peer), 16);
}

static void Send(int to) {
    char byte = digest;
    note_result(sendto(datagrams, &byte, 1, 0, host(to), 16));
}

static void Receive(int ms) {
    char byte;
    if (is_ready(datagrams, POLLIN, ms))
        note(recv(datagrams, &byte, 1, 0) < 0 ? errno : byte);
}

static void Close(void) {
    if (stream >= 0)
        close(stream);
    stream = -1;
}

static void Listen(void) {
    bind(listener = socket(AF_INET, SOCK_STREAM, 0), host(-1), 16);
    listen(listener, 4);
}

static void Accept(int ms) {
    Close();
    if (is_ready(listener, POLLIN, ms))
        stream = accept(listener, 0, 0);
}

static void Connect(int to, int ms) {
    int error = ETIMEDOUT;
    Close();
    fcntl(stream = socket(AF_INET, SOCK_STREAM, 0), F_SETFL, O_NONBLOCK);
    note_result(connect(stream, host(to), 16));
    if (is_ready(stream, POLLOUT, ms))
        getsockopt(stream, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    note(error);
    if (error)
        Close();
}

static void Write(int size, int flags) {
    char bytes[] = {digest, digest + 1, digest + 2};
    if (stream >= 0)
        note_result(send(stream, bytes, size, flags));
}

static void Read(int size, int ms) {
    char bytes[4];
    if (stream < 0 || !is_ready(stream, POLLIN, ms))
        return;
    long count = recv(stream, bytes, size, 0);
    note_result(count);
    for (int i = 0; i < count; i++)
        note(bytes[i]);
}

static void Shutdown(void) {
    if (stream >= 0)
        shutdown(stream, SHUT_WR);
}

int main(void) {
    STEPS;
    return digest % 3;
}
