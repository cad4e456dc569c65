// Network byte order, on a little-endian host.

unsigned short htons(unsigned short x) { return x << 8 | x >> 8; }
unsigned short ntohs(unsigned short x) { return x << 8 | x >> 8; }
unsigned htonl(unsigned x) { return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }
unsigned ntohl(unsigned x) { return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; }
