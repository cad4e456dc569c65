// The environment, which holds just what `--env` gives, and the name of the program.

char **environ = __qprover_environment();
char *program_invocation_name = __qprover_invocation_name(0);
char *program_invocation_short_name = __qprover_invocation_name(1);
char *__progname = __qprover_invocation_name(1);

static size_t length_before(const char *text, char end)
{
    size_t n = 0;
    while (text[n] && text[n] != end)
        n++;
    return n;
}

static int is_name(const char *name) { return name && *name && !name[length_before(name, '=')]; }

static int defines(const char *entry, const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (entry[i] != name[i])
            return 0;
    return entry[length] == '=';
}

// The index of the first entry for the name, or else of the null that ends the entries.
static size_t find(const char *name, size_t length)
{
    size_t at = 0;
    while (environ && environ[at] && !defines(environ[at], name, length))
        at++;
    return at;
}

char *__qprover_variable(const char *name)
{
    __qprover_string(name, -1);
    if (!environ || !*environ)
        return 0;
    size_t length = length_before(name, 0);
    char *entry = environ[find(name, length)];
    return entry && length ? entry + length + 1 : 0;
}

// The vector is copied to grow, since the program may own it.
static int put(char *entry, size_t length, int replaces)
{
    size_t at = find(entry, length);
    if (!environ || !environ[at]) {
        environ = memcpy(__qprover_aligned(16, (at + 2) * sizeof *environ), environ, at * sizeof *environ);
        environ[at + 1] = 0;
    } else if (!replaces) {
        return 0;
    }
    environ[at] = entry;
    return 0;
}

static int remove(const char *name)
{
    if (!is_name(name))
        return fail(EINVAL);
    size_t length = length_before(name, 0), kept = 0;
    for (size_t at = 0; environ && environ[at]; at++)
        if (!defines(environ[at], name, length))
            environ[kept++] = environ[at];
    if (environ)
        environ[kept] = 0;
    return 0;
}

char *getenv(const char *name) { return __qprover_variable(name); }
char *secure_getenv(const char *name) { return __qprover_variable(name); }
int unsetenv(const char *name) { return remove(name); }
int clearenv(void) { return environ = 0, 0; }

int putenv(char *entry)
{
    size_t length = length_before(entry, '=');
    return entry[length] ? put(entry, length, 1) : (remove(entry), 0);
}

int setenv(const char *name, const char *value, int replaces)
{
    if (!is_name(name))
        return fail(EINVAL);
    size_t length = length_before(name, 0), size = length_before(value, 0) + 1;
    char *entry = memcpy(__qprover_aligned(16, length + 1 + size), name, length);
    entry[length] = '=';
    memcpy(entry + length + 1, value, size);
    return put(entry, length, replaces);
}
