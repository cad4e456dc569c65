/* Like exercise_library.c, for what utilities start with: options, formats and numeric addresses. No call
 * here looks up a name or opens a socket. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <getopt.h>
#include <netdb.h>
#include <qprover.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PICK(type, ...) (((type[]){__VA_ARGS__})[uniform(sizeof((type[]){__VA_ARGS__}) / sizeof(type))])
#define WORD(...) PICK(char *, __VA_ARGS__)

int __posix_getopt(int, char *const *, const char *);
/* <stdio.h> gives `sscanf` a name that depends on the version of glibc. */
int plain_sscanf(const char *, const char *, ...) __asm__("sscanf");

static const char *or_null(const char *text) { return text ? text : "(null)"; }

static void dump(const void *bytes, size_t size)
{
    while (size--)
        printf("%02x", *(const unsigned char *)bytes++);
    puts("");
}

static void options(void)
{
    int flag = 0, argc = 1 + uniform(7), kind = uniform(4), result;
    const struct option table[] = {
        {"all", no_argument, NULL, 'a'},        {"alike", no_argument, NULL, 'a'}, {"block", required_argument, NULL, 'b'},
        {"blocks", optional_argument, NULL, 7}, {"flag", no_argument, &flag, 9},   {"colour", optional_argument, NULL, 'c'},
        {0},
    };
    const char *letters = WORD("ab:c::", ":ab:c::", "+ab:c::", "-ab:c::", "+:ab:", "-:b:f", "");
    char *argv[9] = {"program"};
    for (int i = 1; i < argc; i++)
        argv[i] = WORD("-a", "-b", "-c", "-ab", "-abc", "-bx", "-cx", "-x", "-xa", "-:", "-;", "-\xe9", "-", "--", "", "one",
                       "two", "three", "--al", "--all", "--all=1", "--bl", "--block", "--block=", "--blocks=2", "--f",
                       "--colour", "--col=red", "--none", "--=", "-al", "-f", "-flag", "-block=3", "-bl", "---");
    optind = opterr = 0;
    do {
        int index = -1;
        result = kind == 0   ? getopt(argc, argv, letters)
                 : kind == 1 ? __posix_getopt(argc, argv, letters)
                 : kind == 2 ? getopt_long(argc, argv, letters, table, &index)
                             : getopt_long_only(argc, argv, letters, table, &index);
        printf("%d %s: %d %d %s %d %d %d:", kind, letters, result, optind, or_null(optarg), optopt, index, flag);
        for (int i = 1; i < argc; i++)
            printf(" '%s'", argv[i]);
        puts("");
    } while (result != -1);
}

static void make_address(char *text)
{
    bool v6 = coin(0.5);
    strcpy(text, v6 ? WORD("", "", "", "::", ":", "::ffff:") : "");
    for (int parts = v6 ? uniform(9) : PICK(int, 1, 2, 3, 4, 4, 4, 4, 5); parts > 0; parts--) {
        if (coin(0.06))
            strcat(text, WORD("", "256", "08", "0x", "0XfF", "017", "00", "65536", "4294967295", "4294967296", "12345", "g"));
        else
            strcat(text, v6 ? WORD("0", "0", "1", "ffff", "00Ab") : WORD("0", "1", "10", "192", "255"));
        strcat(text, parts == 1 ? "" : !v6 ? "." : coin(0.12) ? "::" : ":");
    }
    if (coin(0.3))
        strcat(text, WORD(":1.2.3.4", "1.2.3.4", "::", ":", ".", " x", "\n"));
}

static void addresses(const char *text)
{
    unsigned char bytes[16] = {0};
    char out[48] = "";
    struct in_addr v4 = {0};
    int family = PICK(int, AF_INET, AF_INET, AF_INET6, AF_INET6, AF_INET6, AF_UNIX);
    printf("%s: %d %x ", text, inet_aton(text, &v4), inet_addr(text));
    puts(inet_ntoa(v4));
    errno = 0;
    printf("%d %d ", family, inet_pton(family, text, bytes));
    dump(bytes, sizeof bytes);
    printf("%s ", or_null(inet_ntop(family, bytes, out, PICK(int, 48, 48, 48, 8, 3))));
    printf("%d\n", errno);
}

static void lookups(const char *text)
{
    struct addrinfo *list, hints = {
        .ai_flags = AI_NUMERICHOST | AI_NUMERICSERV | PICK(int, 0, 0, AI_PASSIVE, AI_CANONNAME, AI_V4MAPPED, 1 << 20),
        .ai_family = PICK(int, AF_UNSPEC, AF_UNSPEC, AF_INET, AF_INET6, AF_UNIX),
        .ai_socktype = uniform(4),
    };
    if (coin(0.3))
        hints.ai_protocol = hints.ai_socktype == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP;
    /* glibc asks the kernel for routes to sort several addresses, so the list is kept to one. */
    if (!hints.ai_socktype && !hints.ai_protocol)
        hints.ai_socktype = SOCK_DGRAM;
    const char *host = hints.ai_family && coin(0.1) ? NULL : text, *service = WORD(NULL, NULL, "69", "0", "70000", "tftp");
    int error = getaddrinfo(host, service, &hints, &list);
    printf("%s %s %d %d %d: %d\n", or_null(host), or_null(service), hints.ai_flags, hints.ai_family, hints.ai_socktype, error);
    if (error)
        return;
    for (struct addrinfo *it = list; it; it = it->ai_next) {
        char name[48] = "", port[8] = "";
        int flags = NI_NUMERICHOST | NI_NUMERICSERV | PICK(int, 0, 0, 0, NI_NAMEREQD);
        printf("%d %d %d %d %s ", it->ai_flags, it->ai_family, it->ai_socktype, it->ai_protocol, or_null(it->ai_canonname));
        dump(it->ai_addr, it->ai_addrlen);
        error = getnameinfo(it->ai_addr, it->ai_addrlen - coin(0.1), name, PICK(int, 48, 48, 8, 0), port, PICK(int, 8, 8, 2, 0), flags);
        printf("%d %s %s\n", error, error ? "" : name, error ? "" : port);
    }
    freeaddrinfo(list);
}

static void scanning(void)
{
    char text[128] = "", format[64] = "", out[4][128] = {0};
    for (int parts = uniform(5); parts > 0; parts--)
        strcat(text, WORD("12", "-7", "+", "017", " 0x1fz", " ", ",", "%", "word", "]-", "9", "99999999999999999999", "\t"));
    for (int parts = 1 + uniform(4); parts > 0; parts--)
        strcat(format, WORD("%d", "%3d", "%hhu", "%hd", "%lu", "%lld", "%1x", "%X", "%o", "%i", "%*d", "%s", "%2s", "%c", "%3c",
                            "%[0-9]", "%[^, ]", "%[]a-z-]", "%*[9-0]", "%n", " ", ",", "%%", "w"));
    printf("'%s' '%s' %d ", text, format, plain_sscanf(text, format, out[0], out[1], out[2], out[3]));
    for (int i = 0; i < 4; i++)
        dump(out[i], 24);
}

int main(void)
{
    unsetenv("POSIXLY_CORRECT");
    dump(&in6addr_any, 16), dump(&in6addr_loopback, 16);
    for (int turn = 0; turn < 10000; turn++) {
        char text[160];
        make_address(text);
        options(), addresses(text), lookups(text), scanning();
    }
    return 0;
}
