/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A requester's pending calls, and the grant that limits them (RFC 8166 section 3.3.1). */
#ifndef RDM1_LINK_CREDITS_H
#define RDM1_LINK_CREDITS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct pending_call {
    uint32_t xid, copies;
    int64_t sent_at;
    GList node;
};

struct credits {
    uint32_t grant, taken;
    GHashTable *by_xid;
    GQueue pending; /* oldest first */
};

void credits_init(struct credits *credits);
void credits_clear(struct credits *credits);

/* Returns true if the grant allows another call. `window` is the requester's own limit on calls in flight. */
bool credits_allow(const struct credits *credits, uint32_t window);
/*
 * Takes a credit for a call, even for a retransmission of a pending XID. The responder may drop a
 * retransmission, so one reply releases the credits of all copies.
 */
void credits_take(struct credits *credits, uint32_t xid, int64_t sent_at);
/* These two return NULL when there is no such call. */
struct pending_call *credits_find(const struct credits *credits, uint32_t xid);
struct pending_call *credits_oldest(const struct credits *credits);
/* Returns the time at which the oldest call times out, or DEADLINE_NEVER if no call is pending. */
int64_t credits_deadline(const struct credits *credits, int timeout_ms);
/*
 * These two free the call and release its credits. A grant of 0 counts as 1, or no call could ever be sent
 * again.
 */
void credits_answered(struct credits *credits, struct pending_call *call, uint32_t grant);
void credits_give_up(struct credits *credits, struct pending_call *call);

#endif
