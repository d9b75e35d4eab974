/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What all the flows of one capture share: the options, the clock and the limits. */
#ifndef RDM1_TRANSPORT_CONTEXT_H
#define RDM1_TRANSPORT_CONTEXT_H

#include "core/net/copies.h"
#include "observer.h"
#include "tracer.h"

struct rdm1_transport_options {
    enum rdm1_encoding encoding; /* RDM1_UNSETTLED: find out */
    uint32_t max_frame;
    bool native;
    bool keep_data;                   /* events carry all of a chunk's data, however long they wait */
    const struct rdm1_tracer *tracer; /* or NULL; it must last as long as the transports */
};

struct rdm1_context {
    struct rdm1_transport_options options;
    struct rdm1_event_sink sink;
    struct rdm1_observer observer;
    /* The current packet. */
    uint32_t frame;
    int64_t ns;
    uint32_t port_mtu;
    uint32_t file_frame; /* the first frame of the current file, unless that is the first of its set */

    struct rdm1_copies *copies;
    int64_t first_ns; /* of the capture */
    int64_t lag_ns;   /* between merged recordings; 0 unless they are known to be that */
    uint32_t last_id;
    uint32_t claimed_frame;        /* the latest packet that belonged to a flow */
    uint32_t cut_management_frame; /* the latest datagram that was cut too short to tell what it says */
    uint32_t cut_set_up_frame;     /* the first management datagram that was cut too short to be read, or 0 */
    size_t held_bytes;
    /* Of flows, the longest there first. Each is in one of the first three. */
    GQueue unrecognised, open, closed, waiting;
};

static inline bool rdm1_may_hold(const struct rdm1_context *context, size_t size)
{
    return context->held_bytes + size <= RDM1_MAX_HELD_BYTES;
}

#endif
