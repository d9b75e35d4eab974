/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A finding, and whose it is. Most are closed when they are raised. An open one describes trouble that is
 * still going on: its rule may update it, and in the end closes or withdraws it. It has a reference count.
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

/* Only the connection, the frames and the XID of an open finding stay the same. */
struct rdm1_finding {
    enum rdm1_rule_id rule;
    enum rdm1_finding_state state;
    uint32_t revision;                  /* how often the listeners have been notified of it before */
    uint64_t serial;                    /* in the order of raising */
    struct rdm1_connection *connection; /* see rdm1_connection_resolve */
    int side;                           /* who is at fault, or whose bytes they are */
    bool provoked_by_peer;              /* a lawful reaction, which is not held against a judged end */
    bool covers_most_calls; /* of a note: it describes most of its link's calls, and so belongs in the
                               diagnosis */
    bool superseded;        /* it was withdrawn only because another finding now covers the same trouble */
    uint32_t frame;
    uint32_t call_frame;     /* of the call that it is about, if that lies in another packet; or 0 */
    uint32_t original_frame; /* of the message that this one repeats, or 0 */
    int64_t ns, until_ns;    /* when the trouble began, and how long it has lasted */
    bool has_xid;
    uint32_t xid;
    struct rdm1_procedure procedure; /* of a call that stalled or hung */
    uint32_t at, size;               /* the bytes of the message at fault; size is 0 for none in particular */
    void *message;                   /* the `user` of the Send that it is about, or NULL */
    struct rdm1_finding *cause;      /* another finding that explains it, or NULL */
    const char *advice;              /* static text that is better than the rule's, or NULL */
    char *text;
};

/* A counted copy of `draft`, which takes `text` over, and references to the connection and the cause. */
struct rdm1_finding *rdm1_finding_new(const struct rdm1_finding *draft, char *text);
/* Each of these takes NULL. */
struct rdm1_finding *rdm1_finding_ref(struct rdm1_finding *finding);
void rdm1_finding_unref(void *finding);
G_GNUC_PRINTF(2, 3) void rdm1_finding_reword(struct rdm1_finding *finding, const char *format, ...);

void rdm1_finding_set_cause(struct rdm1_finding *finding, struct rdm1_finding *cause);

#endif
