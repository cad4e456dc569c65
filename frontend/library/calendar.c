// Dates and times of day. The zone is UTC, unless `TZ` names one with a fixed offset.
//
// The arithmetic has no loops and few branches, so that a time which is just printed costs little.

// The last members of glibc's `struct tm`, whose names depend on the macros of the program.
struct zoned {
    int fields[9];
    long offset;
    const char *zone;
};

// The calendar repeats after an era of 400 years. Within one, years start in March, so that a leap day comes last.
enum { DAY = 86400, ERA = 146097, EPOCH = 719468 };

char *tzname[2] = {"GMT", "GMT"};
long timezone = 0;
int daylight = 0;

static long long floor_divide(long long a, long b) { return a / b - (a % b < 0); }

static long long days_before(long long year, int month)
{
    long long era = floor_divide(year - (month < 2), 400);
    unsigned long within = year - (month < 2) - era * 400, shifted = month < 2 ? month + 10 : month - 2;
    return era * ERA + (long)(within * 365 + within / 4 - within / 100 + (153 * shifted + 2) / 5) - EPOCH;
}

static struct tm *break_down(long long time, long offset, const char *zone, struct tm *fields)
{
    // The years that fit an `int`.
    if (time > 67768036191676799 - offset || time < -67768040609740800 - offset)
        return fail(EOVERFLOW), (struct tm *)0;
    // So many eras before year 0 lies every such time.
    unsigned long long eras = 6000000, seconds = time + offset + (EPOCH + eras * ERA) * DAY, days = seconds / DAY;
    uint32_t second = seconds % DAY, day = days % ERA, year = (day - day / 1460 + day / 36524 - day / 146096) / 365;
    uint32_t since_march = day - (365 * year + year / 4 - year / 100), month = (5 * since_march + 2) / 153;
    uint32_t is_leap = (year % 4 == 0) & ((year % 100 != 0) | (year == 0));
    uint32_t years = (days / ERA - eras) * 400 + year + (month >= 10) - 1900;
    // Each last remainder changes nothing, and shows the field's range without a proof about the divisions.
    fields->tm_sec = second % 60;
    fields->tm_min = second / 60 % 60;
    fields->tm_hour = second / 3600 % 24;
    fields->tm_mday = (since_march - (153 * month + 2) / 5) % 31 + 1;
    fields->tm_mon = (month + 2) % 12;
    fields->tm_year = time + 0ull < 1ull << 33 ? years % 512 : years;
    fields->tm_wday = (day + 3) % 7;
    fields->tm_yday = (month < 10 ? since_march + 59 + is_leap : since_march - 306) % 366;
    fields->tm_isdst = 0;
    if (sizeof(struct tm) >= sizeof(struct zoned)) {
        ((struct zoned *)fields)->offset = offset;
        ((struct zoned *)fields)->zone = zone;
    }
    return fields;
}

long long __qprover_seconds_of(const struct tm *fields)
{
    long long years = floor_divide(fields->tm_mon, 12);
    long long days = days_before(1900 + years + fields->tm_year, fields->tm_mon - 12 * years) + fields->tm_mday - 1;
    return days * DAY + fields->tm_hour * 3600ll + fields->tm_min * 60ll + fields->tm_sec;
}

static time_t compose(struct tm *fields, long offset, const char *zone)
{
    long long time = __qprover_seconds_of(fields) - offset;
    return time == (time_t)time && break_down(time, offset, zone, fields) ? time : fail(EOVERFLOW);
}

// Sets the zone from a `TZ` such as `CET-1`, `IST-5:30` or `UTC`.
static void read_zone(const char *rule)
{
    char *name = __qprover_aligned(16, 8);
    int length = 0;
    for (rule += *rule == ':'; length < 7 && (*rule | 32) - 97u < 26; rule++)
        name[length++] = *rule;
    name[length] = 0;
    int is_utc = length == 3 && ((name[0] == 'U' && name[1] == 'T' && name[2] == 'C')
                                 || (name[0] == 'G' && name[1] == 'M' && name[2] == 'T'));
    long sign = *rule == '-' ? -1 : 1, seconds = 0, unit = 3600;
    for (rule += *rule == '-' || *rule == '+'; unit && *rule - 48u < 10; unit /= 60) {
        long number = *rule++ - '0';
        number = *rule - 48u < 10 ? 10 * number + (*rule++ - '0') : number;
        seconds += number < 60 ? number * unit : DAY + 1;
        rule += *rule == ':';
    }
    if (*rule || length < 3 || (unit == 3600 && !is_utc) || seconds > DAY)
        __qprover_give_up("a time zone that is not a fixed offset");
    tzname[0] = tzname[1] = name;
    timezone = sign * seconds;
}

static void set_zone(void)
{
    const char *rule = __qprover_variable("TZ");
    tzname[0] = tzname[1] = "UTC";
    timezone = 0;
    if (rule && *rule)
        read_zone(rule);
}

static struct tm shared;

static struct tm *local(const time_t *time, struct tm *fields)
{
    set_zone();
    return break_down(*time, -timezone, tzname[0], fields);
}

static time_t compose_local(struct tm *fields)
{
    set_zone();
    if (fields->tm_isdst > 0)
        __qprover_give_up("daylight saving time in a zone that has none");
    return compose(fields, -timezone, tzname[0]);
}

void tzset(void) { set_zone(); }
struct tm *gmtime(const time_t *time) { return break_down(*time, 0, "GMT", &shared); }
struct tm *gmtime_r(const time_t *time, struct tm *fields) { return break_down(*time, 0, "GMT", fields); }
struct tm *localtime(const time_t *time) { return local(time, &shared); }
struct tm *localtime_r(const time_t *time, struct tm *fields) { return local(time, fields); }
time_t timegm(struct tm *fields) { return compose(fields, 0, "GMT"); }
time_t mktime(struct tm *fields) { return compose_local(fields); }
time_t timelocal(struct tm *fields) { return compose_local(fields); }
double difftime(time_t end, time_t start) { return (long double)end - start; }
