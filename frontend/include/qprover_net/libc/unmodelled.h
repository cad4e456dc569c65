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

#endif
