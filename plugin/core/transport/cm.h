/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decodes the messages of InfiniBand's connection manager (volume 1, chapter 12), which RoCE also uses. */
#ifndef RDM1_TRANSPORT_CM_H
#define RDM1_TRANSPORT_CM_H

#include <stdbool.h>

#include "core/codec/span.h"

enum {
    /* The captured bytes that a datagram needs for a DREQ to be decoded. */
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
    uint32_t local_id, remote_id; /* communication IDs; a REQ has no remote ID */
    uint32_t queue_pair;          /* the sender's QP number, but in a DREQ the receiver's */
    uint32_t psn;                 /* the starting PSN for the receiver's packets */
    uint8_t rnr_retries; /* the RNR retry count that the receiver must use; 0xff if it was not captured */
    /* The RDMA Reads that the sender serves at once; 0 if that was not captured. */
    uint8_t responder_resources;
    uint32_t reason; /* the reason code of a REJ */
    struct rdm1_span private_data;

    /* The rest are from a REQ. If the message does not give a value it is 0, or 0xff for `retries`. */
    uint32_t port;
    uint32_t mtu; /* the path MTU, in bytes */
    uint8_t retries;
    int64_t ack_timeout_ns;
};

/* Returns false for any other management datagram, and for one that was cut before its QP number and PSN. */
bool rdm1_cm_read(struct rdm1_cm_message *message, struct rdm1_span datagram);

#endif
