/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A queue of connections, ordered by the time of their next timed check. A check is due whether or not a
 * packet comes.
 */
#ifndef RDM1_ANALYSIS_DEADLINES_H
#define RDM1_ANALYSIS_DEADLINES_H

#include "state.h"

void rdm1_deadline_move(struct rdm1_state *state, int64_t ns);

/* Schedules a check of the connection at `ns`, unless an earlier one is scheduled. */
static inline void rdm1_deadline_set(struct rdm1_state *state, int64_t ns)
{
    if (ns < state->deadline_ns)
        rdm1_deadline_move(state, ns);
}

static inline void rdm1_deadline_clear(struct rdm1_state *state)
{
    rdm1_deadline_move(state, RDM1_NEVER);
}

/* Removes the earliest deadline and returns its connection. Returns NULL if no deadline is due by `ns`. */
struct rdm1_state *rdm1_deadline_take(struct rdm1_capture_state *capture, int64_t ns);

#endif
