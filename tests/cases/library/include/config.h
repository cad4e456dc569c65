#define TRIES 2
