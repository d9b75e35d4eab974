/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One side's latest Sends, Reads and Writes, so that a NAK or a resend can be said to be for one of them. */
#ifndef RDM1_ANALYSIS_OPERATIONS_H
#define RDM1_ANALYSIS_OPERATIONS_H

#include "listener.h"

enum {
    RDM1_MAX_OPERATIONS = 1024,
    RDM1_OPERATION_TEXT_SIZE = 200,
};

enum rdm1_conduct {
    RDM1_KEPT_TO_RULES, /* inside a segment on offer, or within the grant */
    RDM1_BROKE_RULES,
    RDM1_CONDUCT_UNKNOWN,
};

struct rdm1_operation {
    int64_t position, end;
    int64_t ns;
    int64_t acked; /* how far its sender had been acknowledged by then */
    uint32_t frame, length;
    uint32_t number; /* the handle of a Read or Write; iWARP's number for a Send */
    uint32_t xid;
    struct rdm1_procedure procedure;
    union {
        uint32_t call_frame;  /* of a Read or Write */
        uint32_t invalidated; /* by a reply that `invalidates` */
    };
    uint32_t inflight, granted; /* at a call */
    uint8_t kind;               /* of event */
    uint8_t role, conduct;
    bool has_xid, invalidates;
    /* The capture may lack the reply to a Read's or Write's call, or a new call that offers its memory. */
    bool offer_in_doubt;
    uint8_t invalidation; /* its conduct in that: whether its call offered the handle */
};

struct rdm1_operations {
    struct rdm1_operation *ring;
    uint32_t size, first, count;
    uint32_t longest; /* the length of any so far; whoever sets one raises this */
};

/* Room for one more, all zero but for what the event says. Those before `acked` give way to it first. */
struct rdm1_operation *rdm1_operations_add(struct rdm1_operations *operations, const struct rdm1_event *event,
                                           int64_t acked);
/* Counted from the latest; NULL beyond the oldest. */
struct rdm1_operation *rdm1_operations_latest(const struct rdm1_operations *operations, uint32_t back);
/* The one that takes this position, or NULL. */
const struct rdm1_operation *rdm1_operations_at(const struct rdm1_operations *operations, int64_t position);
void rdm1_operations_clear(struct rdm1_operations *operations);

/* "the RDMA Write of 4096 bytes in frame 9 (for NFSv3 READ, called in frame 7)". Takes NULL. Returns `text`.
 */
const char *rdm1_operation_text(const struct rdm1_operation *operation, enum rdm1_transport transport,
                                char text[RDM1_OPERATION_TEXT_SIZE]);

#endif
