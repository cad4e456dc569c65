/* `--arg` fills argv, and getopt reads it. TRIES comes from a header that `--include` names. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef TRIES
#define TRIES 1
#endif

int operands, length, failed;

int applet(int argc, char **argv)
{
    static const struct option options[] = {{"tries", required_argument, NULL, 't'}, {0}};
    int tries = TRIES;
    double loss = 0.5;
    for (int option; (option = getopt_long(argc, argv, "l:t:", options, NULL)) != -1;) {
        if (option == 'l')
            loss = atof(optarg);
        else if (option != 't' || sscanf(optarg, "%d", &tries) != 1)
            return 2;
    }
    operands = argc - optind;
    for (char **word = argv + optind; *word; word++)
        length += strlen(*word);
    for (failed = 1; failed && tries--;)
        failed = coin(loss);
    return 0;
}

int main(int argc, char **argv) { return applet(argc, argv); }

// RUN: --prop 'Pmax failed && operands == 0'
// VALUE: 1/2
//
// RUN: --include include/config.h --prop 'Pmax failed'
// VALUE: 1/4
//
// RUN: --arg host --arg --tri=3 --arg -l --arg 0.1 --prop 'Pmax failed && operands == 1 && length == 4'
// VALUE: 1/1000
// WHY: options may follow an operand, and be shortened
//
// RUN: --arg -t2 --arg -- --arg -t3 --arg '' --arg 'é b' --prop 'Pmax failed && operands == 3 && length == 7'
// VALUE: 1/4
// WHY: after `--` all are operands, and each `--arg` is one word of bytes
//
// RUN: --arg --json --prop 'Pmin exit_status == 2'
// VALUE: 1
//
// RUN: --entry applet --arg -t4 --prop 'Pmax failed'
// VALUE: 1/16
