/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Passes an RPC message to Wireshark's RPC dissector, and to Export PDUs. */
#ifndef RDM1_DISSECTOR_RPC_H
#define RDM1_DISSECTOR_RPC_H

#include "dissector/results.h"

void rpc_register(void);
void rpc_handoff(int proto);
int rpc_protocol(void);

/*
 * Whether the RPC dissector has seen a call with this reply's XID. This is for a reply that the analysis has
 * not paired yet.
 */
bool rpc_knows_call(const struct message_result *reply);
/*
 * Dissects an RPC message. With `quiet`, a message that ends early is not marked as malformed or truncated.
 * Returns whether the RPC dissector has named the message in the Info column.
 */
bool rpc_dissect(tvbuff_t *rpc, packet_info *pinfo, proto_tree *root, struct message_result *message,
                 bool quiet);

#endif
