/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Turns a connection's events into the periods of its link, as the client sees them: what passes the tap on
 * its way to the server left the client earlier, and what passes on its way to the client has yet to arrive.
 */
#ifndef RDM1_ANALYSIS_PERIODS_H
#define RDM1_ANALYSIS_PERIODS_H

#include "state.h"

/* Each event, before the rules have it: what it acknowledges. */
void rdm1_periods_acked(struct rdm1_state *state, const struct rdm1_event *event);
/* Each event that the rules have taken. */
void rdm1_periods_event(struct rdm1_state *state, const struct rdm1_event *event);

/* The event is this call. */
void rdm1_periods_call(struct rdm1_state *state, struct rdm1_pending *pending,
                       const struct rdm1_event *event);
/* The event is an RDMA Read for the call, its response, or an RDMA Write. */
void rdm1_periods_transfer(struct rdm1_state *state, struct rdm1_pending *pending,
                           const struct rdm1_event *event);
/* The event is this reply. `pending` is NULL when the capture lacks the call. */
void rdm1_periods_reply(struct rdm1_state *state, struct rdm1_pending *pending,
                        const struct rdm1_event *event, const struct rdm1_nfs_reply *reply);
/* The call `before` of the connection `old` has been sent again as `pending`. */
void rdm1_periods_resent(struct rdm1_state *old, struct rdm1_pending *before,
                         const struct rdm1_pending *pending);
/* The connection has gone down. */
void rdm1_periods_down(struct rdm1_state *state);
/* The first event after an omission has this time. Calls may have been waiting until then. */
void rdm1_periods_end_omission(struct rdm1_state *state, int64_t ns);

#endif
