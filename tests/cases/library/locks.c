/* Locks in a program with one thread. */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <qprover.h>
#include <semaphore.h>
#include <threads.h>

static pthread_mutex_t plain = PTHREAD_MUTEX_INITIALIZER, nested = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, checked;
static int runs;

static void run(void) { runs++; }

void forgets_to_unlock(void)
{
    pthread_mutex_lock(&plain);
    if (!coin(0.25))
        pthread_mutex_unlock(&plain);
    pthread_mutex_lock(&plain);
}

int main(void)
{
    assert(!pthread_mutex_lock(&plain) && pthread_mutex_trylock(&plain) == EBUSY && pthread_mutex_destroy(&plain) == EBUSY);
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    assert(pthread_cond_timedwait(&condition, &plain, &(struct timespec){1}) == ETIMEDOUT);
    assert(!pthread_cond_signal(&condition) && !pthread_mutex_unlock(&plain));
    assert(!pthread_mutex_lock(&nested) && !pthread_mutex_lock(&nested) && !pthread_mutex_unlock(&nested));
    assert(!pthread_mutex_unlock(&nested) && pthread_mutex_unlock(&nested) == EPERM);

    pthread_mutexattr_t kind;
    assert(!pthread_mutexattr_init(&kind) && !pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_ERRORCHECK));
    assert(!pthread_mutex_init(&checked, &kind) && !pthread_mutex_lock(&checked) && pthread_mutex_lock(&checked) == EDEADLK);

    pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;
    assert(!pthread_rwlock_rdlock(&shared) && pthread_rwlock_trywrlock(&shared) == EBUSY && !pthread_rwlock_unlock(&shared));
    assert(!pthread_rwlock_wrlock(&shared) && pthread_rwlock_rdlock(&shared) == EDEADLK);

    sem_t tokens;
    assert(!sem_init(&tokens, 0, 1) && !sem_wait(&tokens) && sem_trywait(&tokens) == -1 && errno == EAGAIN);

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static once_flag flag = ONCE_FLAG_INIT;
    assert(!pthread_once(&once, run) && !pthread_once(&once, run));
    call_once(&flag, run);
    assert(runs == 2);

    mtx_t lock;
    assert(mtx_init(&lock, mtx_plain) == thrd_success && mtx_lock(&lock) == thrd_success && mtx_trylock(&lock) == thrd_busy);

    pthread_key_t key;
    assert(!pthread_key_create(&key, 0) && !pthread_setspecific(key, &runs) && pthread_getspecific(key) == &runs);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE
//
// RUN: --entry forgets_to_unlock --prop 'Pmax=? [ F "end" ]'
// VALUE: 3/4
