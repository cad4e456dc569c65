// The program's own bool wins. It is a byte here, so it does not turn every non-zero value into 1.
typedef unsigned char bool;
enum { false, true };

bool ready = false;

int main(void)
{
    int flags = uniform(5) * 128 + coin(0.25);
    ready = flags;
    return 0;
}

// RUN: --prop 'Pmax ready == 1'
// VALUE: 3/20
// WHY: native enumeration
