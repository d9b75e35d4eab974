/* SPDX-License-Identifier: GPL-2.0-or-later */
/* rdm1cap's commands. To add one, define it beside its code, and list it here and in program.c. */
#ifndef RDM1_RECORD_PROGRAM_H
#define RDM1_RECORD_PROGRAM_H

#include "cli/table.h"

extern const struct cli_program rdm1cap_program;
extern const struct cli_command record_command, devices_command, annotate_command, scrub_command;
/* Wireshark's options select this one, so the program's table, its help and its man page leave it out. */
extern const struct cli_command extcap_command;

#endif
