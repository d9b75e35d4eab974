/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Private conversations for the RPC dissector. RPC would take over the real TCP conversation, and would
 * mistake an XID that is reused, or used in both directions, for a retransmission.
 */
#ifndef RDM1_DISSECTOR_RPC_CONVERSATION_H
#define RDM1_DISSECTOR_RPC_CONVERSATION_H

#include "dissector/compat.h"

#include <epan/conversation.h>

#include "core/event/connection.h"

struct rpc_conversation_saved {
    port_type ptype;
    struct conversation_addr_port_endpoints *endpoints;
    bool use_endpoints;
    uint16_t can_desegment;
};

void rpc_conversation_register(void);
/* Returns a conversation in which RPC has not yet seen this XID from the requester on this side. Never 0. */
uint32_t rpc_conversation_for(const struct rdm1_connection *connection, int side, uint32_t xid);
/* The conversation that was last returned for this XID, or 0. */
uint32_t rpc_conversation_latest(const struct rdm1_connection *connection, int side, uint32_t xid);
struct rpc_conversation_saved rpc_conversation_enter(packet_info *pinfo, uint32_t conversation);
void rpc_conversation_leave(packet_info *pinfo, const struct rpc_conversation_saved *saved);

#endif
