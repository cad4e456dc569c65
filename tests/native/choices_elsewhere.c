/* A second file, which must draw from the same generator as the first, and not from a copy of it. */
#include <qprover.h>

int draw_elsewhere(void) { return uniform(1000); }
