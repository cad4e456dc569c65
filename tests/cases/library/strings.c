/* Copying, comparing, searching and cutting strings. */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    char text[16] = "ab", padded[4] = "xxxx", *rest;
    assert(strcat(text, ",,c") == text && strncat(text, "d;efgh", 3) == text && strlen(text) == 8);
    assert(strcmp(text, "ab,,cd;e") == 0 && strcmp("\xe9", "e") > 0 && strncmp(text, "abX", 2) == 0);
    assert(strcasecmp("Octet", "OCTET") == 0 && strncasecmp("[", "{", 1) < 0 && memcmp("ab", "ac", 2) < 0);
    assert(strchr(text, ',') == text + 2 && strrchr(text, ',') == text + 3 && !strchr(text, 'z'));
    assert(strstr(text, "cd") == text + 4 && strpbrk(text, ";d") == text + 5 && memchr(text, 0, 16) == text + 8);
    assert(strspn(text, "ba") == 2 && strcspn(text, ";") == 6 && strnlen(padded, 4) == 4);
    assert(stpncpy(padded, "a", 3) == padded + 1 && memcmp(padded, "a\0\0x", 4) == 0);

    char *copy = strdup(text);
    assert(!strcmp(strtok(text, ",;"), "ab") && !strcmp(strtok(NULL, ",;"), "cd"));
    rest = copy;
    assert(!strcmp(strsep(&rest, ","), "ab") && !*strsep(&rest, ",") && !strcmp(rest, "cd;e"));
    free(copy);
    assert(!strcmp(strerror(ETIMEDOUT), "Connection timed out"));
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE
