// A function with no body writes one member of a struct on the heap, or the rest of an array in it.
#include <stdlib.h>

struct session { int first, second; char name[4]; int last; };
struct message { int length, flags; char data[]; };
void set_int(int *);
void fill(char *);
bool kept, written;

int main(void)
{
    struct session *s = calloc(2, sizeof *s);
    struct message *m = calloc(1, sizeof *m + 8);
    int *first = &s[1].first, *length = &m->length;
    char *name = s->name, *data = m->data;
    set_int(first);
    set_int(length);
    fill(name);
    fill(data);
    kept = s[1].second == 0 && s->last == 0 && m->flags == 0;
    written = s[1].first < 0 && m->length < 0 && s->name[3] == 'x' && m->data[7] == 'y';
    return 0;
}

// RUN: --prop 'Pmin kept'
// VALUE: 1
//
// RUN: --prop 'Pmax written'
// ENGINE: game
// VALUE: 1
