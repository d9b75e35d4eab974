/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fields of the protocol rfc8166. */
#ifndef RDM1_DISSECTOR_ANALYSIS_TREE_H
#define RDM1_DISSECTOR_ANALYSIS_TREE_H

#include "results.h"

void analysis_tree_register(int proto);
bool analysis_tree_enabled(void);

/* NULL without a root, or when the protocol is disabled. The functions below take that too. */
proto_tree *analysis_tree_add(proto_tree *root, tvbuff_t *tvb, const struct rdm1_connection *connection);
void analysis_tree_add_resent(proto_tree *tree, tvbuff_t *tvb);
/* Adds nothing for frame 0. */
void analysis_tree_add_original(proto_tree *tree, tvbuff_t *tvb, uint32_t frame);
/* What is said once of a packet of a connection. */
void analysis_tree_add_packet(proto_tree *tree, tvbuff_t *tvb, const struct packet_results *packet);
void analysis_tree_add_xid(proto_tree *tree, tvbuff_t *tvb, uint32_t xid);
void analysis_tree_add_message(proto_tree *tree, tvbuff_t *tvb, const struct message_result *message,
                               bool later_pass);
void analysis_tree_add_transfer(proto_tree *tree, tvbuff_t *tvb, const struct transfer_result *transfer);
void analysis_tree_add_private_data(proto_tree *tree, tvbuff_t *tvb,
                                    const struct private_data_result *result);

#endif
