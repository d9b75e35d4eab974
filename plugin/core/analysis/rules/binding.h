/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Checks chunks against the NFS operation (RFC 8267): a valid header can still put data in the wrong place.
 * These rules need only the inline bytes. They skip other programs, NULL, messages that RPCSEC_GSS wraps, and
 * exchanges that already have an error.
 */
#ifndef RDM1_RULES_BINDING_H
#define RDM1_RULES_BINDING_H

#include "core/analysis/offers.h"

/* Facts about the call that the checks of its reply need. */
struct rdm1_binding {
    uint32_t results; /* the number of READs and READLINKs, each of which may have a Write chunk */
    bool complete;    /* the whole call was read, so `results` is exact */
};

/*
 * Checks the chunks of judge->call, which is the current event. `threshold` is the inline threshold for the
 * reply, or 0 if it is not known; `unknown` is the evidence gap that hides it, if any.
 */
void rdm1_binding_call(struct rdm1_binding *binding, struct rdm1_judge *judge,
                       const struct rdm1_rpc_call *rpc, uint32_t threshold, enum rdm1_evidence_gap unknown);
/* Checks the reply to judge->call. The caller has verified that the reply returns the offered chunks. */
void rdm1_binding_reply(const struct rdm1_binding *binding, struct rdm1_judge *judge,
                        const struct rdm1_rpc_reply *rpc, const struct rdm1_offer *offer);
/* Whether the reply to this call may return a Write chunk with no segments. */
bool rdm1_binding_may_decline(const struct rdm1_call *call);

#endif
