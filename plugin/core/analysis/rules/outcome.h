/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a reply says of its call: an RDMA_ERROR, an RPC error, an NFS status, or a success that must not be.
 */
#ifndef RDM1_RULES_OUTCOME_H
#define RDM1_RULES_OUTCOME_H

#include "core/analysis/judge.h"

/*
 * The event is a reply, to judge->call if that is known. `fault` is why the call had to be refused, or
 * RULE_COUNT; `unsure` is why it may answer another call with the same XID.
 */
void rdm1_outcome_check(struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply, enum rdm1_rule_id fault,
                        enum rdm1_evidence_gap unsure);

#endif
