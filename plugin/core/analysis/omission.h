/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The analysis's part in an omission: the calls and the credits at its end. */
#ifndef RDM1_ANALYSIS_OMISSION_H
#define RDM1_ANALYSIS_OMISSION_H

#include "judge.h"

struct rdm1_state;

/* Adds the values of each side as a requester, as far as the capture makes them certain. */
void rdm1_omission_sides(const struct rdm1_connection *connection, struct rdm1_side_state sides[2]);
void rdm1_omission_take(struct rdm1_state *state, struct rdm1_judge *judge);

#endif
