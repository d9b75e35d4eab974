/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Turns a connection's events into the periods of its link, in the client's time: a packet to the server left
 * the client before it passed the tap, and a packet to the client arrives after that.
 */
#ifndef RDM1_ANALYSIS_PERIODS_H
#define RDM1_ANALYSIS_PERIODS_H

#include "state.h"

/* Handles the ACK in an event. Call it for each event, before the rules run. */
void rdm1_periods_acked(struct rdm1_state *state, const struct rdm1_event *event);
/* Handles the rest of an event. Call it for each event that the rules have accepted. */
void rdm1_periods_event(struct rdm1_state *state, const struct rdm1_event *event);

/*
 * Since `from_ns`, the event's sender may have sent calls, or replies to pending calls, that cannot be read.
 */
void rdm1_periods_hole(struct rdm1_state *state, const struct rdm1_event *event, int64_t from_ns);

/* Starts the periods of the call in `event`. */
void rdm1_periods_call(struct rdm1_state *state, struct rdm1_pending *pending,
                       const struct rdm1_event *event);
/* Adds the transfer time of an RDMA Read, Read response or RDMA Write for the call `pending`. */
void rdm1_periods_transfer(struct rdm1_state *state, struct rdm1_pending *pending,
                           const struct rdm1_event *event);
/* For an RDMA operation that matches no known chunk. Its time is still not the server's. */
void rdm1_periods_unmatched_transfer(struct rdm1_state *state, const struct rdm1_event *event);
/* Ends the periods of the call that `event` answers. `pending` is NULL if the capture lacks the call. */
void rdm1_periods_reply(struct rdm1_state *state, struct rdm1_pending *pending,
                        const struct rdm1_event *event, const struct rdm1_nfs_reply *reply);
/* Handles the retransmission of the call `before`, from the connection `old`, as `pending`. */
void rdm1_periods_resent(struct rdm1_state *old, struct rdm1_pending *before,
                         const struct rdm1_pending *pending);
/* Ends the periods of a connection that has gone down. */
void rdm1_periods_down(struct rdm1_state *state);
/*
 * Call this with the time of the first event after an omission. Until then, unseen calls may have been
 * waiting.
 */
void rdm1_periods_end_omission(struct rdm1_state *state, int64_t ns);

#endif
