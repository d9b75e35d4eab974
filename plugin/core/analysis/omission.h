/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The analysis's handling of an omission: it saves and restores the pending calls and the credits. */
#ifndef RDM1_ANALYSIS_OMISSION_H
#define RDM1_ANALYSIS_OMISSION_H

#include "judge.h"

struct rdm1_state;

/* Adds each side's calls in flight, credits and grant to `sides`, if the capture makes them certain. */
void rdm1_omission_sides(const struct rdm1_connection *connection, struct rdm1_side_state sides[2]);
void rdm1_omission_take(struct rdm1_state *state, struct rdm1_judge *judge);

#endif
