/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Calls that are sent again on a new connection between the same hosts (RFC 8167 section 5.4). */
#ifndef RDM1_ANALYSIS_RECONNECT_H
#define RDM1_ANALYSIS_RECONNECT_H

#include "state.h"

enum {
    /* A requester resends as soon as it has reconnected, so only the start of a connection is searched. */
    RDM1_RESENT_CALLS = 256,
    RDM1_RESENT_CONNECTIONS = 8
};

/* The event is the call `pending`. If that is an unanswered one again, the two become one exchange. */
void rdm1_reconnect_check(struct rdm1_state *state, struct rdm1_judge *judge, struct rdm1_pending *pending);

#endif
