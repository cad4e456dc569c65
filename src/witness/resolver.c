
/* qprover's model of the resolver follows, so that the replay asks no name server. Its choices are steps too. */
#pragma weak freeaddrinfo
#pragma weak gai_strerror
#pragma weak getnameinfo
#undef ndet
#define ndet qprover_model_ndet
#define __VERIFIER_nondet_uint qprover_model_uint
#define __VERIFIER_nondet_ulong qprover_model_ulong
extern int inet_aton(const char *, void *);

static int ndet(int count) { return (int)qprover_replay("ndet", count, 0, 0); }
static unsigned qprover_model_uint(void) { return (unsigned)qprover_replay("__VERIFIER_nondet_uint", 0, 0, 0); }
static unsigned long qprover_model_ulong(void) { return qprover_replay("__VERIFIER_nondet_ulong", 0, 0, 0); }
static long long __qprover_unmodelled(const char *what) { return (long)what; }
static void __qprover_give_up(const char *what) { qprover_depart("meets ", what, 0, 0); }
static void __qprover_assumption(const char *what) { (void)what; }

static const char *__qprover_read_numbers_and_dots(const char *text, unsigned char *address)
{
    return inet_aton(text, address) ? "" : 0;
}

