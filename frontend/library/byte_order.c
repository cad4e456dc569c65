// Network byte order.

unsigned short htons(unsigned short x) { return is_little_endian() ? __builtin_bswap16(x) : x; }
unsigned short ntohs(unsigned short x) { return is_little_endian() ? __builtin_bswap16(x) : x; }
uint32_t htonl(uint32_t x) { return is_little_endian() ? __builtin_bswap32(x) : x; }
uint32_t ntohl(uint32_t x) { return is_little_endian() ? __builtin_bswap32(x) : x; }
