/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hands an RPC message to Wireshark's RPC dissector, and to Export PDUs. */
#ifndef RDM1_DISSECTOR_RPC_H
#define RDM1_DISSECTOR_RPC_H

#include "dissector/results.h"

void rpc_register(void);
void rpc_handoff(int proto);
int rpc_protocol(void);

/* For a reply that comes before the analysis has paired it: whether RPC has seen a call with its XID. */
bool rpc_knows_call(const struct message_result *reply);
/*
 * With `quiet`, it is no news that the bytes end early. Returns whether the RPC dissector has named the
 * message in the Info column.
 */
bool rpc_dissect(tvbuff_t *rpc, packet_info *pinfo, proto_tree *root, struct message_result *message,
                 bool quiet);

#endif
