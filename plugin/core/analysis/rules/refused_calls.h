/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Detects a server that refuses every NFS call. A single PROG_UNAVAIL, PROG_MISMATCH or AUTH_ERROR is normal
 * while a mount probes the server, and so is a burst of them when a security context expires.
 */
#ifndef RDM1_RULES_REFUSED_CALLS_H
#define RDM1_RULES_REFUSED_CALLS_H

#include "core/analysis/judge.h"

/* The calls on one link that were refused since the last successful call. */
struct rdm1_refused_calls {
    /* A draft of the finding, on the first refusal; it holds a reference to its connection. */
    struct rdm1_finding first;
    enum rdm1_rpc_status status;
    uint64_t count;
    bool beyond_null; /* a call other than NULL was refused */
    bool served;      /* an earlier call other than NULL succeeded */
    bool raised;
};

/* Counts the reply to judge->call. */
void rdm1_refused_calls_count(struct rdm1_refused_calls *refused, struct rdm1_judge *judge);
/* Raises the finding, at the end of the link, if no call ever succeeded. */
void rdm1_refused_calls_finish(struct rdm1_refused_calls *refused, struct rdm1_judge *judge);
void rdm1_refused_calls_clear(struct rdm1_refused_calls *refused);

#endif
