// The constants and types that depend on the target, as glibc has them on x86-64 Linux.
//
// Where a system header of the program defines one, the models use that definition. A struct is taken over just if it
// has the members named here, but for those that start with `__`, which no model uses.

enum { EPERM = 1, ENOENT = 2, ESRCH = 3, EINTR = 4, EBADF = 9, EAGAIN = 11, ENOMEM = 12, EBUSY = 16, EINVAL = 22 };
enum { ENOTTY = 25, ENOSPC = 28, ERANGE = 34, EDEADLK = 35, ENAMETOOLONG = 36, ENOMSG = 42, EOVERFLOW = 75 };
enum { EAFNOSUPPORT = 97, ETIMEDOUT = 110, EDQUOT = 122, EHWPOISON = 133 };

enum { SIGABRT = 6, SIGKILL = 9, SIGALRM = 14, SIGCHLD = 17, SIGCONT = 18, SIGSTOP = 19, SIGTSTP = 20, SIGTTIN = 21 };
enum { SIGTTOU = 22, SIGURG = 23, SIGWINCH = 28, __SIGRTMAX = 64, SIG_BLOCK = 0, SIG_UNBLOCK = 1, SIG_SETMASK = 2 };
enum { SA_SIGINFO = 4, SA_RESTART = 0x10000000, SA_NODEFER = 0x40000000, SA_RESETHAND = 0x80000000 };

enum { SOCK_STREAM = 1, SOCK_DGRAM = 2, MAP_ANONYMOUS = 0x20 };
// The numbers of system calls differ on every target.
enum { SYS_getpid = -1, SYS_gettid = -1, SYS_getrandom = -1 };

typedef long time_t;
typedef long off_t;

struct timespec {
    time_t tv_sec;
    long tv_nsec;
};

struct timeval {
    time_t tv_sec;
    long tv_usec;
};

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long __offset;
    const char *__zone;
};

struct sigaction {
    void (*__handler)(int);
    struct { unsigned long words[128 / sizeof(long)]; } sa_mask;
    int sa_flags;
    void (*__restorer)(void);
};

typedef struct {
    int si_signo, si_errno, si_code;
    long __fields[116 / sizeof(long)];
} siginfo_t;

struct iovec {
    void *iov_base;
    __typeof__(sizeof 0) iov_len;
};

struct msghdr {
    void *msg_name;
    unsigned msg_namelen;
    struct iovec *msg_iov;
    __typeof__(sizeof 0) msg_iovlen;
    void *msg_control;
    __typeof__(sizeof 0) msg_controllen;
    int msg_flags;
};

struct __attribute__((packed)) epoll_event {
    unsigned events;
    union { void *pointer; unsigned long long number; } data;
};

struct stat {
    long long __before[6];
    off_t st_size;
    long long __after[11];
};

struct dirent {
    long __place[2];
    char __kind[3];
    char d_name[256];
};

struct __pthread_mutex_s {
    int __before[4];
    int __kind;
};
