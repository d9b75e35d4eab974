/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An RPC header, or the fixed part of an NFS result, that ends early in a message which is whole. */
#ifndef RDM1_RULES_MALFORMED_H
#define RDM1_RULES_MALFORMED_H

#include "core/analysis/judge.h"

/* The RPC message of judge->call has `length` bytes, and no chunk has taken any out of it. */
void rdm1_check_call_is_whole(struct rdm1_judge *judge, uint32_t length);
/* The event is this reply. `unsure` is why it may not be the reply to judge->call. */
void rdm1_check_reply_is_whole(struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply,
                               enum rdm1_evidence_gap unsure);

#endif
