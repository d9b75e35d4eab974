/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A server that refuses every NFS call. One PROG_UNAVAIL, PROG_MISMATCH or AUTH_ERROR is a mount's ordinary
 * probing, and so is a burst of them when a security context expires.
 */
#ifndef RDM1_RULES_REFUSED_CALLS_H
#define RDM1_RULES_REFUSED_CALLS_H

#include "core/analysis/judge.h"

/* The calls between two hosts that were refused since the last one that was carried out. */
struct rdm1_refused_calls {
    struct rdm1_finding first; /* a draft for the first of them, with a reference to its connection */
    enum rdm1_rpc_status status;
    uint64_t count;
    bool beyond_null; /* not all of them were NULL calls */
    bool served;      /* an earlier call was carried out */
    bool reported;
};

/* The event is the reply to judge->call. */
void rdm1_refused_calls_count(struct rdm1_refused_calls *refused, struct rdm1_judge *judge);
/* The hosts make no more calls. */
void rdm1_refused_calls_finish(struct rdm1_refused_calls *refused, struct rdm1_judge *judge);
void rdm1_refused_calls_clear(struct rdm1_refused_calls *refused);

#endif
