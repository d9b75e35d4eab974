/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How a connection ends, and what becomes of the calls that are pending then. */
#ifndef RDM1_ANALYSIS_CLOSING_H
#define RDM1_ANALYSIS_CLOSING_H

#include "state.h"

/* `side` has ended the connection. Only the first thing that ends it counts. */
void rdm1_closing_down(struct rdm1_state *state, enum rdm1_close_reason reason, int side, int64_t ns);
/*
 * The connection is down while a side has used up its retries, and up again if that is withdrawn. Returns
 * when to check again, or RDM1_NEVER.
 */
int64_t rdm1_closing_check_retries(struct rdm1_state *state, struct rdm1_judge *judge, bool closing);
/* The event is a close. */
void rdm1_closing_take(struct rdm1_state *state, struct rdm1_judge *judge);
/* The connection has no more events. It may have been open until the judge's time. */
void rdm1_closing_end(struct rdm1_state *state, struct rdm1_judge *judge);
/* Its calls will not be sent again on another connection either. */
void rdm1_closing_forget(struct rdm1_state *state, struct rdm1_judge *judge);

#endif
