/* Dates and times, as numbers and as text. */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static char line[160];

static int gives(time_t when, const char *format, const char *text)
{
    return strftime(line, sizeof line, format, localtime(&when)) == strlen(text) && !strcmp(line, text);
}

/* The time is just printed, so it costs nothing that the adversary picks it. */
void stamp(void)
{
    time_t now = time(0);
    strftime(line, sizeof line, "%a %b %e %T %Y", localtime(&now));
    puts(line);
}

int main(void)
{
    setenv("TZ", "UTC", 1);
    assert(gives(1000000000, "%c|%D|%F|%r|%R|%T", "Sun Sep  9 01:46:40 2001|09/09/01|2001-09-09|01:46:40 AM|01:46|01:46:40"));
    assert(gives(951827696, "%A %B %j %U %W %V %u %w %C%y %Z %z %%", "Tuesday February 060 09 09 09 2 2 2000 UTC +0000 %"));
    assert(gives(1609502400, "%G-%V %g %-d %_m %0e %I%P %k%l", "2020-53 20 1  1 01 12pm 1212"));
    assert(gives(1735516800, "%G-%V", "2025-01") && gives(-1, "%F %T", "1969-12-31 23:59:59"));
    assert(gives(4107542400, "%F %j", "2100-03-01 060") && gives(-62135596800, "%F %a", "1-01-01 Mon"));
    assert(strftime(line, 4, "%Y", gmtime(&(time_t){0})) == 0 && !strcmp(ctime(&(time_t){0}), "Thu Jan  1 00:00:00 1970\n"));
    assert(!gmtime(&(time_t){67768036191676800}) && errno == EOVERFLOW && gmtime(&(time_t){67768036191676799}));

    struct tm date = {.tm_year = 123, .tm_mon = 13, .tm_mday = 31, .tm_hour = -1};
    assert(mktime(&date) == 1709334000 && date.tm_mon == 2 && date.tm_mday == 1 && date.tm_wday == 5 && date.tm_yday == 60);
    assert(timegm(&date) == 1709334000 && difftime(5, 7) == -2);

    setenv("TZ", "IST-5:30", 1);
    assert(gives(0, "%R %Z %z", "05:30 IST +0530") && timezone == -19800 && mktime(&date) == 1709334000 - 19800);
    return 0;
}

// RUN: --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// WHY: every assertion holds, as it does with the system's library
// NATIVE
//
// RUN: --entry stamp --prop 'Pmin=? [ F "end" ]'
// VALUE: 1
// ENGINE: game
//
// RUN: --entry stamp --env TZ=Europe/Paris --prop 'Pmin=? [ F "end" ]'
// ENCLOSES: 1
// SAYS: a time zone that is not a fixed offset
