/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What one client's calls say of a server's state that can explain another client's loop. */
#ifndef RDM1_RULES_SERVER_STATE_H
#define RDM1_RULES_SERVER_STATE_H

#include "core/analysis/judge.h"

/* A CB_RECALL for which no DELEGRETURN has been seen. */
struct rdm1_recall {
    struct rdm1_ends hosts; /* the holder of the delegation, and the server */
    uint64_t stateid;
    uint32_t frame;
    int64_t ns;
    bool refused;
};

/* The event is this reply to judge->call, which is a COMPOUND or a CB_COMPOUND. */
void rdm1_server_state_add(struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply);
/* The latest recall by the responder of judge->call since this time, or NULL. */
const struct rdm1_recall *rdm1_server_recall(const struct rdm1_judge *judge, int64_t since_ns);
/* Another host that has given that responder the same client owner as the call's requester, or NULL. */
const struct rdm1_endpoint *rdm1_server_rival(const struct rdm1_judge *judge);

#endif
