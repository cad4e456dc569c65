/* Type-length-value records, each a struct with a flexible array member, laid over one buffer. */
struct tlv { unsigned char type, length, value[]; };

unsigned char buffer[12];
int found;

static int put(int at, int type, int length)
{
    struct tlv *t = (struct tlv *)(buffer + at);
    t->type = type;
    t->length = length;
    for (int i = 0; i < length; i++)
        t->value[i] = 10 * type + i;
    return at + sizeof *t + length;
}

int main(void)
{
    int end = put(0, 1, uniform(3));
    end = put(end, coin(0.6) ? 2 : 3, 2);
    for (int at = 0; at < end;) {
        const struct tlv *t = (const struct tlv *)&buffer[at];
        if (t->type == 2)
            found = t->value[1];
        at += sizeof(struct tlv) + t->length;
    }
    return 0;
}

// RUN: --prop 'Pmax found == 21 && buffer[4] != 2'
// VALUE: 1/5
// WHY: exact: compiled by gcc and run down every choice
