// Locales. The other models follow the "C" locale, and so does every one that is modelled here.

enum { LC_ALL = 6, CATEGORIES = 13 };

// The characters come in pairs for each sign, of which `struct lconv` has 14.
static struct {
    char *decimal_point, *others[9], conventions[14];
} conventions = {".", {[0 ... 8] = ""}, {[0 ... 13] = (char)-1 < 0 ? 127 : 255}};

static const char variables[CATEGORIES][18] = {
    "LC_CTYPE", "LC_NUMERIC", "LC_TIME",    "LC_COLLATE",   "LC_MONETARY",    "LC_MESSAGES",       "LC_ALL",
    "LC_PAPER", "LC_NAME",    "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
};

// The categories that are in "C.UTF-8", by their bits.
static unsigned unicode;

static int same(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

static const char *first_set(const char *name, const char *variable)
{
    return name && *name ? name : __qprover_variable(variable);
}

static int is_unicode(int category, const char *name)
{
    name = first_set(first_set(first_set(name, "LC_ALL"), variables[category]), "LANG");
    if (!name || !*name || same(name, "C") || same(name, "POSIX"))
        return 0;
    if (!same(name, "C.UTF-8"))
        __qprover_give_up("a locale other than \"C\" and \"C.UTF-8\"");
    return 1;
}

char *setlocale(int category, const char *name)
{
    if (category + 0u >= CATEGORIES)
        return fail(EINVAL), (char *)0;
    unsigned chosen = category == LC_ALL ? ((1u << CATEGORIES) - 1) & ~(1u << LC_ALL) : 1u << category;
    for (int each = 0; name && each < CATEGORIES; each++)
        if (chosen >> each & 1)
            unicode = (unicode & ~(1u << each)) | is_unicode(each, name) << each;
    if (!(unicode & chosen))
        return "C";
    return (unicode & chosen) == chosen ? "C.UTF-8" : __qprover_some_text();
}

void *localeconv(void) { return &conventions; }

// No catalogue translates into these locales.
char *gettext(const char *text) { return (char *)text; }
char *dgettext(const char *domain, const char *text) { return (char *)text; }
char *dcgettext(const char *domain, const char *text, int category) { return (char *)text; }
char *ngettext(const char *one, const char *many, unsigned long n) { return (char *)(n == 1 ? one : many); }
char *dngettext(const char *in, const char *one, const char *many, unsigned long n) { return (char *)(n == 1 ? one : many); }
char *textdomain(const char *domain) { return __qprover_some_text(); }
char *bindtextdomain(const char *domain, const char *folder) { return __qprover_some_text(); }
