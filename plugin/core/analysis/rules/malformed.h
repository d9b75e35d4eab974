/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Detects an RPC header, or the fixed part of an NFS result, that is too short although the capture has the
 * whole message.
 */
#ifndef RDM1_RULES_MALFORMED_H
#define RDM1_RULES_MALFORMED_H

#include "core/analysis/judge.h"

/* Checks judge->call, whose RPC message has `length` bytes and is not reduced. */
void rdm1_check_call_is_whole(struct rdm1_judge *judge, uint32_t length);
/*
 * Checks `reply`, the current event. `unsure` is the gap, if any, that makes its match with judge->call
 * uncertain.
 */
void rdm1_check_reply_is_whole(struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply,
                               enum rdm1_evidence_gap unsure);

#endif
