/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The connections that have something to be judged at a later time, whether or not a packet comes. */
#ifndef RDM1_ANALYSIS_DEADLINES_H
#define RDM1_ANALYSIS_DEADLINES_H

#include "state.h"

void rdm1_deadline_move(struct rdm1_state *state, int64_t ns);

/* The connection is to be judged at this time, unless it will be sooner. */
static inline void rdm1_deadline_set(struct rdm1_state *state, int64_t ns)
{
    if (ns < state->deadline_ns)
        rdm1_deadline_move(state, ns);
}

static inline void rdm1_deadline_clear(struct rdm1_state *state)
{
    rdm1_deadline_move(state, RDM1_NEVER);
}

/* Clears the earliest deadline and returns its connection, or returns NULL if none has come by this time. */
struct rdm1_state *rdm1_deadline_take(struct rdm1_capture_state *capture, int64_t ns);

#endif
