/* ---- Calls that would change the model behind its back ----
 *
 * Any other call that takes a descriptor, such as `fstat` or `lseek`, leaves the model as it is, so the adversary
 * covers it. Natively all of these are the system's. */

#ifdef __QPROVER__

#define qprover__lacks(name) qprover__entry(long, name, (void)) { return qprover__unmodelled("`" #name "`"), 0; }

qprover__lacks(socketpair)
qprover__lacks(signalfd)
qprover__lacks(timer_create)
qprover__lacks(sigwait)
qprover__lacks(sigwaitinfo)
qprover__lacks(sigtimedwait)
qprover__lacks(sendfile)
qprover__lacks(sendfile64)
qprover__lacks(splice)
qprover__lacks(vmsplice)
qprover__lacks(tee)
qprover__lacks(preadv2)
qprover__lacks(preadv64v2)
qprover__lacks(pwritev2)
qprover__lacks(pwritev64v2)
qprover__lacks(aio_read)
qprover__lacks(aio_read64)
qprover__lacks(aio_write)
qprover__lacks(aio_write64)
qprover__lacks(lio_listio)
qprover__lacks(lio_listio64)

/* It has no body, so it is the adversary's. */
long qprover__system_call(long number, char *buffer);

/* Programs make these calls by number, since C libraries long lacked functions for them. */
qprover__entry(long, syscall, (long number, ...))
{
    va_list rest;
    va_start(rest, number);
    char *buffer = number == SYS_getrandom ? va_arg(rest, char *) : NULL;
    va_end(rest);
    if (number != SYS_getrandom && number != SYS_gettid && number != SYS_getpid)
        qprover__unmodelled("this `syscall`");
    return qprover__system_call(number, buffer);
}

#endif

#if defined __QPROVER__ || defined QPROVER_REPLAY

/* It has no body, so it is the adversary's. A witness defines it if the run needs it. */
#ifndef __QPROVER__
#pragma weak qprover__open_stream
#endif
struct _IO_FILE *qprover__open_stream(int fd);

qprover__entry(void *, fdopen, (int fd, const char *mode))
{
    (void)mode;
    if (qprover__is_inside(qprover__file_of(fd)))
        qprover__unmodelled("`fdopen` of a socket or a pipe");
#ifdef __QPROVER__
    return qprover__open_stream(fd);
#else
    /* As for any stream that a replay opens. */
    return qprover__open_stream(fd) ? stdout : NULL;
#endif
}

#endif
