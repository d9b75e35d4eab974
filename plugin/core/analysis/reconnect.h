/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Recognises calls that are retransmitted on a new connection between the same hosts (RFC 8167 section 5.4).
 */
#ifndef RDM1_ANALYSIS_RECONNECT_H
#define RDM1_ANALYSIS_RECONNECT_H

#include "state.h"

enum {
    /*
     * A requester retransmits as soon as it has reconnected, so only a connection's first calls are looked
     * up.
     */
    RDM1_RESENT_CALLS = 256,
    RDM1_RESENT_CONNECTIONS = 8
};

/*
 * Checks whether the new call `pending` retransmits an earlier one. If that was unanswered, the two become
 * one exchange.
 */
void rdm1_reconnect_check(struct rdm1_state *state, struct rdm1_judge *judge, struct rdm1_pending *pending);

#endif
