/* A line of up to 127 bytes that the adversary picks is taken apart with the C library. Does each scan stay in its buffer? */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef SPARE
#define SPARE 1
#endif

int main(void)
{
    char line[128];
#if STYLE == 1
    ssize_t size = read(0, line, sizeof line - SPARE);
    if (size <= 0)
        return 1;
    if (size < sizeof line)
        line[size] = 0;
    char *end = strstr(line, "\r\n");
    if (!end)
        return 1;
    *end = 0;
    char *path = strchr(line, ' ');
    if (!path)
        return 1;
    *path++ = 0;
    return strcmp(line, "GET") || strlen(path) > 60;
#elif STYLE == 2
    if (!fgets(line, sizeof line, stdin))
        return 1;
    char *rest;
    long code = strtol(line, &rest, 10);
    return code == 250 && *rest == '-';
#elif STYLE == 3
    char verb[7 + SPARE];
    int port;
    return !fgets(line, sizeof line, stdin) || sscanf(line, "%7s %3d", verb, &port) != 2;
#elif STYLE == 5
    char user[32], reply[200];
    ssize_t size = read(0, line, sizeof line);
    if (size < 2 || line[size - 1])
        return 1;
    char *value = strchr(line, '=');
    if (!value || strlen(++value) > sizeof user - SPARE)
        return 1;
    strcpy(user, value);
    return snprintf(reply, sizeof reply, "331 %s\r\n", value) > 100;
#else
    memset(line, 0, sizeof line);
    if (read(0, line, sizeof line - 1) <= 0)
        return 1;
    int fields = 0;
    for (char *at = line; *at; at++)
        if (*at == '\\' && (!SPARE || at[1]))
            at++;
        else
            fields += *at == ',';
    return fields > 3;
#endif
}

// RUN: -D STYLE=1 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=1 -D SPARE=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1
// WHY: a line of 128 bytes has no zero

// RUN: -D STYLE=2 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=3 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=3 -D SPARE=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1
// WHY: a verb of seven letters leaves no room for its zero

// RUN: -D STYLE=4 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=4 -D SPARE=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1
// WHY: a backslash in the last of 127 bytes skips the zero

// RUN: -D STYLE=5 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 0

// RUN: -D STYLE=5 -D SPARE=0 --prop 'Pmax=? [ F "ub" ]'
// ENGINE: game
// VALUE: 1
// WHY: a name of 32 bytes leaves no room for its zero
