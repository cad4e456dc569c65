// Sockets. The adversary picks whether each call succeeds, and what arrives from where.

enum { PF_INET = 2, PF_INET6 = 10, ANY_ADDRESS_SIZE = 128, MSG_TRUNC = 0x20, MOST_MESSAGES = 1024 };

struct mmsghdr {
    struct msghdr message;
    unsigned size;
};

// The size of the longest address of a socket that the program has made, or 0.
static socklen_t longest_address;

static void note_family(int family)
{
    socklen_t size = family == PF_INET ? 16 : family == PF_INET6 ? 28 : ANY_ADDRESS_SIZE;
    longest_address = size > longest_address ? size : longest_address;
}

int socket(int family, int type, int protocol) { return note_family(family), new_descriptor(); }
int socketpair(int family, int type, int protocol, int ends[2]) { return note_family(family), new_pair(3, ends); }
int bind(int socket, const void *address, socklen_t size) { return __qprover_readable(address, size), status(); }
int listen(int socket, int backlog) { return status(); }
int shutdown(int socket, int how) { return status(); }

int connect(int socket, const void *address, socklen_t size)
{
    __qprover_readable(address, size);
    __qprover_wait();
    return status();
}

// Linux takes a null value for some options.
int setsockopt(int socket, int level, int name, const void *value, socklen_t size)
{
    __qprover_readable(value, value ? size : 0);
    return status();
}

// The size shrinks to that of the option. Room for an `int` is filled.
int getsockopt(int socket, int level, int name, void *value, socklen_t *size)
{
    socklen_t room = *size;
    if (status_filling(3, value, room))
        return -1;
    *size = room > sizeof(int) ? __qprover_pick(4, 0, room) : room;
    return 0;
}

// ---- Addresses ----

static inline void check_address(void *address, socklen_t *size)
{
    if (address)
        __qprover_writable(address, *size < ANY_ADDRESS_SIZE ? *size : ANY_ADDRESS_SIZE);
}

// The size becomes that of the whole address, even if the buffer is too short for it. A program that makes no socket,
// as one that inetd starts, may have one of any family.
static inline void pick_address(int role, void *address, socklen_t *size)
{
    if (!address)
        return;
    socklen_t room = *size < ANY_ADDRESS_SIZE ? *size : ANY_ADDRESS_SIZE;
    __qprover_fill(role, address, room, room);
    *size = __qprover_pick(role, 0, longest_address ? longest_address : ANY_ADDRESS_SIZE);
}

static inline int name_socket(void *address, socklen_t *size)
{
    __qprover_writable(address, !!*size);
    check_address(address, size);
    return status() ? -1 : (pick_address(1, address, size), 0);
}

static inline int accept_socket(void *address, socklen_t *size)
{
    check_address(address, size);
    __qprover_wait();
    int descriptor = new_descriptor();
    if (descriptor >= 0)
        pick_address(1, address, size);
    return descriptor;
}

int getsockname(int socket, void *address, socklen_t *size) { return name_socket(address, size); }
int getpeername(int socket, void *address, socklen_t *size) { return name_socket(address, size); }
int accept(int socket, void *address, socklen_t *size) { return accept_socket(address, size); }
int accept4(int socket, void *address, socklen_t *size, int flags) { return accept_socket(address, size); }

// ---- Receiving ----

// With MSG_TRUNC the result is the size of the whole datagram.
static long long most_received(size_t room, int flags) { return flags & MSG_TRUNC ? INT_MAX : room; }

ssize_t recv(int socket, void *buffer, size_t size, int flags)
{
    return receive(1, buffer, size, most_received(size, flags));
}

ssize_t recvfrom(int socket, void *buffer, size_t size, int flags, void *address, socklen_t *address_size)
{
    check_address(address, address_size);
    ssize_t count = receive(1, buffer, size, most_received(size, flags));
    if (count >= 0)
        pick_address(4, address, address_size);
    return count;
}

static inline ssize_t receive_message(struct msghdr *message, int flags)
{
    if (message->msg_iovlen > IOV_MAX)
        return fail_somehow();
    size_t room = size_of_parts(1, message->msg_iov, message->msg_iovlen);
    size_t control_room = message->msg_control ? message->msg_controllen : 0;
    check_address(message->msg_name, &message->msg_namelen);
    __qprover_writable(message->msg_control, control_room);
    __qprover_wait();
    ssize_t count = __qprover_pick(RESULT, -1, most_received(room, flags));
    fill_parts(1, message->msg_iov, message->msg_iovlen, count);
    if (count < 0)
        return fail_somehow();
    pick_address(1, message->msg_name, &message->msg_namelen);
    __qprover_fill(1, message->msg_control, control_room, control_room);
    message->msg_controllen = __qprover_pick(1, 0, control_room);
    __qprover_fill(1, &message->msg_flags, sizeof(int), sizeof(int));
    return count;
}

ssize_t recvmsg(int socket, struct msghdr *message, int flags) { return receive_message(message, flags); }

int recvmmsg(int socket, struct mmsghdr *messages, unsigned count, int flags, struct timespec *timeout)
{
    int received = 0, before = errno;
    for (; received < count && received < MOST_MESSAGES; received++) {
        ssize_t size = receive_message(&messages[received].message, flags);
        if (size < 0 && !received)
            return -1;
        if (size < 0)
            break;
        messages[received].size = size;
    }
    if (timeout) {
        timeout->tv_sec = __qprover_pick(4, 0, timeout->tv_sec);
        timeout->tv_nsec = __qprover_pick(4, 0, 999999999);
    }
    errno = before;
    return received;
}

// ---- Sending ----

static inline ssize_t send_some(size_t size, const void *address, socklen_t address_size)
{
    __qprover_readable(address, address ? address_size : 0);
    __qprover_wait();
    return count_up_to(size);
}

static inline ssize_t send_message(const struct msghdr *message)
{
    if (message->msg_iovlen > IOV_MAX)
        return fail_somehow();
    __qprover_readable(message->msg_control, message->msg_controllen);
    return send_some(size_of_parts(0, message->msg_iov, message->msg_iovlen), message->msg_name, message->msg_namelen);
}

ssize_t send(int socket, const void *data, size_t size, int flags)
{
    __qprover_readable(data, size);
    return send_some(size, 0, 0);
}

ssize_t sendto(int socket, const void *data, size_t size, int flags, const void *address, socklen_t address_size)
{
    __qprover_readable(data, size);
    return send_some(size, address, address_size);
}

ssize_t sendmsg(int socket, const struct msghdr *message, int flags) { return send_message(message); }

int sendmmsg(int socket, struct mmsghdr *messages, unsigned count, int flags)
{
    int sent = 0, before = errno;
    for (; sent < count && sent < MOST_MESSAGES; sent++) {
        ssize_t size = send_message(&messages[sent].message);
        if (size < 0 && !sent)
            return -1;
        if (size < 0)
            break;
        messages[sent].size = size;
    }
    errno = before;
    return sent;
}
