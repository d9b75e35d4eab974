/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The commands of rdm1cap that read one capture and write another. */
#ifndef RDM1_EDIT_COMMANDS_H
#define RDM1_EDIT_COMMANDS_H

#include "cli/table.h"

extern const struct cli_command annotate_command, cut_command, scrub_command;

#endif
