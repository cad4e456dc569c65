// Classes of characters in the "C" locale, without branches or tables. A test that holds returns the bit
// that glibc gives the class, as the macros of <ctype.h> do.

static int between(unsigned c, unsigned low, unsigned high) { return c - low <= high - low; }
static int letter(int c) { return between(c | 32, 'a', 'z'); }
static int digit(int c) { return between(c, '0', '9'); }

// glibc takes a negative `char` for the byte that it holds, unless it equals EOF.
static int as_byte(int c) { return c + (between(c, -128, -2) << 8); }

int isupper(int c) { return between(c, 'A', 'Z') << 8; }
int islower(int c) { return between(c, 'a', 'z') << 9; }
int isalpha(int c) { return letter(c) << 10; }
int isdigit(int c) { return digit(c) << 11; }
int isxdigit(int c) { return (digit(c) | between(c | 32, 'a', 'f')) << 12; }
int isspace(int c) { return ((c == ' ') | between(c, '\t', '\r')) << 13; }
int isprint(int c) { return between(c, ' ', '~') << 14; }
int isgraph(int c) { return between(c, '!', '~') << 15; }
int isblank(int c) { return (c == ' ') | (c == '\t'); }
int iscntrl(int c) { return (between(c, 0, 31) | (c == 127)) << 1; }
int ispunct(int c) { return (between(c, '!', '~') & !(letter(c) | digit(c))) << 2; }
int isalnum(int c) { return (letter(c) | digit(c)) << 3; }
int isascii(int c) { return between(c, 0, 127); }
int toascii(int c) { return c & 127; }
int tolower(int c) { return as_byte(c) + (between(c, 'A', 'Z') << 5); }
int toupper(int c) { return as_byte(c) - (between(c, 'a', 'z') << 5); }
