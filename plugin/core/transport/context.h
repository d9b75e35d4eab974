/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state that all the flows of one capture share: the options, the clock and the limits. */
#ifndef RDM1_TRANSPORT_CONTEXT_H
#define RDM1_TRANSPORT_CONTEXT_H

#include "core/net/copies.h"
#include "observer.h"
#include "tracer.h"

struct rdm1_transport_options {
    enum rdm1_encoding encoding; /* RDM1_UNSETTLED: detect the encoding */
    uint32_t max_frame;
    bool native;
    bool keep_data;                   /* events keep all their chunk data, even while they are queued */
    const struct rdm1_tracer *tracer; /* may be NULL; must outlive the transports */
};

/* How much of a flow's traffic has not yet been delivered as events. */
enum rdm1_backlog {
    RDM1_NO_BACKLOG,
    RDM1_HOLDS_EVENTS, /* queued events, or the start of a message */
    RDM1_HOLDS_PACKETS,
};

struct rdm1_context {
    struct rdm1_transport_options options;
    struct rdm1_event_sink sink;
    struct rdm1_observer observer;
    /* The current packet. */
    uint32_t frame;
    int64_t ns;
    uint32_t port_mtu;
    uint32_t file_frame; /* the first frame of the current file; 0 in the first file of a set */

    struct rdm1_copies *copies;
    /* How far a second tap's copies have lagged at most; 0 if each has come straight after its original. */
    int64_t copy_age_ns;
    int64_t first_ns; /* the time of the capture's first packet */
    int64_t lag_ns;   /* the lag between merged recordings; 0 unless the capture is known to be merged */
    uint32_t last_id;
    struct rdm1_flow *claimant; /* the flow of the packet `claimed_frame`; NULL once it has ended */
    int claimant_side;
    uint32_t claimed_frame; /* the latest frame that belonged to a flow */
    /* The latest management datagram that was cut too short to show whether it is a DREQ. */
    uint32_t cut_management_frame;
    uint32_t cut_set_up_frame; /* the first management datagram that was cut too short to be decoded, or 0 */
    size_t held_bytes;
    /* Lists of flows, oldest entry first. Each flow is in exactly one of the first three. */
    GQueue unrecognised, open, closed, waiting;
};

static inline bool rdm1_may_hold(const struct rdm1_context *context, size_t size)
{
    return context->held_bytes + size <= RDM1_MAX_HELD_BYTES;
}

/* Whether the observer lets the flow of this packet be taken for RDM1. */
static inline bool rdm1_may_claim(const struct rdm1_context *context, const struct rdm1_packet *packet)
{
    return !context->observer.claim || context->observer.claim(context->observer.context, packet);
}

#endif
