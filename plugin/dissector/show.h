/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a packet's stored results into trees, columns and tap data. */
#ifndef RDM1_DISSECTOR_SHOW_H
#define RDM1_DISSECTOR_SHOW_H

#include "results.h"

void show_register(int proto);

/*
 * Shows a packet's results; only the first call for a packet does anything. `handed` says that TCP or UDP
 * passed the packet to this dissector. A retransmission that TCP did not pass on is left to TCP.
 */
void show(packet_info *pinfo, proto_tree *root, bool handed);
/* The same, from the postdissector, which ends every dissection of a packet. */
void show_last(packet_info *pinfo, proto_tree *root);

#endif
