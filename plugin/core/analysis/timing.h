/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Splits the response time of one exchange into round trip, server, transfer and recovery. No part is
 * negative.
 */
#ifndef RDM1_ANALYSIS_TIMING_H
#define RDM1_ANALYSIS_TIMING_H

#include "listener.h"

struct rdm1_timing {
    int64_t since_ns; /* the time of the exchange's latest step */
    int64_t lost_ns;  /* the connection's total recovery time at that step */
    struct {
        int64_t first_ns, last_ns;
        bool begun;
    } transfers[2];    /* [0] for RDMA Reads, [1] for RDMA Writes */
    int64_t queued_ns; /* the part of the apparent server time that was spent in a queue on the path */
    bool fetches;      /* the responder must fetch Read chunks */
};

/* Starts the timing at the call in `event`. */
void rdm1_timing_call(struct rdm1_timing *timing, struct rdm1_exchange *exchange,
                      const struct rdm1_event *event);
/* Notes that the call has been ACKed. `resent_ns` is the time of the requester's latest retransmission. */
void rdm1_timing_arrived(struct rdm1_timing *timing, struct rdm1_exchange *exchange, int64_t resent_ns);
/*
 * Adds the time up to `event`: an RDMA Read, a Read response, an RDMA Write or the reply. `reading` says that
 * Read data was outstanding before the event. `lost_ns` is the connection's total recovery time.
 */
void rdm1_timing_step(struct rdm1_timing *timing, struct rdm1_exchange *exchange,
                      const struct rdm1_event *event, bool reading, int64_t lost_ns);
/* Makes the parts final. Call it after the step for the reply. */
void rdm1_timing_end(const struct rdm1_timing *timing, struct rdm1_exchange *exchange,
                     const struct rdm1_path *path, enum rdm1_end responder);

#endif
