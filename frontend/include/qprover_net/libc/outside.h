/* ---- Calls that the adversary answers, since they are about what is outside the model ---- */

#ifdef __QPROVER__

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
