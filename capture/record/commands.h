/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The commands of rdm1cap that use this host's interfaces and devices. */
#ifndef RDM1_RECORD_COMMANDS_H
#define RDM1_RECORD_COMMANDS_H

#include "cli/table.h"
#include "options.h"

extern const struct cli_command record_command, devices_command;
/* Wireshark's --extcap options select this command, so the program's table, help and man page omit it. */
extern const struct cli_command extcap_command;

/* Runs one recording, from opening the source to the closing summary. Returns the exit status. */
int record(const struct options *options);

#endif
