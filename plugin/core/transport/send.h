/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * RDMA Sends on any native transport: reassembles their packets, and distinguishes RPC from other protocols.
 */
#ifndef RDM1_TRANSPORT_SEND_H
#define RDM1_TRANSPORT_SEND_H

#include "flow.h"

enum {
    /* RFC 8797 cannot announce more than 256 KiB. Of a Send above this size, only the start is checked. */
    RDM1_MAX_SEND_KEPT = 1 << 20
};

/* A Send of several packets that is being reassembled. All zero between Sends. */
struct rdm1_partial_send {
    GByteArray *bytes; /* the captured bytes, up to the first gap */
    GArray *frames;
    uint32_t length;
    enum rdm1_evidence_gap damage;
    int64_t position;
};

/*
 * Whether a Send is clearly RPC-over-RDMA. After the first such Send, all of a connection's Sends are
 * checked, however faulty.
 */
bool rdm1_send_is_rpc(struct rdm1_span send);

/*
 * Adds one packet or FPDU of a Send. event->send must be filled in, except for the message. Returns false,
 * and ignores the bytes, if the Send's first part was not seen.
 */
bool rdm1_send_add(struct rdm1_flow *flow, struct rdm1_partial_send *partial, struct rdm1_event *event,
                   struct rdm1_span bytes, bool first, bool last);
void rdm1_send_clear(struct rdm1_context *context, struct rdm1_partial_send *partial);

/* Looks for RFC 8797 private data in what `side` sent during set-up. */
void rdm1_take_private_data(struct rdm1_flow *flow, int side, struct rdm1_span bytes);

#endif
