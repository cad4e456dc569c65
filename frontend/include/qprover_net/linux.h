/* ---- The parts of Linux's interface that the C library may hide ----
 *
 * The file that includes this header may ask for strict C or POSIX while the rest of the program uses all of Linux.
 * Defining _GNU_SOURCE here would come too late, or change the meaning of that file's own code. */

/* Whether a 32-bit target has a 64-bit `time_t`, and whether the target numbers things as MIPS does. */
enum { qprover__IS_TIME64 = sizeof(time_t) > sizeof(long), qprover__IS_MIPS = SOL_SOCKET != 1 };

enum {
    qprover__SO_DEBUG = 1,
    qprover__SO_NO_CHECK = 11,
    qprover__SO_PRIORITY = 12,
    qprover__SO_REUSEPORT = qprover__IS_MIPS ? 0x200 : 15,
    qprover__SO_BINDTODEVICE = 25,
    qprover__SO_TIMESTAMP = qprover__IS_TIME64 ? 63 : 29,
    qprover__SO_TIMESTAMPNS = qprover__IS_TIME64 ? 64 : 35,
    qprover__SO_MARK = 36,
    qprover__SO_PROTOCOL = qprover__IS_MIPS ? 0x1028 : 38,
    qprover__SO_DOMAIN = qprover__IS_MIPS ? 0x1029 : 39,
    /* No option of the level SOL_SOCKET is above this. */
    qprover__SO_LAST = qprover__IS_MIPS ? 0x1fff : 255,
    qprover__UDP_CORK = 1,
    /* ICMP_FILTER and ICMP6_FILTER. */
    qprover__ICMP_FILTER = 1,
    qprover__SOL_RAW = 255,
    qprover__MSG_WAITFORONE = 0x10000,

    qprover__O_CLOEXEC = SOCK_CLOEXEC,
    qprover__AT_FDCWD = -100,
    qprover__F_DUPFD_CLOEXEC = 1030,
    qprover__F_GETPIPE_SZ = 1032,
    qprover__CLOSE_RANGE_UNSHARE = 2,
    qprover__CLOSE_RANGE_CLOEXEC = 4,
    qprover__EFD_SEMAPHORE = 1,

    qprover__CLOCK_REALTIME = 0,
    qprover__CLOCK_MONOTONIC = 1,
    qprover__CLOCK_PROCESS_CPUTIME_ID = 2,
    qprover__CLOCK_THREAD_CPUTIME_ID = 3,
    qprover__CLOCK_MONOTONIC_RAW = 4,
    qprover__CLOCK_REALTIME_COARSE = 5,
    qprover__CLOCK_MONOTONIC_COARSE = 6,
    qprover__CLOCK_BOOTTIME = 7,
    qprover__CLOCK_REALTIME_ALARM = 8,
    qprover__CLOCK_BOOTTIME_ALARM = 9,
    qprover__CLOCK_TAI = 11,
    qprover__TIMER_ABSTIME = 1,
    qprover__TFD_TIMER_CANCEL_ON_SET = 2,
    qprover__TIME_UTC = 1,

    qprover__SA_RESTART = 0x10000000,
    qprover__SIG_SETMASK = qprover__IS_MIPS ? 3 : 2
};

struct qprover__itimerspec {
    struct timespec interval, value;
};

struct qprover__mmsghdr {
    struct msghdr message;
    unsigned size;
};

struct qprover__in_pktinfo {
    int interface;
    struct in_addr local, destination;
};

struct qprover__in6_pktinfo {
    struct in6_addr address;
    int interface;
};

/* It starts as `ip_mreq` does. */
struct qprover__ip_mreqn {
    struct in_addr group, local;
    int interface;
};

#ifdef SA_NOCLDSTOP

typedef struct sigaction qprover__action;
#define qprover__handler sa_handler
#define qprover__sigaction sigaction
#define qprover__sigprocmask sigprocmask
#define qprover__sigpending sigpending
#define qprover__sigismember sigismember

#else

typedef struct {
#if defined __GLIBC__ && defined __mips__
    int sa_flags;
    void (*qprover__handler)(int);
#elif defined __GLIBC__ && defined __s390x__
    void (*qprover__handler)(int);
    int reserved, sa_flags;
#else
    void (*qprover__handler)(int);
    sigset_t mask;
    int sa_flags;
#endif
    /* Room for the other members. */
    sigset_t rest[2];
} qprover__action;

int qprover__sigaction(int number, const qprover__action *action, qprover__action *old) __asm__("sigaction");
int qprover__sigprocmask(int how, const sigset_t *set, sigset_t *old) __asm__("sigprocmask");
int qprover__sigpending(sigset_t *set) __asm__("sigpending");
int qprover__sigismember(const sigset_t *set, int number) __asm__("sigismember");

#endif
