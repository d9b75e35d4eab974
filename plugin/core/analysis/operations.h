/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Remembers one side's latest Sends, RDMA Reads and RDMA Writes, so that a NAK or a retransmission can be
 * traced to its operation.
 */
#ifndef RDM1_ANALYSIS_OPERATIONS_H
#define RDM1_ANALYSIS_OPERATIONS_H

#include "listener.h"

enum {
    RDM1_MAX_OPERATIONS = 1024,
    RDM1_OPERATION_TEXT_SIZE = 200,
};

enum rdm1_conduct {
    RDM1_KEPT_TO_RULES, /* inside an offered segment, or within the grant */
    RDM1_BROKE_RULES,
    RDM1_CONDUCT_UNKNOWN,
};

struct rdm1_operation {
    int64_t position, end;
    int64_t ns;
    int64_t acked; /* the position up to which the sender had been ACKed at that time */
    uint32_t frame, length;
    uint32_t number; /* the handle of an RDMA Read or Write; the MSN of an iWARP Send */
    uint32_t xid;
    struct rdm1_procedure procedure;
    union {
        uint32_t call_frame;  /* for an RDMA Read or Write: the frame of its call */
        uint32_t invalidated; /* for a reply that `invalidates`: the handle */
    };
    uint32_t inflight, granted; /* for a call: the credits in use and granted */
    uint8_t kind;               /* an enum rdm1_event_kind */
    uint8_t role, conduct;
    bool has_xid, invalidates;
    /*
     * For an RDMA Read or Write: the capture may lack the reply to its call, or a new call that offers the
     * same memory.
     */
    bool offer_in_doubt;
    bool unconfirmed;     /* no later packet of the requester shows that the capture has its last call */
    uint8_t invalidation; /* an enum rdm1_conduct: whether the call offered the invalidated handle */
};

struct rdm1_operations {
    struct rdm1_operation *ring;
    uint32_t size, first, count;
    uint32_t longest; /* the greatest `length` so far; the caller updates it */
};

/*
 * Adds an operation with only the event's fields set. Operations before position `acked` are the first to be
 * dropped.
 */
struct rdm1_operation *rdm1_operations_add(struct rdm1_operations *operations, const struct rdm1_event *event,
                                           int64_t acked);
/* The operation `back` places before the latest, or NULL if there is none. */
struct rdm1_operation *rdm1_operations_latest(const struct rdm1_operations *operations, uint32_t back);
/* The operation that occupies this position, or NULL. */
const struct rdm1_operation *rdm1_operations_at(const struct rdm1_operations *operations, int64_t position);
void rdm1_operations_clear(struct rdm1_operations *operations);

/*
 * Describes an operation, which may be NULL: "the RDMA Write of 4096 bytes in frame 9 (for the NFSv3 READ
 * call in frame 7)". Returns `text`.
 */
const char *rdm1_operation_text(const struct rdm1_operation *operation, enum rdm1_transport transport,
                                char text[RDM1_OPERATION_TEXT_SIZE]);

#endif
