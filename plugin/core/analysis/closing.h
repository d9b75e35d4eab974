/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Handles the end of a connection, and the calls that are pending at that time. */
#ifndef RDM1_ANALYSIS_CLOSING_H
#define RDM1_ANALYSIS_CLOSING_H

#include "state.h"

/* Marks the connection as ended by `side`. Only the first end counts. */
void rdm1_closing_down(struct rdm1_state *state, enum rdm1_close_reason reason, int side, int64_t ns);
/*
 * Marks the connection as down while a side has run out of retries, and as up again if that finding is
 * withdrawn. Returns when to check again, or RDM1_NEVER.
 */
int64_t rdm1_closing_check_retries(struct rdm1_state *state, struct rdm1_judge *judge, bool closing);
/* Handles an RDM1_EVENT_CLOSE. */
void rdm1_closing_take(struct rdm1_state *state, struct rdm1_judge *judge);
/* Runs the end-of-connection checks. The connection may have been open until the judge's time. */
void rdm1_closing_end(struct rdm1_state *state, struct rdm1_judge *judge);
/*
 * Gives up on the connection's pending calls, once they can no longer be retransmitted on another connection.
 */
void rdm1_closing_forget(struct rdm1_state *state, struct rdm1_judge *judge);

#endif
