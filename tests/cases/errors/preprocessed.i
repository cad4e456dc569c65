/* Already preprocessed: it has line markers, and the files that they name do not exist. */
# 0 "sender.c"
# 0 "<built-in>"
# 0 "<command-line>"
# 1 "sender.c"
# 1 "types.h" 1 3 4
__extension__ typedef unsigned long long int counter_t;
extern int puts (const char *__restrict __s) __attribute__ ((__nonnull__ (1)));
# 2 "sender.c" 2
#pragma GCC diagnostic ignored "-Wunused"
int delivered;
counter_t attempts;
# 14 "sender.c"
int main(void)
{
    while (!delivered && attempts <
# 16 "sender.c" 3 4
                                   2
# 16 "sender.c"
                                    ) {
        attempts++;
        delivered = coin(0.3);
    }
    return 0;
}

// RUN: --prop 'Pmax delivered'
// VALUE: 51/100
// WHY: two tries at 0.3: 1 - 0.7^2
