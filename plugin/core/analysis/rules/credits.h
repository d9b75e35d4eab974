/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One requester's credits (RFC 8166 section 3.3.1). A grant is an absolute limit, and a lowered one can
 * cross calls already sent, so the n-th call is allowed when any earlier reply allowed it.
 */
#ifndef RDM1_RULES_CREDITS_H
#define RDM1_RULES_CREDITS_H

#include "core/analysis/judge.h"

struct rdm1_credits {
    uint64_t calls, replies;
    uint64_t limit;                /* the highest (replies + grant) so far */
    uint32_t granted, grant_frame; /* the latest; the frame is 0 before the first */
    bool starved;
    int64_t starved_since;
    /* For the note, which stays open: how often a call took the last credit, and how long none was left. */
    uint64_t starvations;
    int64_t starved_ns;
    uint32_t least_granted;
    struct rdm1_finding *note;
};

/* Whether one more call of `side` would be an overrun, as far as the capture shows. */
bool rdm1_credits_exhausted(const struct rdm1_credits *credits, const struct rdm1_evidence *evidence,
                            int side);
/* The event is a call. Returns whether a grant that was seen allows it. */
bool rdm1_credits_call(struct rdm1_credits *credits, struct rdm1_judge *judge);
/* The event is a reply, which frees the credits of `calls` calls that have been counted. */
void rdm1_credits_reply(struct rdm1_credits *credits, struct rdm1_judge *judge, uint32_t calls,
                        struct rdm1_account_change *change);
/* A call that has been counted is taken to have had a reply that the capture lacks. */
void rdm1_credits_presume_reply(struct rdm1_credits *credits, uint32_t calls);
/* Ends a stretch without a credit, as when the connection closes. Returns how long it was. */
int64_t rdm1_credits_settle(struct rdm1_credits *credits, int64_t ns);

/* The connection has ended. */
void rdm1_credits_finish(struct rdm1_credits *credits, const struct rdm1_judge *judge);

static inline uint32_t rdm1_credits_inflight(const struct rdm1_credits *credits)
{
    return (uint32_t)(credits->calls - credits->replies);
}

#endif
