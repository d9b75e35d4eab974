/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The text of --help. */
#ifndef RDM1_CLI_HELP_H
#define RDM1_CLI_HELP_H

#include <stdio.h>

#include "table.h"

/*
 * A command with a name gets a page of its own. The command without a name gets the program's page with every
 * command's options, and NULL gets the program's page without options.
 */
void cli_print_help(FILE *out, const struct cli_program *program, const struct cli_command *command);

#endif
