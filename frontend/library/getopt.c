// Command-line options, as glibc reads them.

struct option {
    const char *name;
    int has_arg, *flag, val;
};

enum { NO_ARGUMENT, REQUIRED_ARGUMENT };
// What to do at an operand: move it behind the options, stop, or return it as the option 1.
enum order { UNDECIDED, PERMUTE, STOP, RETURN };
// Not a result of getopt: the word is to be read as short options after all.
enum { SHORT = -2 };

char *optarg;
int optind = 1;
int opterr = 1;
int optopt = '?';

static enum order order;
// What is left of a word of short options.
static char *cluster;
// The operands that were passed over are argv[skipped .. skipped_end].
static int skipped, skipped_end;
// What optopt becomes after each call.
static int culprit;

struct call {
    int argc;
    char **argv;
    const char *letters;
    const struct option *options;
    int *index, long_only;
};

static const char *find(const char *letters, char letter)
{
    while (*letters && *letters != letter)
        letters++;
    return *letters ? letters : 0;
}

static int is_operand(const char *word) { return word[0] != '-' || !word[1]; }

static int refuse(int option, int result)
{
    culprit = option;
    return result;
}

static int lacks_argument(const struct call *call, int option)
{
    return refuse(option, call->letters[0] == ':' ? ':' : '?');
}

// Moves the words that were read since the skipped operands in front of them.
static void move_operands_back(char **argv)
{
    for (; skipped_end < optind; skipped++, skipped_end++) {
        char *word = argv[skipped_end];
        for (int i = skipped_end; i > skipped; i--)
            argv[i] = argv[i - 1];
        argv[skipped] = word;
    }
}

// Leaves optind at the next word to read. Returns 0 if the options have ended.
static int next_word(int argc, char **argv)
{
    skipped = skipped < optind ? skipped : optind;
    skipped_end = skipped_end < optind ? skipped_end : optind;
    if (order == PERMUTE) {
        move_operands_back(argv);
        while (optind < argc && is_operand(argv[optind]))
            optind++;
        skipped_end = optind;
    }
    if (optind < argc && argv[optind][0] == '-' && argv[optind][1] == '-' && !argv[optind][2]) {
        optind++;
        move_operands_back(argv);
        optind = skipped_end = argc;
    }
    if (optind < argc)
        return order != STOP || !is_operand(argv[optind]);
    if (skipped != skipped_end)
        optind = skipped;
    return 0;
}

static int mean_the_same(const struct option *a, const struct option *b)
{
    return a->has_arg == b->has_arg && a->flag == b->flag && a->val == b->val;
}

// The option that has this name, or else the first that starts with it.
static const struct option *match(const struct call *call, const char *name, size_t length, int *ambiguous)
{
    const struct option *found = 0;
    for (const struct option *option = call->options; option->name; option++) {
        size_t same = 0;
        while (same < length && option->name[same] == name[same])
            same++;
        if (same < length)
            continue;
        if (!option->name[length]) {
            *ambiguous = 0;
            return option;
        }
        if (!found)
            found = option;
        else if (call->long_only || !mean_the_same(found, option))
            *ambiguous = 1;
    }
    return found;
}

static int long_option(const struct call *call, char *name, int may_be_short)
{
    size_t length = 0;
    int ambiguous = 0;
    while (name[length] && name[length] != '=')
        length++;
    const struct option *option = match(call, name, length, &ambiguous);
    if (!option && may_be_short)
        return SHORT;
    optind++;
    if (!option || ambiguous)
        return refuse(0, '?');
    if (name[length]) {
        if (option->has_arg == NO_ARGUMENT)
            return refuse(option->val, '?');
        optarg = name + length + 1;
    } else if (option->has_arg == REQUIRED_ARGUMENT) {
        if (optind == call->argc)
            return lacks_argument(call, option->val);
        optarg = call->argv[optind++];
    }
    if (call->index)
        *call->index = option - call->options;
    if (!option->flag)
        return option->val;
    *option->flag = option->val;
    return 0;
}

static int short_option(const struct call *call)
{
    char letter = *cluster++, *rest = *cluster ? cluster : 0;
    const char *known = letter == ':' || letter == ';' ? 0 : find(call->letters, letter);
    if (!rest || (known && known[1] == ':')) {
        cluster = 0;
        optind++;
    }
    if (!known)
        return refuse(letter, '?');
    if (letter == 'W' && known[1] == ';' && call->options)
        __qprover_give_up("`W;` in the options of `getopt_long`");
    if (known[1] != ':')
        return letter;
    if (rest || known[2] == ':')
        optarg = rest;
    else if (optind == call->argc)
        return lacks_argument(call, letter);
    else
        optarg = call->argv[optind++];
    return letter;
}

static int next_option(const struct call *call)
{
    if (cluster)
        return short_option(call);
    if (!next_word(call->argc, call->argv))
        return -1;
    char *word = call->argv[optind];
    if (is_operand(word)) {
        optarg = call->argv[optind++];
        return 1;
    }
    if (call->options && word[1] == '-')
        return long_option(call, word + 2, 0);
    if (call->options && call->long_only) {
        int may_be_short = find(call->letters, word[1]) != 0;
        int result = may_be_short && !word[2] ? SHORT : long_option(call, word + 1, may_be_short);
        if (result != SHORT)
            return result;
    }
    cluster = word + 1;
    return short_option(call);
}

static int read_option(struct call call, enum order usual)
{
    char mark = call.letters[0];
    if (call.argc < 1)
        return -1;
    if (order == UNDECIDED || optind == 0) {
        order = mark == '-' ? RETURN : mark == '+' || __qprover_variable("POSIXLY_CORRECT") ? STOP : usual;
        optind += optind == 0;
        skipped = skipped_end = optind;
        cluster = 0;
    }
    call.letters += mark == '-' || mark == '+';
    optarg = 0;
    int result = next_option(&call);
    optopt = culprit;
    return result;
}

int getopt(int argc, char **argv, const char *letters)
{
    return read_option((struct call){argc, argv, letters}, PERMUTE);
}

// What <unistd.h> makes of `getopt` in a program that asks for strict POSIX.
int __posix_getopt(int argc, char **argv, const char *letters)
{
    return read_option((struct call){argc, argv, letters}, STOP);
}

int getopt_long(int argc, char **argv, const char *letters, const struct option *options, int *index)
{
    return read_option((struct call){argc, argv, letters, options, index}, PERMUTE);
}

int getopt_long_only(int argc, char **argv, const char *letters, const struct option *options, int *index)
{
    return read_option((struct call){argc, argv, letters, options, index, 1}, PERMUTE);
}
