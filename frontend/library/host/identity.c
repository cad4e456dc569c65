// What differs from host to host, or from one process to the next. The adversary picks each when it is first needed.

enum { MOST_PROCESSES = 1 << 22, NAME_SIZE = 65, _SC_PAGESIZE = 30 };

struct number {
    _Bool is_known;
    unsigned value;
};

// A user or a group.
struct credentials {
    _Bool is_known;
    unsigned real, effective, saved;
};

// The value of `sigqueue` is a union of this and an `int`.
struct signal_value {
    void *pointer;
};

static struct number process, parent, process_group, page_shift;
static struct credentials user, group;

// ---- Processes ----

// The program is not `init`, to which signals are sent in another way.
static inline int process_id(struct number *id)
{
    if (!id->is_known)
        id->value = id == &parent ? __qprover_pick(RESULT, 0, MOST_PROCESSES) : __qprover_pick(RESULT, 2, MOST_PROCESSES);
    id->is_known = 1;
    return id->value;
}

int getpid(void) { return process_id(&process); }
int gettid(void) { return process_id(&process); }
int getppid(void) { return process_id(&parent); }
int getpgrp(void) { return process_id(&process_group); }

// Whether another process can be signalled is the adversary's.
static inline int signal_process(int target, int number, int code, void *value)
{
    int own = process_id(&process);
    if (target == own || (code == SI_USER && (target == 0 || (target < -1 && target == -process_id(&process_group)))))
        return __qprover_send_signal(number, code, own, value);
    return status();
}

int kill(int target, int number) { return signal_process(target, number, SI_USER, 0); }
int killpg(int target, int number) { return target < 0 ? fail(EINVAL) : signal_process(-target, number, SI_USER, 0); }
int tgkill(int target, int thread, int number) { return signal_process(thread, number, SI_TKILL, 0); }
int sigqueue(int target, int n, struct signal_value value) { return signal_process(target, n, SI_QUEUE, value.pointer); }

// Programs make these calls by number, since C libraries long lacked functions for them. Any other may do anything.
long syscall(long number, ...)
{
    if (number >= 0 && (number == SYS_getpid || number == SYS_gettid))
        return process_id(&process);
    if (number < 0 || number != SYS_getrandom)
        __qprover_give_up("this `syscall`");
    va_list arguments;
    __builtin_va_start(arguments, number);
    void *buffer = __builtin_va_arg(arguments, void *);
    size_t size = __builtin_va_arg(arguments, size_t);
    return pick_entropy(1, buffer, size, __builtin_va_arg(arguments, unsigned));
}

// ---- Users and groups ----

static inline struct credentials *credentials(struct credentials *ids)
{
    if (!ids->is_known) {
        ids->real = __qprover_pick(RESULT, 0, -2u);
        ids->saved = ids->effective = __qprover_pick(RESULT, 0, -2u);
    }
    ids->is_known = 1;
    return ids;
}

// A process may take an id that it has. Whether it may take another depends on its privileges.
static inline int set_ids(struct credentials *ids, unsigned real, unsigned effective, unsigned saved)
{
    unsigned wanted[3] = {real, effective, saved};
    int has_all = 1;
    credentials(ids);
    for (int i = 0; i < 3; i++)
        has_all &= (wanted[i] == -1u) | (wanted[i] == ids->real) | (wanted[i] == ids->effective) | (wanted[i] == ids->saved);
    if (!has_all && status())
        return -1;
    ids->real = real == -1u ? ids->real : real;
    ids->effective = effective == -1u ? ids->effective : effective;
    ids->saved = saved == -1u ? ids->saved : saved;
    return 0;
}

// The superuser gives up all its ids, and any other just the effective one.
static inline int set_id(struct credentials *ids, unsigned id)
{
    unsigned others = credentials(&user)->effective ? -1u : id;
    return set_ids(ids, others, id, others);
}

static inline int set_both_ids(struct credentials *ids, unsigned real, unsigned effective)
{
    unsigned next = effective == -1u ? credentials(ids)->effective : effective;
    int saves = real != -1u || (effective != -1u && effective != credentials(ids)->real);
    return set_ids(ids, real, effective, saves ? next : -1u);
}

unsigned getuid(void) { return credentials(&user)->real; }
unsigned geteuid(void) { return credentials(&user)->effective; }
unsigned getgid(void) { return credentials(&group)->real; }
unsigned getegid(void) { return credentials(&group)->effective; }
int setuid(unsigned id) { return set_id(&user, id); }
int setgid(unsigned id) { return set_id(&group, id); }
int seteuid(unsigned id) { return set_ids(&user, -1, id, -1); }
int setegid(unsigned id) { return set_ids(&group, -1, id, -1); }
int setreuid(unsigned real, unsigned effective) { return set_both_ids(&user, real, effective); }
int setregid(unsigned real, unsigned effective) { return set_both_ids(&group, real, effective); }
int setresuid(unsigned real, unsigned effective, unsigned saved) { return set_ids(&user, real, effective, saved); }
int setresgid(unsigned real, unsigned effective, unsigned saved) { return set_ids(&group, real, effective, saved); }

// ---- The host ----

// A `struct utsname`, whose second name is that of the host.
static struct {
    _Bool is_known;
    char names[6][NAME_SIZE];
} host;

static inline void *host_names(void)
{
    if (!host.is_known) {
        __qprover_fill(0, host.names, sizeof host.names, sizeof host.names);
        for (int i = 0; i < 6; i++)
            host.names[i][NAME_SIZE - 1] = 0;
    }
    host.is_known = 1;
    return host.names;
}

int uname(void *names) { return memcpy(names, host_names(), sizeof host.names), 0; }

// A name that does not fit is cut short, with no terminator.
int gethostname(char *buffer, size_t size)
{
    const char *name = (char *)host_names() + NAME_SIZE;
    __qprover_writable(buffer, size);
    memcpy(buffer, name, size < NAME_SIZE ? size : NAME_SIZE);
    int fits = size >= NAME_SIZE;
    for (size_t i = 0; !fits && i < size; i++)
        fits = !name[i];
    return fits ? 0 : fail(ENAMETOOLONG);
}

// Linux has pages of 4 to 64 KiB.
static inline long page_size(void)
{
    if (!page_shift.is_known)
        page_shift.value = __qprover_pick(RESULT, 12, 16);
    page_shift.is_known = 1;
    return 1l << page_shift.value;
}

int getpagesize(void) { return page_size(); }
long sysconf(int name) { return name == _SC_PAGESIZE ? page_size() : count_up_to(-1ul >> 1); }
