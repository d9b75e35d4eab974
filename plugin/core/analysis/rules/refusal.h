/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Explains a fatal NAK or an iWARP Terminate: which operation was refused, and which end is at fault. */
#ifndef RDM1_RULES_REFUSAL_H
#define RDM1_RULES_REFUSAL_H

#include "core/analysis/judge.h"
#include "core/analysis/operations.h"

/*
 * Raises rdma_refused for the current event. `operations` are those of the end that gets the refusal. If a
 * later drop count could cast doubt on the blame, it returns the open finding, and otherwise NULL.
 */
struct rdm1_finding *rdm1_raise_refusal(struct rdm1_judge *judge, const struct rdm1_operations *operations);
/* Closes that finding, which may be NULL, once drops have been counted or no count can come. */
void rdm1_close_refusal(const struct rdm1_judge *judge, struct rdm1_finding **finding);
/*
 * Call this at the end of a connection, with the operations of `side`. A Terminate is the last that a side
 * sends, so the check is skipped if the capture lacks the end of what it sent.
 */
void rdm1_check_lost_terminate(struct rdm1_judge *judge, const struct rdm1_operations *operations, int side);

#endif
