/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What can go wrong before a connection is made. */
#ifndef RDM1_RULES_SET_UP_H
#define RDM1_RULES_SET_UP_H

#include "core/analysis/judge.h"

/* Once the request has been seen. */
void rdm1_check_path_mtu(struct rdm1_judge *judge);
/* Limits the coverage by what the snap length cut off the connection's set-up. */
void rdm1_note_cut_set_up(struct rdm1_judge *judge);
/* The event is a close that rejects. Returns false when that is only the end of an unanswered request. */
bool rdm1_report_rejection(struct rdm1_judge *judge);
/*
 * Raises, updates or withdraws *unanswered, the open finding for a request that is repeated in vain. With
 * `last`, the connection has no more events. Returns when to check again, or RDM1_NEVER.
 */
int64_t rdm1_check_answered(struct rdm1_finding **unanswered, struct rdm1_judge *judge, bool last);

#endif
