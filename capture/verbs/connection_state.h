/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The private state of a connection, and the functions that record its failures. */
#ifndef RDM1_VERBS_CONNECTION_STATE_H
#define RDM1_VERBS_CONNECTION_STATE_H

#include "connection.h"
#include "library.h"

struct verbs_connection {
    struct verbs_library verbs;
    struct verbs_cm_library cm;
    struct verbs_request request;
    struct verbs_connection_info info;
    struct verbs_failure failure;
    /*
     * Why the connection ended; its result is VERBS_DONE while the connection is up. The first cause is kept.
     */
    struct verbs_failure end;
    bool established, disconnected;
    bool flushed; /* the queue pair is in the error state; the event with the cause may still follow */

    struct rdma_event_channel *channel;
    struct rdma_cm_id *id;
    struct ibv_pd *pd;
    struct ibv_comp_channel *completions;
    struct ibv_cq *cq;  /* shared by the send and receive queues */
    GPtrArray *regions; /* of struct ibv_mr: the regions registered for the peer */

    /*
     * One memory region holds the receive buffers, followed by the send buffers. Both kinds complete in
     * order.
     */
    uint8_t *buffers;
    size_t buffers_size;
    struct ibv_mr *buffers_region;
    uint32_t *received_sizes;
    uint64_t sends_posted, sends_completed, receives_completed, receives_taken;
    uint8_t *message; /* a copy of the latest message, so that its buffer can be reposted at once */
};

/* Records a failure for verbs_connection_failure, and returns `result`. */
enum verbs_result verbs_fail(struct verbs_connection *c, enum verbs_result result, const char *name,
                             int code);
/* Records the failure, with errno `number`, of a library call that locks memory. */
enum verbs_result verbs_fail_to_lock(struct verbs_connection *c, const char *call, int number);
/* Waits until one of at most three descriptors is readable. */
enum verbs_result verbs_await(struct verbs_connection *c, const int *fds, size_t count, int64_t deadline);

#endif
