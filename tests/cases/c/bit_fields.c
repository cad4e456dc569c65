/* Bit-fields wrap at their own width, keep their sign, and fill a unit from its low bit. */
union {
    struct { unsigned seq : 3, ack : 1; signed credit : 4; unsigned kind : 8; } f;
    unsigned char raw[4];
} header;

int main(void)
{
    header.f.seq = 6;
    header.f.credit = 7;
    for (int i = 0; i < 3; i++)
        if (coin(0.6))
            header.f.seq++;
    if (coin(0.3))
        header.f.credit++;
    header.f.kind = header.f.seq - 1 < 0; /* the field is promoted to int */
    return 0;
}

// RUN: --prop 'Pmax header.f.credit < 0 && header.f.kind == 1'
// VALUE: 81/625
// WHY: exact: compiled by gcc and run down every choice
//
// RUN: --prop 'Pmax header.raw[0] == 0x71'
// VALUE: 189/1250
// WHY: exact: compiled by gcc and run down every choice
