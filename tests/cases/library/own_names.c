/* A program that declares a standard name in another way means a function or a variable of its own. */
int send(int message);
void error(const char *text);
extern int link;

int close(int descriptor) { return 5; }
long write(int, const void *, unsigned long);

int main(void)
{
    write(1, "", 0);
    error("lost");
    return coin(0.5) && send(3) == -9 && link == 4 && close(1) == 5;
}

// RUN: --prop 'Pmax exit_status == 1'
// VALUE: 1/2
// ENGINE: game
// SAYS: `send` has no body, so the adversary picks its result
