/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adds the fields of the protocol rfc8166 to the tree. */
#ifndef RDM1_DISSECTOR_ANALYSIS_TREE_H
#define RDM1_DISSECTOR_ANALYSIS_TREE_H

#include "results.h"

void analysis_tree_register(int proto);
bool analysis_tree_enabled(void);

/*
 * Adds the rfc8166 subtree. Returns NULL if `root` is NULL or the protocol is disabled; the functions below
 * accept a NULL tree.
 */
proto_tree *analysis_tree_add(proto_tree *root, tvbuff_t *tvb, const struct rdm1_connection *connection);
void analysis_tree_add_resent(proto_tree *tree, tvbuff_t *tvb);
/* Adds a link to the original of a retransmission, unless `frame` is 0. */
void analysis_tree_add_original(proto_tree *tree, tvbuff_t *tvb, uint32_t frame);
/* Adds the fields that a packet has only once: its sender, and any PSN gap. */
void analysis_tree_add_packet(proto_tree *tree, tvbuff_t *tvb, const struct packet_results *packet);
void analysis_tree_add_xid(proto_tree *tree, tvbuff_t *tvb, uint32_t xid);
void analysis_tree_add_message(proto_tree *tree, tvbuff_t *tvb, const struct message_result *message,
                               bool later_pass);
void analysis_tree_add_transfer(proto_tree *tree, tvbuff_t *tvb, const struct transfer_result *transfer);
void analysis_tree_add_private_data(proto_tree *tree, tvbuff_t *tvb,
                                    const struct private_data_result *result);

#endif
