/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Builds the hung_call or stalled_call finding for one requester's overdue calls. One finding covers them
 * all, and is placed on the oldest. waits.c decides which calls are overdue.
 */
#ifndef RDM1_RULES_STALLS_H
#define RDM1_RULES_STALLS_H

#include "core/analysis/judge.h"

/* The fate of a call on the connection where it was first sent. */
struct rdm1_first_transmission {
    struct rdm1_connection *connection;
    int side;
    bool acknowledged;
    bool abandoned;  /* the call was NAKed, and never retransmitted there */
    bool reading;    /* the responder's RDMA Read for the call is incomplete */
    int64_t down_ns; /* when the connection went down, or RDM1_NEVER */
};

struct rdm1_stall {
    struct rdm1_finding *finding; /* open while the stall is tracked */
    struct rdm1_exchange oldest;
    struct rdm1_first_transmission first;
    uint32_t reply_frame;       /* the frame of the reply to the oldest call; 0 until that comes */
    enum rdm1_evidence_gap gap; /* the gap, if any, that could hide that reply */
    uint64_t waiting, answered; /* counts of the stall's calls */
    uint64_t hidden; /* how many of the waiting calls may have had a timely reply that the capture lacks */
    /* The end of the oldest call's wait so far; a call sent before this belongs to the stall. */
    int64_t until_ns;

    /* Facts about the oldest call, for deciding whether later evidence withdraws the finding. */
    int64_t sent_ns, deadline_ns;
    uint64_t evidence_mark;
    bool proven;      /* a packet after the deadline shows that the capture lost no reply before it */
    uint64_t undated; /* how many messages a gap found later could hold from before the deadline */
};

struct rdm1_stalls {
    struct rdm1_stall *hung; /* the stall whose oldest call is still waiting */
    struct rdm1_stall *late; /* the latest stall whose oldest call was answered, or may have been */
};

/*
 * Raises or updates the stall's finding. It is hung_call while there is neither a reply nor a gap that could
 * hide one, and otherwise stalled_call.
 */
void rdm1_stall_update(struct rdm1_stall *stall, struct rdm1_judge *judge);
/* Frees a stall, which may be NULL, without notifying the listeners. */
void rdm1_stall_free(struct rdm1_stall *stall);

/*
 * Raises long_operation: judge->call has waited for `ns`, in an operation that is allowed to take that long.
 */
void rdm1_raise_long_operation(struct rdm1_judge *judge, int64_t ns);

#endif
