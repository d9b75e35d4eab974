/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Checks how a reply answers its call: with an RDMA_ERROR, an RPC error, an NFS status, or a success where
 * the call had to be refused.
 */
#ifndef RDM1_RULES_OUTCOME_H
#define RDM1_RULES_OUTCOME_H

#include "core/analysis/judge.h"

/*
 * Checks `reply`, the current event. judge->call is its call, or NULL. `fault` is the rule that obliged the
 * responder to refuse the call, or RULE_COUNT. `unsure` is the gap, if any, that could hide another call with
 * the same XID.
 */
void rdm1_outcome_check(struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply, enum rdm1_rule_id fault,
                        enum rdm1_evidence_gap unsure);

#endif
