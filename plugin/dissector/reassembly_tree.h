/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Adds the fields for data that spans packets: the parts of an RDM1 frame, the reassembled RDM1 frame, and a
 * reassembled RPC message.
 */
#ifndef RDM1_DISSECTOR_REASSEMBLY_TREE_H
#define RDM1_DISSECTOR_REASSEMBLY_TREE_H

#include "results.h"

void reassembly_tree_register(int rdm1, int rfc8166);

void reassembly_tree_add_part(proto_tree *root, tvbuff_t *packet, const struct part_result *part);
void reassembly_tree_add_carriers(proto_tree *tree, tvbuff_t *tvb, const struct reassembly *reassembly);
void reassembly_tree_add_not_kept(proto_tree *root, tvbuff_t *message);
void reassembly_tree_add_rpc(proto_tree *root, tvbuff_t *message, const struct rpc_result *rpc);

#endif
