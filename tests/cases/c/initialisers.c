/* Designated initialisers out of order, members left to zero, and compound literals. */
struct options { int retries; struct { int min, max; } wait; int verbose; };

static const struct options presets[4] = {
    [2] = {.wait.max = 8, .retries = 3},
    [0] = {.wait = {1, 2}, 1},
    {.retries = 1},
};
int sent, verbose;

static void run(const struct options *o)
{
    verbose = o->verbose;
    for (int i = 0; i < o->retries && !sent; i++)
        sent = coin(o->wait.max ? 0.4 : 0.1);
}

int main(void)
{
    struct options mine = {.verbose = 1, .wait.max = 4};
    if (coin(0.25))
        mine = (struct options){.retries = 2};
    run(coin(0.7) ? &presets[uniform(4)] : &mine);
    if (verbose)
        run(&(struct options){.retries = (int[]){2, 1}[coin(0.2)], .wait = {.max = 1}});
    return 0;
}

// RUN: --prop 'Pmax sent'
// VALUE: 1623/4000
// WHY: exact: compiled by gcc and run down every choice
