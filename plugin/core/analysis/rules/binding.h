/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Chunks against the NFS operation (RFC 8267): a faultless header can still put data in the wrong place.
 * These rules need only inline bytes. They pass over other programs, NULL, what RPCSEC_GSS wraps, and an
 * exchange that already has an error.
 */
#ifndef RDM1_RULES_BINDING_H
#define RDM1_RULES_BINDING_H

#include "core/analysis/offers.h"

/* What the reply's rules must know of the call. */
struct rdm1_binding {
    uint32_t results; /* READs and READLINKs, each of which may have a Write chunk */
    bool complete;    /* there are no others */
};

/* The event is judge->call. `threshold` is its reply's, or 0; `unknown` is why, if the capture is. */
void rdm1_binding_call(struct rdm1_binding *binding, struct rdm1_judge *judge,
                       const struct rdm1_rpc_call *rpc, uint32_t threshold, enum rdm1_evidence_gap unknown);
/* The event is the reply to judge->call, whose chunks it returns as they were offered. */
void rdm1_binding_reply(const struct rdm1_binding *binding, struct rdm1_judge *judge,
                        const struct rdm1_rpc_reply *rpc, const struct rdm1_offer *offer);
/* Whether a reply to this call may return a Write chunk without segments. */
bool rdm1_binding_may_decline(const struct rdm1_call *call);

#endif
