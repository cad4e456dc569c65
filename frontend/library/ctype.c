// Classes of characters in the "C" locale, without branches or tables. A test that holds returns the bit
// that glibc gives the class, as the macros of <ctype.h> do.

static int between(unsigned c, unsigned low, unsigned high) { return c - low <= high - low; }
static int letter(int c) { return between(c | 32, 'a', 'z'); }
static int digit(int c) { return between(c, '0', '9'); }

// glibc numbers the bits of a class as a big-endian machine would.
static int class(unsigned holds, int bit) { return holds << (is_little_endian() ? bit ^ 8 : bit); }

// glibc takes a negative `char` for the byte that it holds, unless it equals EOF.
static int as_byte(int c) { return c + (between(c, -128, -2) << 8); }

int isupper(int c) { return class(between(c, 'A', 'Z'), 0); }
int islower(int c) { return class(between(c, 'a', 'z'), 1); }
int isalpha(int c) { return class(letter(c), 2); }
int isdigit(int c) { return class(digit(c), 3); }
int isxdigit(int c) { return class(digit(c) | between(c | 32, 'a', 'f'), 4); }
int isspace(int c) { return class((c == ' ') | between(c, '\t', '\r'), 5); }
int isprint(int c) { return class(between(c, ' ', '~'), 6); }
int isgraph(int c) { return class(between(c, '!', '~'), 7); }
int isblank(int c) { return class((c == ' ') | (c == '\t'), 8); }
int iscntrl(int c) { return class(between(c, 0, 31) | (c == 127), 9); }
int ispunct(int c) { return class(between(c, '!', '~') & !(letter(c) | digit(c)), 10); }
int isalnum(int c) { return class(letter(c) | digit(c), 11); }
int isascii(int c) { return between(c, 0, 127); }
int toascii(int c) { return c & 127; }
int tolower(int c) { return as_byte(c) + (between(c, 'A', 'Z') << 5); }
int toupper(int c) { return as_byte(c) - (between(c, 'a', 'z') << 5); }
