/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The running totals of a connection. They last as long as the connection. */
#ifndef RDM1_ANALYSIS_TOTALS_H
#define RDM1_ANALYSIS_TOTALS_H

#include "core/event/event.h"

/* The change that one message makes to its requester's totals. */
struct rdm1_account_change {
    bool new_call, counted_reply, ends_call;
    bool grants;
    uint32_t grant;
    uint32_t inflight;  /* the calls in flight after the message */
    int64_t starved_ns; /* the length of the period without a credit that the message ends */
};

struct rdm1_requester_totals {
    uint64_t calls, replies, pending;
    uint32_t max_inflight;
    bool granted; /* min_grant and max_grant are valid */
    uint32_t min_grant, max_grant;
    int64_t starved_ns;
    int64_t starved_at_end_ns; /* the part of starved_ns that no reply ended */
    uint32_t inline_threshold; /* 0: not known */
};

struct rdm1_totals {
    uint64_t messages, bytes;
    uint64_t gaps; /* how often the capture lost or cut bytes that could be a message */
    uint64_t resent_packets, sequence_naks, rnr_naks, congestion_notices;
    enum rdm1_close_reason close_reason;
    int closed_by;
    int64_t last_ns; /* when the connection went down; while it is open, the time of its latest event */
    struct rdm1_requester_totals requesters[2];
    struct rdm1_state *state; /* private to the analysis; NULL once that has forgotten the connection */
};

/* A connection's totals; NULL until the listeners have been notified of the connection. */
static inline struct rdm1_totals *rdm1_totals_of(const struct rdm1_connection *connection)
{
    return connection->sink_data;
}

static inline void rdm1_requester_totals_add(struct rdm1_requester_totals *totals,
                                             const struct rdm1_account_change *change)
{
    totals->calls += change->new_call;
    totals->replies += change->counted_reply;
    totals->pending += change->new_call;
    totals->pending -= change->ends_call && totals->pending > 0;
    totals->max_inflight = MAX(totals->max_inflight, change->inflight);
    totals->starved_ns = rdm1_later(totals->starved_ns, change->starved_ns);
    if (!change->grants)
        return;
    totals->min_grant = totals->granted ? MIN(totals->min_grant, change->grant) : change->grant;
    totals->max_grant = MAX(totals->max_grant, change->grant);
    totals->granted = true;
}

#endif
