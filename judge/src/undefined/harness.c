/* Runs each program with every outcome of its choices, and prints the tree of its runs in preorder.
 *
 * A choice forks. Each child takes one outcome, and the process itself goes on with the last. So every process
 * is one run, and its parent prints how it stopped. This file is compiled without the sanitizers.
 *
 * A line is a choice, `coin PERCENT`, `uniform N` or `ndet N`, or a run: `FATE STATUS SUM OVERFLOWED`. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A run that ends takes a few hundred turns of loops at most. The limit on CPU time is a last resort. */
enum { MOST_TURNS = 10000, MOST_SECONDS = 10 };

extern int (*const programs[])(void);
unsigned sum;
static int tree, turns;

/* What a run tells its parent. */
static struct notes {
    const char *fate;
    unsigned sum;
    int overflowed;
} *notes;

static void stop(const char *fate)
{
    notes->fate = fate;
    _exit(0);
}

static const char *fate_of(int status)
{
    switch (WIFSIGNALED(status) ? WTERMSIG(status) : 0) {
    case 0: return "end";
    case SIGABRT: case SIGILL: case SIGTRAP: return "abort";
    case SIGSEGV: case SIGBUS: case SIGFPE: return "undefined";
    case SIGXCPU: return "failed";
    default: return "killed";
    }
}

/* Returns 1 in a new run, and 0 in this one once that has stopped. */
static int branch(void)
{
    struct notes own = *notes;
    int status;
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS + 1});
        return 1;
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
        stop("failed");
    dprintf(tree, "%s %d %u %d\n", notes->fate ? notes->fate : fate_of(status), WEXITSTATUS(status), notes->sum,
            notes->overflowed);
    *notes = own;
    return 0;
}

static int choose(const char *kind, int number, int outcomes)
{
    int outcome = 0;
    if (outcomes < 1)
        stop("undefined");
    dprintf(tree, "%s %d\n", kind, number);
    while (outcome < outcomes - 1 && !branch())
        outcome++;
    return outcome;
}

_Bool coin(double p) { return choose("coin", p * 100 + 0.5, p >= 0 && p <= 1 ? 2 : 0); }
int uniform(int n) { return choose("uniform", n, n); }
int ndet(int n) { return choose("ndet", n, n); }
void reward(double r) { if (r < 0) stop("undefined"); }
void reach_error(void) { stop("error"); }
void __assert_fail(const char *text, const char *file, unsigned line, const char *function) { stop("error"); }
static void note_sum(void) { notes->sum = sum; }

/* Stands for `_exit`, which runs no handler. */
void exit_at_once(int status)
{
    note_sum();
    _exit(status);
}

/* Each turn of a loop calls this, so an endless run is found with no clock. */
int turn(void)
{
    if (++turns > MOST_TURNS)
        stop("hang");
    return 0;
}

const char *__asan_default_options(void)
{
    return "detect_leaks=0:detect_stack_use_after_return=1:detect_invalid_pointer_pairs=2:handle_segv=0:"
           "handle_sigfpe=0:allocator_may_return_null=1:symbolize=0:malloc_context_size=0:max_uar_stack_size_log=16";
}

void __asan_on_error(void) { stop("undefined"); }

/* A run goes on after a signed overflow, since that counts just for the properties that depend on it. */
void __ubsan_on_report(void)
{
    void __ubsan_get_current_report_data(const char **, const char **, const char **, unsigned *, unsigned *, char **);
    const char *kind, *message, *file;
    unsigned line, column;
    char *address;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    if (strcmp(kind, "signed-integer-overflow") != 0)
        stop("undefined");
    notes->overflowed = 1;
}

/* For qprover these have no body. Each uses one of the powers that the adversary has then. */
struct cursor { int *at; };
int outside_count;
void outside_write(const struct cursor *cursor) { *cursor->at = 7; }
void outside_fill(char *bytes) { bytes[1] = 7; }
int *outside_same(int *argument) { return argument; }
void outside_tick(void) { outside_count++; }

int main(void)
{
    tree = dup(STDOUT_FILENO);
    dup2(open("/dev/zero", O_RDONLY), STDIN_FILENO);
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    prctl(PR_SET_DUMPABLE, 0);
    clearenv();
    /* A run must not inherit a signal that the caller ignores or blocks. */
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number < 32; number++)
        signal(number, SIG_DFL);
    notes = mmap(NULL, sizeof *notes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    atexit(note_sum);
    for (int i = 0; programs[i]; i++)
        if (branch())
            exit(programs[i]());
    return 0;
}
