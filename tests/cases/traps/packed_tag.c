// Packing written before the tag, and by pragma.
struct __attribute__((packed)) first { char kind; int length; };
#pragma pack(push, 2)
struct second { char kind; long length; };
#pragma pack(pop)
struct third { char kind; long length; };

int size;

int main(void)
{
    size = coin(0.2) ? sizeof(struct first) : coin(0.25) ? sizeof(struct second) : sizeof(struct third);
    return 0;
}

// RUN: --prop 'Pmax size == 5 || size == 10'
// VALUE: 2/5
// WHY: native enumeration
