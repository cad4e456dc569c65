/* ---- A node's names, its process and its random bytes ---- */

enum { qprover__FIRST_PID = 1000 };

/* qprover's models of the C library call these. */
int __qprover_is_node(void) { return 1; }
void __qprover_note_seed(unsigned seed) { qprover__network(note_seed)(qprover__node, seed); }
int __qprover_shares_seed(void) { return qprover__network(shares_seed)(qprover__node); }
void __qprover_map_file(void) { qprover__unmodelled("`mmap` of a file in a system"); }

int __qprover_find_node(const char *name, unsigned char *bytes)
{
    uint32_t address = htonl(qprover__network(address_of)(name));
    memcpy(bytes, &address, sizeof address);
    return address != 0;
}

const char *__qprover_read_numbers_and_dots(const char *text, unsigned char *bytes);
int __qprover_send_signal(int number, int code, int sender, void *value);

qprover__entry(int *, __h_errno_location, (void))
{
    static int error;
    return &error;
}

qprover__entry(struct hostent *, gethostbyname, (const char *name))
{
    static unsigned char address[4];
    static char *addresses[] = {(char *)address, NULL}, *aliases[1];
    static struct hostent host = {NULL, aliases, AF_INET, sizeof address, addresses};
    const char *end = __qprover_read_numbers_and_dots(name, address);
    if (!(end && !*end) && !__qprover_find_node(name, address)) {
        *qprover__libc___h_errno_location() = HOST_NOT_FOUND;
        return NULL;
    }
    host.h_name = qprover__copy_of(name);
    return &host;
}

qprover__entry(struct hostent *, gethostbyname2, (const char *name, int family))
{
    if (family != AF_INET)
        qprover__unmodelled("`gethostbyname2` for another family than IPv4");
    return qprover__libc_gethostbyname(name);
}

qprover__entry(pid_t, getpid, (void)) { return qprover__FIRST_PID + qprover__node; }
qprover__alias(gettid, qprover__libc_getpid)

qprover__entry(int, kill, (pid_t target, int number))
{
    if (target && target != qprover__libc_getpid())
        qprover__unmodelled("a signal for another process");
    return __qprover_send_signal(number, SI_USER, qprover__libc_getpid(), NULL);
}

qprover__entry(ssize_t, getrandom, (void *buffer, size_t size, unsigned flags))
{
    /* GRND_NONBLOCK, GRND_RANDOM and GRND_INSECURE. The last two exclude each other. */
    if (flags > 5)
        return qprover__result(-EINVAL);
    qprover__draw_bytes(buffer, size);
    return (ssize_t)size;
}

/* Programs make these calls by number, since C libraries long lacked functions for them. */
qprover__entry(long, syscall, (long number, ...))
{
    if (number == SYS_gettid || number == SYS_getpid)
        return qprover__libc_getpid();
    if (number != SYS_getrandom)
        qprover__unmodelled("this `syscall`");
    va_list rest;
    va_start(rest, number);
    void *buffer = va_arg(rest, void *);
    size_t size = va_arg(rest, size_t);
    unsigned flags = va_arg(rest, unsigned);
    va_end(rest);
    return qprover__libc_getrandom(buffer, size, flags);
}
