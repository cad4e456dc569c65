// A function with no body fills the rest of an array that is a member, and not the members after it,
// though the array and its struct start at one address.
long receive(void *to);

struct {
    char data[4];
    int used, magic;
} input = { .magic = 7 };

int main(void)
{
    input.used = uniform(2);
    receive(input.data + input.used);
    receive(&input.data[0]);
    return 0;
}

// RUN: --prop 'Pmin input.magic == 7'
// VALUE: 1
//
// RUN: --prop 'Pmax input.data[3] == 1'
// VALUE: 1
