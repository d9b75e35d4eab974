/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rules for connection set-up: rejected and unanswered requests, and the path MTU. */
#ifndef RDM1_RULES_SET_UP_H
#define RDM1_RULES_SET_UP_H

#include "core/analysis/judge.h"

/* Compares the path MTU in the connection request with the port's active MTU. */
void rdm1_check_path_mtu(struct rdm1_judge *judge);
/* Records the checks that are skipped because the snap length cut the connection's set-up. */
void rdm1_note_cut_set_up(struct rdm1_judge *judge);
/*
 * Raises connection_rejected for the current event, a rejection. Returns false, and raises nothing, if the
 * event is only the client giving up on an unanswered request.
 */
bool rdm1_raise_rejection(struct rdm1_judge *judge);
/*
 * Raises, updates or withdraws *unanswered, the open finding for a connection request that is repeated
 * without an answer. `last` says that the connection has no more events. Returns when to check again, or
 * RDM1_NEVER.
 */
int64_t rdm1_check_answered(struct rdm1_finding **unanswered, struct rdm1_judge *judge, bool last);

#endif
