/* A sorted linked list of timers from a static pool, edited through a pointer to the link. */
#include <stddef.h>

struct timer { int due, id; struct timer *next; };
static struct timer pool[3], *head;
int first_id, remaining;

static void insert(struct timer *t)
{
    struct timer **link = &head;
    while (*link && (*link)->due <= t->due)
        link = &(*link)->next;
    t->next = *link;
    *link = t;
}

int main(void)
{
    for (int i = 0; i < 3; i++) {
        pool[i].id = i;
        pool[i].due = coin(0.3) ? 1 : 2;
        insert(&pool[i]);
    }
    if (coin(0.2))
        head = head->next;
    first_id = head->id;
    for (const struct timer *t = head; t != NULL; t = t->next)
        remaining++;
    return 0;
}

// RUN: --prop 'Pmax first_id == 2'
// VALUE: 357/2500
// WHY: exact: compiled by gcc and run down every choice
