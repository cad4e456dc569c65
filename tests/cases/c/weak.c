// A weak definition gives way to a strong one, and a weak symbol with no definition may be null.
int level = 1;
#pragma weak level
extern int count __attribute__((weak));
int count = 1;
#pragma weak hook
int hook(void) { return 1; }

#pragma weak absent
void absent(void);
void target(void);
static void reference(void) __attribute__((weakref("target")));
int sum;
bool first_is_null, second_is_null;

int main(void)
{
    sum = level + count + hook();
    first_is_null = !absent;
    second_is_null = !reference;
    return 0;
}

// RUN: --prop 'Emax sum'
// VALUE: 3
//
// RUN: weak/strong.c --prop 'Emax sum'
// VALUE: 6
//
// RUN: --prop 'Pmax first_is_null'
// ENCLOSES: 1
//
// RUN: --prop 'Pmax second_is_null'
// ENCLOSES: 1
