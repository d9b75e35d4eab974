/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calls of a connection that await their replies, from when they are made until they are given up. */
#ifndef RDM1_ANALYSIS_CALLS_H
#define RDM1_ANALYSIS_CALLS_H

#include "state.h"

enum {
    /* A call whose reply may have been lost gives its credit back after this many later calls, */
    RDM1_CALLS_TO_PRESUME_REPLY = 256,
    /* and is forgotten when this many more are presumed answered. So a lossy capture takes no more memory. */
    RDM1_MAX_PRESUMED_ANSWERED = 1024,
};

static inline struct rdm1_pending *rdm1_pending_of(struct rdm1_call *call)
{
    return (struct rdm1_pending *)call;
}

struct rdm1_pending *rdm1_calls_find(const struct rdm1_state *state, int requester, uint32_t xid);
/* The event is a call with an XID that is not pending. It becomes judge->call. */
struct rdm1_pending *rdm1_calls_add(struct rdm1_state *state, struct rdm1_judge *judge);
/* Keeps what a reply will be compared with. */
void rdm1_calls_keep_offer(struct rdm1_state *state, struct rdm1_judge *judge, struct rdm1_pending *pending);
/* `frame` is where a call whose chunks never came whole is shown. */
void rdm1_calls_remove(struct rdm1_state *state, struct rdm1_pending *pending, uint32_t frame);
/* No more data of its calls will come, so those that still lack some are shown in this frame. */
void rdm1_calls_stop_reading(struct rdm1_state *state, int requester, uint32_t frame);
/* The call stays known, in case its reply comes, but holds no credit. */
void rdm1_calls_presume_reply(struct rdm1_state *state, struct rdm1_pending *pending);
/* Removes a call whose reply, if it had one, is missing for this cause. */
void rdm1_calls_give_up(struct rdm1_state *state, struct rdm1_pending *pending, enum rdm1_evidence_gap gap);
void rdm1_calls_clear(struct rdm1_state *state);

/* The peer of `requester` has all that it sent before this position. */
void rdm1_calls_acked(struct rdm1_state *state, const struct rdm1_judge *judge, int requester,
                      int64_t position);

static inline bool rdm1_call_is_acknowledged(const struct rdm1_state *state, const struct rdm1_call *call)
{
    return call->end <= state->sides[call->side].recovery.acked;
}

/* Why the capture may lack its reply. */
enum rdm1_evidence_gap rdm1_calls_reply_hidden(const struct rdm1_state *state,
                                               const struct rdm1_pending *pending);
/* How long it has waited on connections that were open, by this time. */
int64_t rdm1_calls_waited(const struct rdm1_state *state, const struct rdm1_pending *pending, int64_t ns);
struct rdm1_first_transmission rdm1_calls_first_transmission(const struct rdm1_state *state,
                                                             const struct rdm1_pending *pending);

#endif
