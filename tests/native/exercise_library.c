/* Prints what the C library does with seeded random arguments, one call a line. It is linked once with the
 * system's library and once with qprover's models in its place. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <qprover.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PICK(...) (((__typeof__(FIRST(__VA_ARGS__) + 0)[]){__VA_ARGS__})[uniform(COUNT(__VA_ARGS__))])
#define FIRST(first, ...) first
#define COUNT(...) (sizeof((__typeof__(FIRST(__VA_ARGS__) + 0)[]){__VA_ARGS__}) / sizeof(FIRST(__VA_ARGS__) + 0))
#define SHOW(value) printf("%s(%s, %s) = %ld\n", #value, a, b, (long)(value))
#define SIGN(value) SHOW(sign(value))
#define PLACE(pointer) SHOW(offset(pointer, a))
#define WRITE(call) (memcpy(out, before, sizeof out), SHOW(call), dump(out, sizeof out))

static char a[32], b[32];

static int sign(int x) { return (x > 0) - (x < 0); }
static long offset(const void *pointer, const void *base) { return pointer ? (char *)pointer - (char *)base : -1; }
static int by_high_digit(const void *x, const void *y) { return *(const short *)x / 10 - *(const short *)y / 10; }
static long any_number(void) { return coin(0.1) ? PICK(0L, LONG_MIN, INT_MIN, -1L) : nondet_long() >> uniform(64); }

static void dump(const void *bytes, size_t size)
{
    while (size--)
        printf("%02x", *(const unsigned char *)bytes++);
    puts("");
}

static void fill(char *text, const char *alphabet, int longest)
{
    memset(text, 0, sizeof a);
    for (int n = uniform(longest + 1); n > 0; n--)
        *text++ = alphabet[uniform(strlen(alphabet))];
}

static void strings(void)
{
    char before[24] = "xy\0...................", out[sizeof before], *rest;
    int c = PICK('a', 'b', 0, 0xe9, 'a' + 256), n = uniform(8);
    fill(a, "aabA{[,\xe9", 7);
    fill(b, "aabA{[,\xe9", 3);

    SHOW(strlen(a)), SHOW(strnlen(a, n)), SHOW(strspn(a, b)), SHOW(strcspn(a, b));
    SIGN(strcmp(a, b)), SIGN(strncmp(a, b, n)), SIGN(memcmp(a, b, n)), SIGN(strcoll(a, b));
    SIGN(strcasecmp(a, b)), SIGN(strncasecmp(a, b, n));
    PLACE(strchr(a, c)), PLACE(strrchr(a, c)), PLACE(strchrnul(a, c)), PLACE(strpbrk(a, b));
    PLACE(memchr(a, c, n)), PLACE(memrchr(a, c, n)), PLACE(rawmemchr(a, 0));
    PLACE(strstr(a, b)), PLACE(strcasestr(a, b)), PLACE(memmem(a, n, b, strlen(b)));
    WRITE(strcpy(out, a) - out), WRITE(stpcpy(out, a) - out), WRITE(strcat(out, a) - out);
    WRITE(strncpy(out, a, n) - out), WRITE(stpncpy(out, a, n) - out), WRITE(strncat(out, a, n) - out);
    WRITE(strxfrm(out, a, 8));
    puts(strdup(a)), puts(strndup(a, n));

    for (char *token = strtok(strcpy(out, a), b); token; token = strtok(NULL, b))
        printf("strtok %s\n", token);
    for (rest = strcpy(out, a); rest;)
        printf("strsep %s\n", strsep(&rest, b));
}

static void numbers(void)
{
    int base = PICK(0, 0, 2, 8, 10, 16, 36, 37), sorted = uniform(7);
    long x = any_number();
    short array[6], key = uniform(40);
    char *end = a;
    fill(b, PICK("0123456789", "017", "09afFz", "1 x"), 22);
    sprintf(a, "%s%s", PICK("", "", " \t", "-", "+", "0x", "-0X", "0", "- "), b);
    if (coin(0.1))
        strcpy(a, PICK("9223372036854775807", "9223372036854775808", "-9223372036854775808", "-9223372036854775809",
                       "18446744073709551615", "18446744073709551616", "-18446744073709551615"));

    errno = 0, SHOW(strtol(a, &end, base)), SHOW(errno), PLACE(end);
    errno = 0, SHOW(strtoul(a, &end, base)), SHOW(errno), PLACE(end);
    SHOW(atoi(a)), SHOW(atol(a)), SHOW(ffs(x)), SHOW(ffsl(x)), SHOW(abs((short)x)), SHOW(labs(x / 2));
    SHOW(htons(x)), SHOW(ntohs(x)), SHOW(htonl(x)), SHOW(ntohl(x)), SHOW(div(x, 7).quot), SHOW(ldiv(x, 7).rem);

    /* A decimal of at most 15 digits is read exactly. */
    fill(b, "00123456789.", 14);
    sprintf(a, "%s%d%s%s", PICK("", "-", "+"), uniform(10), b, PICK("", "s", " 1"));
    dump(&(double){strtod(a, &end)}, sizeof(double)), PLACE(end);

    for (int i = 0; i < 6; i++)
        array[i] = uniform(4) * 10;
    qsort(array, sorted, sizeof *array, by_high_digit);
    dump(array, sizeof array);
    SHOW(bsearch(&key, array, sorted, sizeof *array, by_high_digit) != NULL);
}

static void formats(void)
{
    char before[64] = "", out[sizeof before], kind = PICK('d', 'i', 'u', 'o', 'x', 'X', 's', 'c');
    int size = PICK(0, 1, 5, 64, 64, 64), width = uniform(30) - 10, precision = uniform(12) - 3;
    long value = kind == 's' ? (long)PICK("", "text", "a longer text") : any_number();
    const char *length = kind == 's' || kind == 'c' ? "" : PICK("", "", "h", "hh", "l", "ll", "z");
    fill(b, kind == 's' || kind == 'c' ? "-" : "-+ #0", 3);

    sprintf(a, "<%%%s%s%s%s%c>%%%%", b, PICK("", "", "3", "12"), PICK("", "", ".", ".0", ".5"), length, kind);
    WRITE(snprintf(out, size, a, value));
    sprintf(a, "%%%s*.*%s%c", b, length, kind);
    WRITE(snprintf(out, size, a, width, precision, value));
}

int main(void)
{
    int (*const functions[])(int) = {isalnum, isalpha, isblank, iscntrl, isdigit,  isgraph, islower,
                                     isprint, ispunct, isspace, isupper, isxdigit, tolower, toupper};
    for (int c = -128; c < 256; c++) {
        for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
            printf("%d ", functions[i](c));
        printf("%d %d %d for %d\n", (*__ctype_b_loc())[c], _tolower(c), _toupper(c), c);
    }
    for (int number = 0; number < 134; number++)
        puts(strerror(number));
    for (int turn = 0; turn < 3000; turn++)
        strings(), numbers(), formats();
    return 0;
}
