/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Prints the text of --help. */
#ifndef RDM1_CLI_HELP_H
#define RDM1_CLI_HELP_H

#include <stdio.h>

#include "table.h"

/*
 * A named command gets its own page. The default command gets the program's page with the options of all
 * commands. A NULL `command` gets the program's page without options.
 */
void cli_print_help(FILE *out, const struct cli_program *program, const struct cli_command *command);

#endif
