/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1link's main function, which dispatches to the subcommand. */
#include "cli/parse.h"
#include "program.h"

int main(int argc, char **argv)
{
    const struct cli_command *command = cli_begin(&rdm1link_program, &argc, &argv);

    return command->run(argc, argv);
}
