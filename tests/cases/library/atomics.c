/* In a sequential program, an atomic operation is the plain one. */
#include <assert.h>
#include <stdatomic.h>

atomic_int n;
atomic_flag flag = ATOMIC_FLAG_INIT;

int main(void)
{
    int expected = 3;
    atomic_store(&n, 3);
    assert(atomic_fetch_add(&n, 1) == 3);
    assert(!atomic_compare_exchange_strong(&n, &expected, 9) && expected == 4);
    assert(atomic_compare_exchange_weak(&n, &expected, 5) && expected == 4);
    assert(atomic_exchange(&n, 1) == 5 && atomic_load(&n) == 1);

    assert(!atomic_flag_test_and_set(&flag) && atomic_flag_test_and_set(&flag));
    atomic_flag_clear(&flag);
    assert(!atomic_flag_test_and_set(&flag));

    unsigned char lock = 255;
    assert(__sync_bool_compare_and_swap(&lock, -1, 2));
    assert(__sync_val_compare_and_swap(&lock, 1, 3) == 2 && lock == 2);
    __sync_lock_release(&lock);
    return lock;
}

// NATIVE
// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1
