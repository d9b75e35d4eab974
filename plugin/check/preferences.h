/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The readers of -o and --port. Their field is the whole struct options. */
#ifndef RDM1_CHECK_PREFERENCES_H
#define RDM1_CHECK_PREFERENCES_H

#include "cli/table.h"

/* Takes NAME:VALUE. A preference of the plugin sets the engine's option, and any other is kept for tshark. */
cli_reader preferences_read;
/* Takes a list of ports and ranges, as the preferences rdm1.tcp.port and rdm1.udp.port together would. */
cli_reader preferences_read_ports;

#endif
