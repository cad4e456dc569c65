/* Statement expressions and typeof evaluate a macro argument once; __builtin_expect yields its first argument. */
#define max(a, b) ({ typeof(a) a_ = (a); __typeof__(b) b_ = (b); a_ > b_ ? a_ : b_; })
#define unlikely(x) __builtin_expect(!!(x), 0)
#define check(x) ({ int r_ = (x); if (unlikely(r_ == 0)) goto out; r_; })

unsigned char window = 254;
int wrapped;

int main(void)
{
    typeof(window) next = window + max(uniform(4), 1);
    wrapped = check(next ?: coin(0.3)) < 2;
out:
    return 0;
}

// RUN: --prop 'Pmax wrapped'
// VALUE: 13/40
// WHY: exact: compiled by gcc and run down every choice
