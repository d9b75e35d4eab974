/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tracks a connection's pending calls, from the call until its reply or until the analysis gives up on it. */
#ifndef RDM1_ANALYSIS_CALLS_H
#define RDM1_ANALYSIS_CALLS_H

#include "state.h"

enum {
    /* A call whose reply the capture may have lost gives its credit back after this many later calls. */
    RDM1_CALLS_TO_PRESUME_REPLY = 256,
    /*
     * Only this many such calls are kept, so that a lossy capture needs no more memory than a complete one.
     */
    RDM1_MAX_PRESUMED_ANSWERED = 1024,
};

static inline struct rdm1_pending *rdm1_pending_of(struct rdm1_call *call)
{
    return (struct rdm1_pending *)call;
}

struct rdm1_pending *rdm1_calls_find(const struct rdm1_state *state, int requester, uint32_t xid);
/* Adds the current event as a pending call, and makes it judge->call. Its XID must not be pending. */
struct rdm1_pending *rdm1_calls_add(struct rdm1_state *state, struct rdm1_judge *judge);
/* Stores the call's chunks, for checking its RDMA operations and its reply. */
void rdm1_calls_keep_offer(struct rdm1_state *state, struct rdm1_judge *judge, struct rdm1_pending *pending);
/* Removes a call. If its Read chunks were never complete, the partial call is delivered at `frame`. */
void rdm1_calls_remove(struct rdm1_state *state, struct rdm1_pending *pending, uint32_t frame);
/* Delivers the requester's partly reassembled calls at `frame`, because no more of their data will come. */
void rdm1_calls_stop_reading(struct rdm1_state *state, int requester, uint32_t frame);
/*
 * Presumes that the capture lost the call's reply. The call frees its credit, but is kept in case the reply
 * comes.
 */
void rdm1_calls_presume_reply(struct rdm1_state *state, struct rdm1_pending *pending);
/* Removes a call whose reply, if there was one, is hidden by `gap`. */
void rdm1_calls_give_up(struct rdm1_state *state, struct rdm1_pending *pending, enum rdm1_evidence_gap gap);
void rdm1_calls_clear(struct rdm1_state *state);

/* Notes that the responder has ACKed everything that `requester` sent before `position`. */
void rdm1_calls_acked(struct rdm1_state *state, const struct rdm1_judge *judge, int requester,
                      int64_t position);

static inline bool rdm1_call_is_acknowledged(const struct rdm1_state *state, const struct rdm1_call *call)
{
    return call->end <= state->sides[call->side].recovery.acked;
}

/* The evidence gap that could hide the call's reply, or RDM1_CERTAIN. */
enum rdm1_evidence_gap rdm1_calls_reply_hidden(const struct rdm1_state *state,
                                               const struct rdm1_pending *pending);
/* How long the call has waited by `ns`, counting only the time in which a connection was open. */
int64_t rdm1_calls_waited(const struct rdm1_state *state, const struct rdm1_pending *pending, int64_t ns);
struct rdm1_first_transmission rdm1_calls_first_transmission(const struct rdm1_state *state,
                                                             const struct rdm1_pending *pending);

#endif
