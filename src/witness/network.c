/* ==== The network, and the replay ==== */

#undef _FORTIFY_SOURCE
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stddef.h>
#include <ucontext.h>

struct qprover_draw {
    const char *name;
    unsigned long long value;
};

/* The bytes that follow are zeros. */
struct qprover_file {
    const char *bytes;
    size_t size;
};

struct qprover_node {
    const char *library, *entry;
    char **arguments, **environment;
    void *handle;
    ucontext_t context;
    /* What the C library has once for the whole process. */
    struct sigaction actions[32];
    sigset_t blocked;
    int error, option_index;
};

static void *qprover_symbol(int node, const char *name);
static unsigned char *qprover_next_file(size_t size);

#define qprover__on(node, name) ((__typeof__(&qprover__in(node, name)))qprover_symbol(node, "qprover__" #name))
#define qprover__picked_bytes(size) qprover_next_file(size)

/* The model comes here. */

enum { qprover_stack_size = 8 << 20 };

static const struct qprover_draw *qprover_next_draw = qprover_draws;
/* The node whose coroutine runs, and the one whose state the C library has. */
static int qprover_running, qprover_entered;

static _Noreturn void qprover_finish(const char *departure, const char *detail)
{
    fflush(stdout);
    if (departure)
        fprintf(stderr, "qprover: the run departs from the witness: %s%s\n  it is for %s\n", departure, detail, qprover_about);
    else
        fputs("qprover: the run has followed the witness to its end\n", stderr);
    _exit(departure ? 125 : 0);
}

void qprover_show(const void *data, unsigned long size) { fwrite(data, 1, size, stdout); }

/* The target may be reached before the system ends, so a draw beyond the last ends the replay. */
unsigned long long qprover_replay(const char *name, double argument, const char *file, int line)
{
    if (!qprover_next_draw->name)
        qprover_finish(NULL, NULL);
    if (strcmp(name, qprover_next_draw->name))
        qprover_finish("it calls ", name);
    return qprover_next_draw++->value;
}

static unsigned char *qprover_next_file(size_t size)
{
    static const struct qprover_file *next = qprover_files;
    unsigned char *bytes = memcpy(calloc(1, size + 1), next->bytes, next->size);
    return next++, bytes;
}

void __qprover_observe(void) {}
void __qprover_end(void)
{
    qprover_finish(qprover_next_draw->name ? "it ends before a call of " : NULL, qprover_next_draw->name);
}
void __qprover_deadlock(void) { puts("qprover: no node can run, and nothing is due"), __qprover_end(); }

/* Gives the C library the state that it has for the node. */
static void qprover_enter(int number)
{
    struct qprover_node *old = &qprover_nodes[qprover_entered], *node = &qprover_nodes[number];
    sigset_t pending;
    if (number == qprover_entered)
        return;
    sigpending(&pending);
    if (!sigisemptyset(&pending))
        qprover_finish("a signal is pending while another node runs", "");
    old->error = errno;
    old->option_index = optind;
    old->environment = environ;
    for (int signal = 1; signal < 32; signal++)
        sigaction(signal, &node->actions[signal], &old->actions[signal]);
    sigprocmask(SIG_SETMASK, &node->blocked, &old->blocked);
    program_invocation_name = program_invocation_short_name = number ? node->arguments[0] : "qprover";
    environ = node->environment;
    optind = node->option_index;
    errno = node->error;
    qprover_entered = number;
}

/* A timer that expires asks how its signal is handled. */
static void *qprover_symbol(int node, const char *name)
{
    void *symbol = dlsym(qprover_nodes[node].handle, name);
    if (!symbol)
        qprover_finish("a node has no external function ", name);
    if (!strcmp(name, "qprover__elapse"))
        qprover_enter(node);
    return symbol;
}

static void qprover_start_node(void)
{
    const struct qprover_node *node = &qprover_nodes[qprover_running];
    int (*entry)(int, char **, char **) = qprover_symbol(qprover_running, node->entry);
    void (*leave)(int) = qprover_symbol(qprover_running, "qprover_return");
    int count = 0;
    while (node->arguments[count])
        count++;
    int status = entry(count, node->arguments, environ);
    leave(strcmp(node->entry, "main") ? status : status & 255);
}

void __qprover_resume(int number)
{
    struct qprover_node *old = &qprover_nodes[qprover_running], *node = &qprover_nodes[number];
    qprover_enter(qprover_running = number);
    sigprocmask(SIG_SETMASK, NULL, &node->context.uc_sigmask);
    swapcontext(&old->context, &node->context);
}

int main(void)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    for (int number = 1; number <= qprover__NODES; number++) {
        struct qprover_node *node = &qprover_nodes[number];
        if (!(node->handle = dlopen(node->library, RTLD_LAZY | RTLD_LOCAL)))
            qprover_finish("", dlerror());
        node->option_index = 1;
        getcontext(&node->context);
        node->context.uc_stack.ss_sp = malloc(qprover_stack_size);
        node->context.uc_stack.ss_size = qprover_stack_size;
        makecontext(&node->context, qprover_start_node, 0);
    }
    qprover__run();
}
