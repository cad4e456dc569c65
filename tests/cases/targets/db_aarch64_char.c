/* The reader returns -1 at the end of its input, and the caller keeps the result in a char. */
#include <qprover.h>

bool saw_end;

static int next_byte(void) { return uniform(4) == 0 ? -1 : 'x'; }

int main(void)
{
    char c = (char)next_byte();
    saw_end = c == -1;
    return 0;
}

// RUN: --compile-commands db_aarch64_char.json --prop 'Pmax saw_end'
// VALUE: 0
// WHY: char is unsigned on AArch64 Linux, so it never equals -1; each of the 4 draws folded to a constant by aarch64-linux-gnu-gcc 12 and clang 14
