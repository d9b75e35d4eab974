/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The finding for calls of one requester that wait past their deadline. It lies on the oldest of them. */
#ifndef RDM1_RULES_STALLS_H
#define RDM1_RULES_STALLS_H

#include "core/analysis/judge.h"

/* How a call fared on the connection where it was first sent. */
struct rdm1_first_sending {
    struct rdm1_connection *connection;
    int side;
    bool acknowledged;
    bool abandoned;  /* NAKed, and never sent again there */
    bool reading;    /* the responder's RDMA Read for it has not got all its data */
    int64_t down_ns; /* of the connection, or RDM1_NEVER */
};

struct rdm1_stall {
    struct rdm1_finding *finding; /* open */
    struct rdm1_exchange oldest;
    struct rdm1_first_sending first;
    uint32_t reply_frame;       /* 0 until the oldest call's reply has come */
    enum rdm1_evidence_gap gap; /* why the capture may lack that reply */
    uint64_t waiting, answered; /* of its calls */
    uint64_t hidden;            /* of those that are waiting, how many may have had a reply in time */
    int64_t until_ns; /* how long the oldest call has waited. A call that began earlier is part of it. */

    /* Of the oldest call, for deciding whether later evidence undoes the finding. */
    int64_t sent_ns, deadline_ns;
    uint64_t evidence_mark;
    bool proven;      /* a packet after the deadline has shown that no reply was lost before it */
    uint64_t undated; /* messages that a later hole could hold, and that may be older than the deadline */
};

struct rdm1_stalls {
    struct rdm1_stall *hung; /* its oldest call is still waiting */
    struct rdm1_stall *late; /* the latest whose oldest call has had its reply, or may have */
};

/* Raises the stall's finding, or brings it up to date: hung_call while there is neither a reply nor a gap. */
void rdm1_stall_report(struct rdm1_stall *stall, struct rdm1_judge *judge);
/* It notifies no listener. Takes NULL. */
void rdm1_stall_free(struct rdm1_stall *stall);

/* judge->call has waited for `ns`, in an operation that may take that long. */
void rdm1_report_long_operation(struct rdm1_judge *judge, int64_t ns);

#endif
