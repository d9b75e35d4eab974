/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A finding, with a reference count. Most findings are closed when they are raised. An open finding describes
 * a problem that is still going on: its rule may update it, and finally closes or withdraws it.
 */
#ifndef RDM1_ANALYSIS_FINDING_H
#define RDM1_ANALYSIS_FINDING_H

#include "core/event/connection.h"
#include "core/nfs/procedure.h"
#include "rules/rule.h"

enum rdm1_finding_state {
    RDM1_FINDING_CLOSED,
    RDM1_FINDING_OPEN,
    RDM1_FINDING_WITHDRAWN, /* later evidence has disproved it */
};

/* While a finding is open, only its connection, its frames and its XID are fixed. */
struct rdm1_finding {
    enum rdm1_rule_id rule;
    enum rdm1_finding_state state;
    uint32_t revision;                  /* how often the listeners have been notified of it before */
    uint64_t serial;                    /* findings are numbered in the order in which they are raised */
    struct rdm1_connection *connection; /* see rdm1_connection_resolve */
    int side;                           /* the side that is at fault, or that sent the bytes */
    /* A permitted reaction to the peer's fault, which --judge does not hold against this side. */
    bool provoked_by_peer;
    /* A note that describes most of its link's calls, and so belongs in the diagnosis. */
    bool covers_most_calls;
    bool superseded; /* withdrawn only because another finding now covers the same problem */
    uint32_t frame;
    uint32_t call_frame; /* the frame of the call that the finding is about, if that is another frame; or 0 */
    uint32_t original_frame; /* the frame of the message that this one repeats, or 0 */
    int64_t ns, until_ns;    /* when the problem began, and the time up to which it has lasted */
    bool has_xid;
    uint32_t xid;
    struct rdm1_procedure procedure; /* the procedure of the call that stalled or hung */
    uint32_t at, size;          /* the faulty bytes of the message; size is 0 if no bytes in particular */
    void *message;              /* the `user` of the Send that the finding is about, or NULL */
    struct rdm1_finding *cause; /* another finding that explains this one, or NULL */
    const char *advice;         /* static text that overrides the rule's advice, or NULL */
    char *text;
};

/*
 * Copies `draft` into a finding with one reference. It takes ownership of `text`, and takes references to the
 * connection and the cause.
 */
struct rdm1_finding *rdm1_finding_new(const struct rdm1_finding *draft, char *text);
/* The finding may be NULL in rdm1_finding_ref, rdm1_finding_unref and rdm1_finding_reword. */
struct rdm1_finding *rdm1_finding_ref(struct rdm1_finding *finding);
void rdm1_finding_unref(void *finding);
G_GNUC_PRINTF(2, 3) void rdm1_finding_reword(struct rdm1_finding *finding, const char *format, ...);

void rdm1_finding_set_cause(struct rdm1_finding *finding, struct rdm1_finding *cause);

#endif
