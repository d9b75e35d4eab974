/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/parse.h"

extern const struct cli_program example_program;

int main(int argc, char **argv)
{
    const struct cli_command *command = cli_begin(&example_program, &argc, &argv);

    return command->run(argc, argv);
}
