/* Numeric hosts resolve as in glibc. Names are the adversary's. */
#include <arpa/inet.h>
#include <assert.h>
#include <netdb.h>
#include <string.h>

int main(int argc, char **argv)
{
    struct addrinfo hints = {.ai_socktype = SOCK_DGRAM}, *found;
    struct in6_addr v6;
    char text[INET6_ADDRSTRLEN];
    assert(inet_addr("10.1") == htonl(0x0a000001) && !strcmp(inet_ntoa((struct in_addr){0x0100007f}), "127.0.0.1"));
    assert(inet_pton(AF_INET6, "0:0::01", &v6) == 1 && !memcmp(&v6, &in6addr_loopback, sizeof v6));
    assert(!strcmp(inet_ntop(AF_INET6, &v6, text, sizeof text), "::1"));

    if (getaddrinfo(argc > 1 ? argv[1] : "192.0.2.1", "69", &hints, &found))
        return 1;
    struct sockaddr_in *v4 = (void *)found->ai_addr;
    assert(v4->sin_port == htons(69) && !found->ai_next);
    int is_expected = found->ai_family == AF_INET && v4->sin_addr.s_addr == htonl(0xc0000201);
    freeaddrinfo(found);
    return is_expected ? 0 : 2;
}

// RUN: --prop 'Pmin exit_status == 0'
// VALUE: 1
//
// RUN: --arg 2001:db8::1 --prop 'Pmin exit_status == 2'
// VALUE: 1
//
// RUN: --arg example.org --prop 'Pmax exit_status == 1'
// ENGINE: game
// VALUE: 1
// SAYS: the adversary picks whether it resolves
//
// RUN: --arg example.org --prop 'Pmax exit_status == 0'
// ENGINE: game
// VALUE: 1
// NATIVE
