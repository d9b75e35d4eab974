/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What can go wrong before a connection is made. */
#ifndef RDM1_RULES_SET_UP_H
#define RDM1_RULES_SET_UP_H

#include "core/analysis/judge.h"

/* Once the request has been seen. */
void rdm1_check_path_mtu(struct rdm1_judge *judge);
/* The event is a close that rejects. Returns false when that is only the end of an unanswered request. */
bool rdm1_report_rejection(struct rdm1_judge *judge);
/* The connection has no more events. Returns whether its request went unanswered. */
bool rdm1_check_answered(struct rdm1_judge *judge);

#endif
