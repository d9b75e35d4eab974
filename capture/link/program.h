/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1link's subcommands. */
#ifndef RDM1_LINK_PROGRAM_H
#define RDM1_LINK_PROGRAM_H

#include "cli/table.h"

extern const struct cli_program rdm1link_program;

#endif
