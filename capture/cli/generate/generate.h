/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Generates documentation and completion from a program's option table. Each function returns a new string.
 */
#ifndef RDM1_CLI_GENERATE_GENERATE_H
#define RDM1_CLI_GENERATE_GENERATE_H

#include "cli/table.h"

/* The body of the man page's OPTIONS section, in roff. */
char *generate_manual(const struct cli_program *program);
/* The whole bash completion script. */
char *generate_completion(const struct cli_program *program);

#endif
