/* SPDX-License-Identifier: GPL-2.0-or-later */
/* RDMA Sends, on any native transport: putting their packets together, and telling RPC from other uses. */
#ifndef RDM1_TRANSPORT_SEND_H
#define RDM1_TRANSPORT_SEND_H

#include "flow.h"

enum {
    /* RFC 8797 cannot announce more than 256 KiB. A longer Send is checked by its start. */
    RDM1_MAX_SEND_KEPT = 1 << 20
};

/* A Send of several packets. All zero between Sends. */
struct rdm1_partial_send {
    GByteArray *bytes; /* its captured start */
    GArray *frames;
    uint32_t length;
    enum rdm1_evidence_gap damage;
    int64_t position;
};

/* Whether a Send is plainly RPC-over-RDMA. From the first that is, every Send is checked, however faulty. */
bool rdm1_send_is_rpc(struct rdm1_span send);

/*
 * Takes the part of a Send that `event` describes, in which event->send has all but the message. A part
 * that belongs to no first one is passed over, and gives false.
 */
bool rdm1_send_add(struct rdm1_flow *flow, struct rdm1_partial_send *partial, struct rdm1_event *event,
                   struct rdm1_span bytes, bool first, bool last);
void rdm1_send_clear(struct rdm1_context *context, struct rdm1_partial_send *partial);

/* Looks for RFC 8797 private data in what `side` sent during set-up. */
void rdm1_take_private_data(struct rdm1_flow *flow, int side, struct rdm1_span bytes);

#endif
