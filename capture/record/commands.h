/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The commands of rdm1cap that use this host's interfaces and devices. */
#ifndef RDM1_RECORD_COMMANDS_H
#define RDM1_RECORD_COMMANDS_H

#include "cli/table.h"

extern const struct cli_command record_command, devices_command;
/* Wireshark's options select this one, so the program's table, its help and its man page leave it out. */
extern const struct cli_command extcap_command;

#endif
