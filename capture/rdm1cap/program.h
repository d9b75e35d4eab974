/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1cap's table of commands. To add a command, define it beside its code and list it in program.c. */
#ifndef RDM1_RDM1CAP_PROGRAM_H
#define RDM1_RDM1CAP_PROGRAM_H

#include "cli/table.h"

extern const struct cli_program rdm1cap_program;

#endif
