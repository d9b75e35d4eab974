/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where the time of one exchange goes: to the path, the server, the transfer or recovery. No part is
 * negative. */
#ifndef RDM1_ANALYSIS_TIMING_H
#define RDM1_ANALYSIS_TIMING_H

#include "listener.h"

struct rdm1_timing {
    int64_t since_ns; /* its latest step */
    int64_t lost_ns;  /* all that recovery had cost the connection by then */
    struct {
        int64_t first_ns, last_ns;
        bool begun;
    } transfers[2];    /* its Reads, and its Writes */
    int64_t queued_ns; /* of the time that seems to be the server's, what was spent in a queue on the path */
    bool fetches;      /* the responder must read some of the call */
};

/* The event is the call. */
void rdm1_timing_call(struct rdm1_timing *timing, struct rdm1_exchange *exchange,
                      const struct rdm1_event *event);
/* The call has been acknowledged; its sender last had to send something again at `resent_ns`. */
void rdm1_timing_arrived(struct rdm1_timing *timing, struct rdm1_exchange *exchange, int64_t resent_ns);
/*
 * The event is a Read, its response, a Write or the reply. `reading`: data was still to come before it.
 * `lost_ns` is all that recovery has cost the connection.
 */
void rdm1_timing_step(struct rdm1_timing *timing, struct rdm1_exchange *exchange,
                      const struct rdm1_event *event, bool reading, int64_t lost_ns);
/* After the step for its reply. */
void rdm1_timing_end(const struct rdm1_timing *timing, struct rdm1_exchange *exchange,
                     const struct rdm1_path *path, enum rdm1_end responder);

#endif
