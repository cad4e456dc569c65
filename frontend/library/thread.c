// Locks and the like, in a program with one thread. A call that would wait for another thread waits for ever.

int clock_nanosleep(int, int, const struct timespec *, struct timespec *);

enum { RECURSIVE = 1, ERRORCHECK = 2, KINDS = 3, TIMER_ABSTIME = 1, CLOCK_REALTIME = 0, MOST_KEYS = 32 };
enum { thrd_success = 0, thrd_busy = 1, thrd_error = 2, mtx_recursive = 1 };

// Its first word counts how often it is locked.
typedef struct __pthread_mutex_s mutex_t;

// Waits for what will not come, until the deadline if there is one.
static int wait_until(int clock, const struct timespec *deadline)
{
    __qprover_wait();
    if (!deadline)
        __qprover_hang();
    int error = deadline->tv_sec < 0 ? 0 : clock_nanosleep(clock, TIMER_ABSTIME, deadline, 0);
    if (error == EINTR)
        __qprover_give_up("a signal during a wait for a lock");
    return error ? error : ETIMEDOUT;
}

// ---- Mutexes ----

static int prepare(mutex_t *mutex, int kind)
{
    *(int *)mutex = 0;
    mutex->__kind = kind;
    return 0;
}

static int try_lock(mutex_t *mutex)
{
    if (*(int *)mutex && (mutex->__kind & KINDS) != RECURSIVE)
        return EBUSY;
    ++*(unsigned *)mutex;
    return 0;
}

static int lock(mutex_t *mutex, const struct timespec *deadline)
{
    if (!try_lock(mutex))
        return 0;
    return (mutex->__kind & KINDS) == ERRORCHECK ? EDEADLK : wait_until(CLOCK_REALTIME, deadline);
}

static int unlock(mutex_t *mutex)
{
    if (*(int *)mutex)
        return --*(unsigned *)mutex, 0;
    return (mutex->__kind & KINDS) == RECURSIVE || (mutex->__kind & KINDS) == ERRORCHECK ? EPERM : 0;
}

int pthread_mutexattr_init(int *kind) { return *kind = 0; }
int pthread_mutexattr_destroy(int *kind) { return 0; }
int pthread_mutexattr_settype(int *kind, int given) { return given + 0u > KINDS ? EINVAL : (*kind = given, 0); }
int pthread_mutexattr_gettype(const int *kind, int *found) { return *found = *kind, 0; }
int pthread_mutexattr_setpshared(int *kind, int shared) { return shared + 0u > 1 ? EINVAL : 0; }
int pthread_mutex_init(mutex_t *mutex, const int *kind) { return prepare(mutex, kind ? *kind : 0); }
int pthread_mutex_destroy(mutex_t *mutex) { return *(int *)mutex ? EBUSY : 0; }
int pthread_mutex_lock(mutex_t *mutex) { return lock(mutex, 0); }
int pthread_mutex_timedlock(mutex_t *mutex, const struct timespec *deadline) { return lock(mutex, deadline); }
int pthread_mutex_trylock(mutex_t *mutex) { return try_lock(mutex); }
int pthread_mutex_unlock(mutex_t *mutex) { return unlock(mutex); }

int mtx_init(mutex_t *mutex, int kind) { return prepare(mutex, kind & mtx_recursive ? RECURSIVE : 0); }
void mtx_destroy(mutex_t *mutex) {}
int mtx_lock(mutex_t *mutex) { return lock(mutex, 0); }
int mtx_trylock(mutex_t *mutex) { return try_lock(mutex) ? thrd_busy : thrd_success; }
int mtx_unlock(mutex_t *mutex) { return unlock(mutex) ? thrd_error : thrd_success; }

// ---- Other locks ----

int pthread_spin_init(int *is_held, int shared) { return *is_held = 0; }
int pthread_spin_destroy(int *is_held) { return 0; }
int pthread_spin_lock(int *is_held) { return *is_held ? wait_until(0, 0) : (*is_held = 1, 0); }
int pthread_spin_trylock(int *is_held) { return *is_held ? EBUSY : (*is_held = 1, 0); }
int pthread_spin_unlock(int *is_held) { return *is_held = 0; }

// The first word counts the readers, or is -1 for a writer.
int pthread_rwlock_init(int *readers, const void *attributes) { return *readers = 0; }
int pthread_rwlock_destroy(int *readers) { return 0; }
int pthread_rwlock_rdlock(int *readers) { return *readers < 0 ? EDEADLK : (++*readers, 0); }
int pthread_rwlock_tryrdlock(int *readers) { return *readers < 0 ? EBUSY : (++*readers, 0); }
int pthread_rwlock_wrlock(int *readers) { return *readers < 0 ? EDEADLK : *readers ? wait_until(0, 0) : (--*readers, 0); }
int pthread_rwlock_trywrlock(int *readers) { return *readers ? EBUSY : (--*readers, 0); }

int pthread_rwlock_unlock(int *readers)
{
    if (!*readers)
        __qprover_give_up("unlocking a lock that is free");
    *readers = *readers < 0 ? 0 : *readers - 1;
    return 0;
}

int sem_init(int *value, int shared, unsigned first) { return first > INT_MAX ? fail(EINVAL) : (*value = first, 0); }
int sem_destroy(int *value) { return 0; }
int sem_post(int *value) { return *value == INT_MAX ? fail(EOVERFLOW) : (++*value, 0); }
int sem_wait(int *value) { return *value > 0 ? --*value, 0 : wait_until(0, 0); }
int sem_trywait(int *value) { return *value > 0 ? --*value, 0 : fail(EAGAIN); }
int sem_getvalue(int *value, int *found) { return *found = *value, 0; }

int sem_timedwait(int *value, const struct timespec *deadline)
{
    return *value > 0 ? --*value, 0 : fail(wait_until(CLOCK_REALTIME, deadline));
}

// ---- Conditions, whose first word is their clock ----

int pthread_condattr_init(int *clock) { return *clock = CLOCK_REALTIME; }
int pthread_condattr_destroy(int *clock) { return 0; }
int pthread_condattr_setclock(int *clock, int given) { return given + 0u > 1 ? EINVAL : (*clock = given, 0); }
int pthread_cond_init(int *clock, const int *given) { return *clock = given ? *given : CLOCK_REALTIME, 0; }
int pthread_cond_destroy(int *clock) { return 0; }
int pthread_cond_signal(int *clock) { return __qprover_writable(clock, sizeof *clock), 0; }
int pthread_cond_broadcast(int *clock) { return __qprover_writable(clock, sizeof *clock), 0; }

static int wait_unlocked(int clock, mutex_t *mutex, const struct timespec *deadline)
{
    if (unlock(mutex))
        return EPERM;
    int error = wait_until(clock, deadline);
    lock(mutex, 0);
    return error;
}

int pthread_cond_wait(int *clock, mutex_t *mutex) { return wait_unlocked(*clock, mutex, 0); }
int pthread_cond_timedwait(int *clock, mutex_t *it, const struct timespec *end) { return wait_unlocked(*clock, it, end); }

// ---- The thread and its data ----

static int once(int *state, void (*routine)(void))
{
    enum { FRESH, RUNNING, DONE };
    if (*state == RUNNING)
        wait_until(0, 0);
    if (*state == FRESH) {
        *state = RUNNING;
        routine();
        *state = DONE;
    }
    return 0;
}

int pthread_once(int *state, void (*routine)(void)) { return once(state, routine); }
void call_once(int *state, void (*routine)(void)) { once(state, routine); }

static void *values[MOST_KEYS];
static unsigned keys;

// A thread is known by an address.
size_t pthread_self(void) { return (size_t)values; }
int pthread_equal(size_t a, size_t b) { return a == b; }
int pthread_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) { return 0; }
int sched_yield(void) { return 0; }

// A process that exits runs no destructors.
int pthread_key_create(unsigned *key, void (*destructor)(void *))
{
    if (keys == MOST_KEYS)
        __qprover_give_up("more than 32 calls of `pthread_key_create`");
    *key = keys++;
    return 0;
}

int pthread_key_delete(unsigned key) { return key < keys ? values[key] = 0, 0 : EINVAL; }
int pthread_setspecific(unsigned key, const void *value) { return key < keys ? values[key] = (void *)value, 0 : EINVAL; }
void *pthread_getspecific(unsigned key) { return key < keys ? values[key] : 0; }
