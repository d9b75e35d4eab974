/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A finding, with whose it is. It is counted, since its text may be brought up to date while others hold it.
 */
#ifndef RDM1_ANALYSIS_FINDING_H
#define RDM1_ANALYSIS_FINDING_H

#include "core/event/connection.h"
#include "core/nfs/procedure.h"
#include "rules/rule.h"

struct rdm1_finding {
    enum rdm1_rule_id rule;
    struct rdm1_connection *connection; /* see rdm1_connection_resolve */
    int side;                           /* who is at fault, or whose bytes they are */
    uint32_t frame;
    uint32_t xid;
    struct rdm1_procedure procedure; /* of a call that stalled or hung */
    bool has_xid;
    bool lawful;       /* a reaction that the peer's conduct called for */
    bool explained;    /* a stall that another finding has caused */
    uint32_t at, size; /* as for struct rdm1_sink */
    void *message;     /* the `user` of the Send that it is about, or NULL */
    char *text;
};

/* A counted copy, which holds its connection and its own copy of `text`. */
struct rdm1_finding *rdm1_finding_new(const struct rdm1_finding *model, const char *text);
struct rdm1_finding *rdm1_finding_ref(struct rdm1_finding *finding);
void rdm1_finding_unref(void *finding);
/* `finding` may be NULL. */
G_GNUC_PRINTF(2, 3) void rdm1_finding_reword(struct rdm1_finding *finding, const char *format, ...);

#endif
