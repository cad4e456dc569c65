// Dates and times as text, in the "C" locale.
//
// Beyond a test of its range, a field of fixed width takes no branch and no look-up that depends on the time.

struct tm *localtime(const time_t *);
struct tm *localtime_r(const time_t *, struct tm *);
long long __qprover_seconds_of(const struct tm *);

// The last members of glibc's `struct tm`, whose names depend on the macros of the program.
struct zoned {
    int fields[9];
    long offset;
    const char *zone;
};

// `length` counts all of the text, and the first `size` bytes of that are stored.
struct sink {
    char *buffer;
    size_t size, length;
};

static const char day_names[7][10] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
static const char month_names[12][10] = {"January", "February", "March",     "April",   "May",      "June",
                                         "July",    "August",   "September", "October", "November", "December"};

static void put(struct sink *out, char c)
{
    if (out->length < out->size)
        out->buffer[out->length] = c;
    out->length++;
}

static void put_text(struct sink *out, const char *text)
{
    while (*text)
        put(out, *text++);
}

static void put_name(struct sink *out, const char (*names)[10], unsigned count, unsigned index, int is_short)
{
    if (index >= count)
        __qprover_give_up("a field of `strftime` that is out of range");
    if (!is_short)
        return put_text(out, names[index]);
    for (int at = 0; at < 3; at++) {
        char letter = 0;
        for (unsigned each = 0; each < count; each++)
            letter |= names[each][at] & -(each == index);
        put(out, letter);
    }
}

// With `width` characters, or with as few as it needs if `padding` is 0.
static void put_number(struct sink *out, unsigned long long value, int width, char padding)
{
    unsigned long long unit = 1;
    while (--width)
        unit *= 10;
    if (value >= unit * 10)
        __qprover_give_up("a field of `strftime` that is out of range");
    for (; unit; unit /= 10) {
        char digit = '0' + value / unit % 10;
        int is_padding = (value < unit) & (unit > 1);
        if (padding || !is_padding)
            put(out, is_padding ? padding : digit);
    }
}

// The Thursday of the date's week, as a day of the year that it falls in. Returns that year.
static long long find_thursday(const struct tm *time, long *day)
{
    long long year = time->tm_year + 1900ll;
    *day = time->tm_yday + 3l - (time->tm_wday + 6l) % 7;
    long long measured = year - (*day < 0);
    int days = 365 + (measured % 4 == 0 && (measured % 100 != 0 || measured % 400 == 0));
    year += (*day >= days) - (*day < 0);
    *day += *day < 0 ? days : *day >= days ? -days : 0;
    return year;
}

static const struct zoned *zone_of(const struct tm *time)
{
    if (sizeof(struct tm) < sizeof(struct zoned))
        __qprover_give_up("the time zone in `strftime`");
    return (const struct zoned *)time;
}

// `flag` is the one that changes the padding, or 0.
static void put_field(struct sink *out, char letter, char flag, const struct tm *time)
{
    long long value, year = time->tm_year + 1900ll;
    long thursday;
    int width = 2;
    char padding = '0';
    switch (letter) {
    case 'a': case 'A': return put_name(out, day_names, 7, time->tm_wday, letter == 'a');
    case 'b': case 'h': case 'B': return put_name(out, month_names, 12, time->tm_mon, letter != 'B');
    case 'p': return put(out, time->tm_hour > 11 ? 'P' : 'A'), put(out, 'M');
    case 'P': return put(out, time->tm_hour > 11 ? 'p' : 'a'), put(out, 'm');
    case 'n': return put(out, '\n');
    case 't': return put(out, '\t');
    case '%': return put(out, '%');
    case 'e': padding = ' ';
    case 'd': value = time->tm_mday; break;
    case 'k': padding = ' ';
    case 'H': value = time->tm_hour; break;
    case 'l': padding = ' ';
    case 'I': value = time->tm_hour > 12 ? time->tm_hour - 12ll : time->tm_hour ? time->tm_hour : 12; break;
    case 'M': value = time->tm_min; break;
    case 'S': value = time->tm_sec; break;
    case 'm': value = time->tm_mon + 1ll; break;
    case 'j': value = time->tm_yday + 1ll, width = 3; break;
    case 'w': value = time->tm_wday, width = 1; break;
    case 'u': value = (time->tm_wday + 6ll) % 7 + 1, width = 1; break;
    case 'U': value = (time->tm_yday + 7ll - time->tm_wday) / 7; break;
    case 'W': value = (time->tm_yday + 7ll - (time->tm_wday + 6ll) % 7) / 7; break;
    case 'V': find_thursday(time, &thursday), value = thursday / 7 + 1; break;
    case 'G': year = find_thursday(time, &thursday);
    case 'Y':
        if (year < 1000)
            padding = 0;
        value = year, width = 4;
        break;
    case 'g': year = find_thursday(time, &thursday);
    case 'y': value = (year % 100 + 100) % 100; break;
    case 'C': value = year < 1000 ? -1 : year / 100; break;
    case 's':
        if (__qprover_variable("TZ") || time->tm_isdst > 0)
            __qprover_give_up("the time zone in `strftime`");
        value = __qprover_seconds_of(time), width = 18, padding = flag = 0;
        break;
    case 'z':
        if (time->tm_isdst < 0)
            return;
        value = zone_of(time)->offset / 60;
        put(out, value < 0 ? '-' : '+');
        value = value < 0 ? -value : value;
        value = value / 60 * 100 + value % 60, width = 4;
        break;
    case 'Z':
        if (!zone_of(time)->zone)
            __qprover_give_up("the time zone in `strftime`");
        return put_text(out, zone_of(time)->zone);
    default: __qprover_give_up("this conversion of `strftime`");
    }
    put_number(out, value, width, flag == '-' ? 0 : flag == '_' ? ' ' : flag ? '0' : padding);
}

// What a conversion stands for, if it has several fields. A letter is a conversion, and the rest is text.
static const char *expansion(char letter)
{
    switch (letter) {
    case 'c': return "a b e H:M:S Y";
    case 'D': case 'x': return "m/d/y";
    case 'F': return "Y-m-d";
    case 'r': return "I:M:S p";
    case 'R': return "H:M";
    case 'T': case 'X': return "H:M:S";
    }
    return "";
}

static size_t write_time(char *buffer, size_t size, const char *format, const struct tm *time)
{
    struct sink out = {buffer, size, 0};
    for (; *format; format++) {
        if (*format != '%') {
            put(&out, *format);
            continue;
        }
        char flag = format[1] == '-' || format[1] == '_' || format[1] == '0' ? *++format : 0;
        const char *parts = expansion(*++format);
        if (!*parts)
            put_field(&out, *format, flag, time);
        for (; *parts; parts++)
            *parts > '@' ? put_field(&out, *parts, 0, time) : put(&out, *parts);
    }
    put(&out, 0);
    return out.length > size ? 0 : out.length - 1;
}

size_t strftime(char *buffer, size_t size, const char *format, const struct tm *time)
{
    return write_time(buffer, size, format, time);
}

// The buffer has 26 bytes, which a year of more than four digits does not fit.
static char *write_line(const struct tm *time, char *buffer)
{
    if (!time || !write_time(buffer, 26, "%c\n", time))
        __qprover_give_up("the text of a time that is out of range");
    return buffer;
}

static char line[26];

char *asctime(const struct tm *time) { return write_line(time, line); }
char *asctime_r(const struct tm *time, char *buffer) { return write_line(time, buffer); }
char *ctime(const time_t *time) { return write_line(localtime(time), line); }

char *ctime_r(const time_t *time, char *buffer)
{
    struct tm fields;
    return write_line(localtime_r(time, &fields), buffer);
}
