/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Judges each call at its deadline, on the evidence up to then. A wait that is certain stands. Only evidence
 * that is about the time before the deadline can withdraw it: a drop count, a hole that may be that old, or
 * the lag between merged recordings.
 */
#ifndef RDM1_ANALYSIS_WAITS_H
#define RDM1_ANALYSIS_WAITS_H

#include "state.h"

/* RDM1_NEVER when the user has turned stalls off. */
int64_t rdm1_waits_deadline(const struct rdm1_state *state, const struct rdm1_pending *pending);
/* Judges the calls of `requester` at the judge's time. Returns when to do that again, or RDM1_NEVER. */
int64_t rdm1_waits_check(struct rdm1_state *state, struct rdm1_judge *judge, int requester);
/* The event is a missing range, which has been added to the evidence. */
void rdm1_waits_hole(struct rdm1_state *state, struct rdm1_judge *judge);
/* The event is the reply to `pending`. `unsure` is why it may answer another call with the same XID. */
void rdm1_waits_answered(struct rdm1_state *state, struct rdm1_judge *judge, struct rdm1_pending *pending,
                         enum rdm1_evidence_gap unsure);
/* The call `before` of the connection `old` has been sent again, as `pending`. */
void rdm1_waits_resent(struct rdm1_state *old, const struct rdm1_pending *before, struct rdm1_state *state,
                       const struct rdm1_pending *pending);
/* The capture ends at a time that the file does not give, with the connection open. */
void rdm1_waits_unknown_end(struct rdm1_state *state, struct rdm1_judge *judge, int requester);
/* No more evidence will come: closes the findings, and limits the coverage by the calls that are undecided.
 */
void rdm1_waits_finish(struct rdm1_state *state, struct rdm1_judge *judge, int requester);

/* How far the transport has got with one side, also after the connection's last event. */
struct rdm1_progress rdm1_progress_of(const struct rdm1_state *state, int side);

#endif
