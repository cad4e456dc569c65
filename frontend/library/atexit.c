// The functions that run at `exit`.

void __qprover_give_up(const char *);

// As many as the standard promises.
enum { MOST_HANDLERS = 32 };

static void (*handlers[MOST_HANDLERS])(void);
static int count;

int atexit(void (*handler)(void))
{
    if (count == MOST_HANDLERS)
        __qprover_give_up("`atexit` with more than 32 handlers");
    handlers[count++] = handler;
    return 0;
}

// A handler may register another, which then runs next.
void __qprover_run_exit_handlers(void)
{
    while (count)
        handlers[--count]();
}
