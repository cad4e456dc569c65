/* tftpd [PORT]: serve the files of the working folder by TFTP (RFC 1350), one transfer at a time.
 *
 * It leaves retransmission to the client, and answers a repeated packet with its own last one. It ignores options,
 * as RFC 2347 allows, and transfers every file as octets. */
#include <arpa/inet.h>
#include <arpa/tftp.h>
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define HEADER_LEN 4
#define PATIENCE_MS 20000 /* a transfer is dropped after so long a silence */

struct packet {
    uint16_t opcode, block;
    char data[SEGSIZE];
};

static struct {
    int socket, file; /* -1 if there is no transfer */
    struct sockaddr_in peer;
    bool is_upload, is_complete;
    uint16_t block;
    struct packet last;
    size_t last_len;
} transfer = {.socket = -1, .file = -1};

static long stored; /* the bytes of the uploads that are complete */

static void finish(void)
{
    if (transfer.socket >= 0)
        close(transfer.socket);
    if (transfer.file >= 0)
        close(transfer.file);
    memset(&transfer, 0, sizeof transfer);
    transfer.socket = transfer.file = -1;
}

static void repeat(void)
{
    send(transfer.socket, &transfer.last, transfer.last_len, 0);
}

static void answer(uint16_t opcode, uint16_t number, size_t len)
{
    transfer.last.opcode = htons(opcode);
    transfer.last.block = htons(number);
    transfer.last_len = HEADER_LEN + len;
    repeat();
}

static void refuse(uint16_t code, const char *message)
{
    answer(ERROR, code, strlen(strcpy(transfer.last.data, message)) + 1);
    finish();
}

static void send_next_block(void)
{
    ssize_t len = read(transfer.file, transfer.last.data, SEGSIZE);

    if (len < 0)
        refuse(EUNDEF, "cannot read");
    else
        answer(DATA, ++transfer.block, len);
}

static void store_block(const char *data, size_t len)
{
    if (write(transfer.file, data, len) != (ssize_t)len) {
        refuse(ENOSPACE, "cannot write");
        return;
    }
    transfer.is_complete = len < SEGSIZE;
    if (transfer.is_complete)
        stored += lseek(transfer.file, 0, SEEK_CUR);
    answer(ACK, ++transfer.block, 0);
}

/* An upload stays when it is complete, since its last acknowledgement may be lost. */
static void on_packet(void)
{
    struct packet packet;
    ssize_t len = recv(transfer.socket, &packet, sizeof packet, 0);

    if (len < HEADER_LEN || ntohs(packet.opcode) != (transfer.is_upload ? DATA : ACK)) {
        finish();
        return;
    }
    uint16_t ahead = ntohs(packet.block) + !transfer.is_upload - transfer.block;
    if (ahead == 0)
        repeat();
    else if (ahead != 1 || transfer.is_complete)
        return;
    else if (transfer.is_upload)
        store_block(packet.data, len - HEADER_LEN);
    else if (transfer.last_len < HEADER_LEN + SEGSIZE)
        finish();
    else
        send_next_block();
}

static void start(const struct sockaddr_in *peer, bool is_upload, const char *name)
{
    finish();
    transfer.peer = *peer;
    transfer.is_upload = is_upload;
    transfer.socket = socket(AF_INET, SOCK_DGRAM, 0);
    if (transfer.socket < 0 || connect(transfer.socket, (const struct sockaddr *)peer, sizeof *peer) < 0)
        finish();
    else if (name[0] == '.' || strchr(name, '/'))
        refuse(EACCESS, "not in this folder");
    else if ((transfer.file = open(name, is_upload ? O_WRONLY | O_CREAT | O_EXCL : O_RDONLY, 0644)) < 0)
        refuse(is_upload ? EEXISTS : ENOTFOUND, "cannot open");
    else if (is_upload)
        answer(ACK, 0, 0);
    else
        send_next_block();
}

/* Another client has to ask again until the server is free. */
static void on_request(int listener)
{
    char request[SEGSIZE];
    struct sockaddr_in peer;
    socklen_t peer_len = sizeof peer;
    ssize_t len = recvfrom(listener, request, sizeof request, 0, (struct sockaddr *)&peer, &peer_len);

    if (len < HEADER_LEN || request[0] != 0 || (request[1] != RRQ && request[1] != WRQ) || request[len - 1] != 0)
        return;
    if (transfer.socket >= 0 && peer.sin_addr.s_addr == transfer.peer.sin_addr.s_addr &&
        peer.sin_port == transfer.peer.sin_port)
        repeat();
    else if (transfer.socket < 0 || transfer.is_complete)
        start(&peer, request[1] == WRQ, request + 2);
}

int main(int argc, char **argv)
{
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_port = htons(argc > 1 ? atoi(argv[1]) : 69)};
    int listener = socket(AF_INET, SOCK_DGRAM, 0);

    if (listener < 0 || bind(listener, (struct sockaddr *)&local, sizeof local) < 0)
        err(EXIT_FAILURE, "port %d", ntohs(local.sin_port));
    for (;;) {
        struct pollfd sockets[] = {{.fd = listener, .events = POLLIN}, {.fd = transfer.socket, .events = POLLIN}};

        if (poll(sockets, 2, transfer.socket < 0 ? -1 : PATIENCE_MS) == 0)
            finish();
        if (sockets[1].revents)
            on_packet();
        if (sockets[0].revents)
            on_request(listener);
    }
}
