/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The messages of InfiniBand's connection manager (volume 1, chapter 12), which RoCE shares. */
#ifndef RDM1_TRANSPORT_CM_H
#define RDM1_TRANSPORT_CM_H

#include <stdbool.h>

#include "core/codec/span.h"

enum {
    /* How much of its datagram a DREQ needs to be read. */
    RDM1_CM_DISCONNECT_SIZE = 36
};

enum rdm1_cm_kind {
    RDM1_CM_REQ = 0x10,
    RDM1_CM_MRA,
    RDM1_CM_REJ,
    RDM1_CM_REP,
    RDM1_CM_RTU,
    RDM1_CM_DREQ,
    RDM1_CM_DREP,
};

struct rdm1_cm_message {
    enum rdm1_cm_kind kind;
    uint32_t local_id, remote_id; /* a REQ has no remote one */
    uint32_t queue_pair;          /* the sender's own, but in a DREQ the receiver's */
    uint32_t psn;                 /* with which the receiver is to start sending */
    uint8_t rnr_retries;          /* that the receiver is to make; 0xff when that was not captured */
    uint8_t responder_resources; /* RDMA Reads that the sender serves at once; 0 when that was not captured */
    uint32_t reason;             /* of a REJ */
    struct rdm1_span private_data;

    /* Of a REQ. Each is 0, but the retries 0xff, when it does not say. */
    uint32_t port;
    uint32_t mtu; /* in bytes */
    uint8_t retries;
    int64_t ack_timeout_ns;
};

/* False for any other management datagram, and for one that was cut before its queue pair and PSN. */
bool rdm1_cm_read(struct rdm1_cm_message *message, struct rdm1_span datagram);

#endif
