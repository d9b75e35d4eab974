/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decides from its payload whether a TCP or UDP flow is RDM1 or iWARP. Neither has a port of its own. */
#ifndef RDM1_TRANSPORT_RECOGNITION_H
#define RDM1_TRANSPORT_RECOGNITION_H

#include "core/codec/frame.h"
#include "core/net/packet.h"

/* The evidence from one direction of a TCP flow. */
struct rdm1_opening {
    bool synchronised; /* the handshake gave `first`, the sequence number of the first byte */
    bool junk;         /* the first bytes were not an RDM1 frame */
    uint32_t first;
    uint64_t passed; /* the bytes that passed without a decision */
    /* Collects segments that are too short to decide on, but could start an RDM1 frame. */
    uint8_t probe[RDM1_PROBE_SIZE];
    uint32_t probe_size, probe_seq;
};

enum rdm1_guess {
    RDM1_UNDECIDED,
    RDM1_UNDECIDED_KEEP, /* undecided, and the caller should keep the segment for the stream */
    RDM1_IS_RDM1,
    RDM1_IS_IWARP,
    RDM1_IS_FOREIGN
};

/*
 * Whether these bytes start an RDM1 frame convincingly enough to claim a flow. That takes a plausible header,
 * an ERR_VERS, or a faulty header whose XID recurs where the RPC message would start.
 */
bool rdm1_opens_frame(struct rdm1_span bytes);

/*
 * Classifies a flow by one more segment. The flow is RDM1 if a segment starts an RDM1 frame, however few
 * bytes each segment carries, unless both ends began with something else. If the SYN was not captured, RDM1
 * frames may also begin inside a segment. This misses a stream in which every header is faulty beyond
 * recognition. The flow is iWARP if a segment starts with MPA's set-up, or with a Send that holds
 * RPC-over-RDMA.
 */
enum rdm1_guess rdm1_guess(struct rdm1_opening openings[2], int side, const struct rdm1_packet *segment,
                           uint32_t max_frame);

#endif
