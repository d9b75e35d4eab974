/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tracks delegation recalls and client owners across links, since one client can cause another's retry loop.
 */
#ifndef RDM1_RULES_SERVER_STATE_H
#define RDM1_RULES_SERVER_STATE_H

#include "core/analysis/judge.h"

/* A CB_RECALL for which no DELEGRETURN has been seen. */
struct rdm1_recall {
    struct rdm1_ends hosts; /* the client that holds the delegation, and the server */
    uint64_t stateid;
    uint32_t frame;
    int64_t ns;
    bool refused;
};

/* Records any recall, DELEGRETURN or client owner in judge->call, a COMPOUND or CB_COMPOUND. */
void rdm1_server_state_add(struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply);
/* The latest recall that the responder of judge->call has sent since `since_ns`, or NULL. */
const struct rdm1_recall *rdm1_server_recall(const struct rdm1_judge *judge, int64_t since_ns);
/* Another host that gave this server the same client owner as the requester of judge->call, or NULL. */
const struct rdm1_endpoint *rdm1_host_with_same_owner(const struct rdm1_judge *judge);

#endif
