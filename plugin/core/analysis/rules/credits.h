/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One requester's credits (RFC 8166 section 3.3.1). A grant is an absolute limit. A reply that lowers the
 * grant can cross calls that were already sent, so a call is allowed if any earlier reply allowed it.
 */
#ifndef RDM1_RULES_CREDITS_H
#define RDM1_RULES_CREDITS_H

#include "core/analysis/judge.h"

struct rdm1_credits {
    uint64_t calls, replies;
    uint64_t limit;                /* the highest value of (replies + grant) so far */
    uint32_t granted, grant_frame; /* the latest grant and its frame, which is 0 before the first grant */
    bool starved;
    int64_t starved_since;
    /*
     * Figures for the open credit_starved note: how often a call took the last credit, and for how long no
     * credit was left.
     */
    uint64_t starvations;
    int64_t starved_ns;
    uint32_t least_granted;
    struct rdm1_finding *note;
    enum rdm1_evidence_gap unknown; /* RDM1_LEFT_OUT after an omission that did not record the credits */
};

/* Whether one more call from `side` would overrun its credits, as far as the capture shows. */
bool rdm1_credits_exhausted(const struct rdm1_credits *credits, const struct rdm1_evidence *evidence,
                            int side);
/* Counts the current event as a call. Returns whether a grant in the capture allows the call. */
bool rdm1_credits_call(struct rdm1_credits *credits, struct rdm1_judge *judge);
/* Counts the current event as a reply, which applies its grant and returns `calls` credits. */
void rdm1_credits_reply(struct rdm1_credits *credits, struct rdm1_judge *judge, uint32_t calls,
                        struct rdm1_account_change *change);
/* Returns the credits of `calls` calls whose replies the capture is presumed to have lost. */
void rdm1_credits_presume_reply(struct rdm1_credits *credits, uint32_t calls);
/* Ends the current period without a credit, if there is one, and returns its length. */
int64_t rdm1_credits_settle(struct rdm1_credits *credits, int64_t ns);

/* Closes the credit_starved note at the end of the connection. */
void rdm1_credits_finish(struct rdm1_credits *credits, const struct rdm1_judge *judge);

static inline uint32_t rdm1_credits_inflight(const struct rdm1_credits *credits)
{
    return (uint32_t)(credits->calls - credits->replies);
}
/*
 * rdm1_credits_describe saves the credit account for an omission, unless the capture lacks messages.
 * rdm1_credits_restore resumes it after the omission, with `hidden` calls in flight that were left out.
 */
void rdm1_credits_describe(const struct rdm1_credits *credits, const struct rdm1_evidence *evidence, int side,
                           struct rdm1_side_state *state);
void rdm1_credits_restore(struct rdm1_credits *credits, const struct rdm1_judge *judge,
                          const struct rdm1_side_state *state, uint32_t hidden);

#endif
