/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds stalled and hung calls. Each call is checked at its deadline, on the evidence up to then. Only
 * evidence about the time before the deadline can withdraw the finding: a drop count, a missing range that
 * may be that old, or the lag between merged recordings.
 */
#ifndef RDM1_ANALYSIS_WAITS_H
#define RDM1_ANALYSIS_WAITS_H

#include "state.h"

/* The time at which a call becomes overdue; RDM1_NEVER if the user has turned stall detection off. */
int64_t rdm1_waits_deadline(const struct rdm1_state *state, const struct rdm1_pending *pending);
/* Checks the calls of `requester` at the judge's time. Returns when to check again, or RDM1_NEVER. */
int64_t rdm1_waits_check(struct rdm1_state *state, struct rdm1_judge *judge, int requester);
/* Reviews the stalls after an RDM1_EVENT_MISSING, which must already be in the evidence. */
void rdm1_waits_hole(struct rdm1_state *state, struct rdm1_judge *judge);
/*
 * Updates the stalls for the reply to `pending`. `unsure` is the gap, if any, that could hide another call
 * with this XID.
 */
void rdm1_waits_answered(struct rdm1_state *state, struct rdm1_judge *judge, struct rdm1_pending *pending,
                         enum rdm1_evidence_gap unsure);
/*
 * Moves a hang to the new connection when its call `before`, from the connection `old`, is retransmitted as
 * `pending`.
 */
void rdm1_waits_resent(struct rdm1_state *old, const struct rdm1_pending *before, struct rdm1_state *state,
                       const struct rdm1_pending *pending);
/* Counts the calls that are still waiting at the end of a file that does not say when the recording ended. */
void rdm1_waits_unknown_end(struct rdm1_state *state, struct rdm1_judge *judge, int requester);
/*
 * Closes the stall findings when no more evidence will come, and records hung_call as skipped for undecided
 * calls.
 */
void rdm1_waits_finish(struct rdm1_state *state, struct rdm1_judge *judge, int requester);

/* The transport's progress on one side. This also works after the connection's last event. */
struct rdm1_progress rdm1_progress_of(const struct rdm1_state *state, int side);

#endif
