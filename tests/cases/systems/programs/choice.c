#include <qprover.h>
#include <unistd.h>

static int mark;

int main(int argc, char **argv)
{
    if (argc > 1)
        return 0;
    mark = ndet(2);
    sleep(1);
    return mark = 0;
}
