// The functions that run at `exit` and at `quick_exit`.

void exit(int);
void _Exit(int);

// As many as the standard promises.
enum { MOST_HANDLERS = 32 };

// Each is given the status and its argument, which those of `atexit` ignore.
static void (*handlers[MOST_HANDLERS])(int, void *), (*quick_handlers[MOST_HANDLERS])(void);
static void *arguments[MOST_HANDLERS];
static int count, quick_count;

static int add(void (*handler)(int, void *), void *argument)
{
    if (count == MOST_HANDLERS)
        __qprover_give_up("`atexit` with more than 32 handlers");
    arguments[count] = argument;
    handlers[count++] = handler;
    return 0;
}

int atexit(void (*handler)(void)) { return add((void (*)(int, void *))handler, 0); }
int on_exit(void (*handler)(int, void *), void *argument) { return add(handler, argument); }

// A handler may register another, which then runs next.
void __qprover_run_exit_handlers(int status)
{
    while (count) {
        count--;
        handlers[count](status, arguments[count]);
    }
}

int at_quick_exit(void (*handler)(void))
{
    if (quick_count == MOST_HANDLERS)
        __qprover_give_up("`at_quick_exit` with more than 32 handlers");
    quick_handlers[quick_count++] = handler;
    return 0;
}

void quick_exit(int status)
{
    while (quick_count)
        quick_handlers[--quick_count]();
    _Exit(status);
}

// The process ends with its last thread.
void pthread_exit(void *result) { exit(0); }
void thrd_exit(int result) { exit(0); }
