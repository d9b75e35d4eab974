/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "credits.h"

#include <inttypes.h>

#include "core/codec/xdr.h"

/* A reply that the capture lacks may have granted any number of credits, and so allows every later call. */
static enum rdm1_evidence_gap hides_grant(const struct rdm1_credits *credits,
                                          const struct rdm1_evidence *evidence, int requester)
{
    return rdm1_either(rdm1_hides_message(evidence, !requester, RDM1_NO_POSITION), credits->unknown);
}

bool rdm1_credits_exhausted(const struct rdm1_credits *credits, const struct rdm1_evidence *evidence,
                            int side)
{
    return credits->calls >= MAX(credits->limit, 1) && hides_grant(credits, evidence, side) == RDM1_CERTAIN;
}

static void raise_overrun(const struct rdm1_credits *credits, struct rdm1_judge *judge)
{
    uint32_t inflight = rdm1_credits_inflight(credits);

    if (credits->grant_frame == 0)
        rdm1_find(judge, RULE_CREDIT_OVERRUN, 0, 0,
                  "%u calls are in flight, but a connection has 1 credit until its first reply", inflight);
    else
        rdm1_find(judge, RULE_CREDIT_OVERRUN, 0, 0, "%u calls are in flight, but frame %u granted %u",
                  inflight, credits->grant_frame, credits->granted);
}

static void note_starvation(struct rdm1_credits *credits, struct rdm1_judge *judge)
{
    struct rdm1_finding draft = rdm1_draft(judge, RULE_CREDIT_STARVED);

    if (credits->starvations++ > 0) {
        credits->least_granted = MIN(credits->least_granted, credits->granted);
        if (credits->note)
            credits->note->until_ns = judge->ns;
        return;
    }
    credits->least_granted = credits->granted;
    credits->note =
        rdm1_open(judge, &draft, "this call takes the last credit: %u in flight, and frame %u granted %u",
                  rdm1_credits_inflight(credits), credits->grant_frame, credits->granted);
}

bool rdm1_credits_call(struct rdm1_credits *credits, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    enum rdm1_evidence_gap unseen = hides_grant(credits, judge->evidence, event->side);
    /* The initial credit counts only if the capture shows that this is really the connection's first call. */
    uint64_t limit = MAX(credits->limit, unseen == RDM1_CERTAIN);

    credits->calls++;
    if (credits->calls <= limit)
        rdm1_can_judge(judge, RULE_CREDIT_OVERRUN,
                       rdm1_hides_calls_in_flight(judge->evidence, event->side, limit - credits->calls));
    else if (rdm1_can_judge_absence(judge, RULE_CREDIT_OVERRUN, unseen))
        raise_overrun(credits, judge);

    /*
     * The first call of a connection always takes its only credit, which is not worth a note. If the capture
     * began late, starvation is judged by the grants that it shows.
     */
    if (credits->calls < limit || (credits->calls == 1 && credits->grant_frame == 0) ||
        (unseen != RDM1_CERTAIN && (unseen != RDM1_LATE_START || credits->grant_frame == 0)))
        return credits->calls <= limit;
    if (!credits->starved)
        credits->starved_since = event->ns;
    credits->starved = true;
    if (credits->calls == limit)
        note_starvation(credits, judge);
    return credits->calls <= limit;
}

void rdm1_credits_reply(struct rdm1_credits *credits, struct rdm1_judge *judge, uint32_t calls,
                        struct rdm1_account_change *change)
{
    const struct rdm1_event *event = judge->event;
    uint32_t grant = event->send.message->credit;

    if (grant == 0)
        rdm1_find(judge, RULE_ZERO_GRANT, RDM1_AT_CREDIT, XDR_WORD,
                  "the reply grants 0 credits, which would block the requester permanently");
    change->grants = true;
    change->grant = grant;
    credits->replies += calls;
    credits->granted = grant;
    credits->grant_frame = event->frame;
    /*
     * A grant of 0 counts as 1. It has its own finding, and would otherwise make every later call an overrun.
     */
    credits->limit = MAX(credits->limit, credits->replies + MAX(grant, 1));
    if (credits->starved && credits->calls < credits->limit)
        change->starved_ns = rdm1_credits_settle(credits, event->ns);
}

void rdm1_credits_presume_reply(struct rdm1_credits *credits, uint32_t calls)
{
    credits->replies += calls;
    credits->limit = MAX(credits->limit, credits->replies + credits->granted);
}

void rdm1_credits_describe(const struct rdm1_credits *credits, const struct rdm1_evidence *evidence, int side,
                           struct rdm1_side_state *state)
{
    if (rdm1_hides_call(evidence, side) != RDM1_CERTAIN ||
        hides_grant(credits, evidence, side) != RDM1_CERTAIN)
        return;
    rdm1_side_set(state, RDM1_SIDE_IN_FLIGHT, rdm1_credits_inflight(credits));
    rdm1_side_set(state, RDM1_SIDE_CREDITS, (uint32_t)(credits->limit - MIN(credits->calls, credits->limit)));
    rdm1_side_set(state, RDM1_SIDE_GRANTED, credits->granted);
}

void rdm1_credits_restore(struct rdm1_credits *credits, const struct rdm1_judge *judge,
                          const struct rdm1_side_state *state, uint32_t hidden)
{
    const uint32_t in_flight = state->values[RDM1_SIDE_IN_FLIGHT], granted = state->values[RDM1_SIDE_GRANTED];

    rdm1_credits_settle(credits, judge->ns);
    credits->unknown =
        rdm1_side_knows(state, RDM1_SIDE_CREDITS) && hidden != UINT32_MAX ? RDM1_CERTAIN : RDM1_LEFT_OUT;
    if (credits->unknown != RDM1_CERTAIN)
        return;
    /* A reply that matches no call gives no credit back, so the `hidden` calls must hold none. */
    credits->calls = credits->replies + in_flight - hidden;
    if (granted == 0 && state->values[RDM1_SIDE_CREDITS] == 0 && credits->grant_frame == 0)
        return;
    credits->limit = credits->calls + state->values[RDM1_SIDE_CREDITS];
    credits->grant_frame =
        granted == credits->granted && credits->grant_frame != 0 ? credits->grant_frame : judge->frame;
    credits->granted = granted;
}

int64_t rdm1_credits_settle(struct rdm1_credits *credits, int64_t ns)
{
    int64_t stretch = credits->starved ? MAX(ns - credits->starved_since, 0) : 0;

    credits->starved = false;
    credits->starved_ns = rdm1_later(credits->starved_ns, stretch);
    return stretch;
}

void rdm1_credits_finish(struct rdm1_credits *credits, const struct rdm1_judge *judge)
{
    char time[RDM1_DURATION_SIZE];

    if (credits->note && credits->starvations > 1)
        rdm1_finding_reword(
            credits->note,
            "%" PRIu64
            " calls took the last credit, with grants as low as %u; no credit was left for %s in total",
            credits->starvations, credits->least_granted, rdm1_duration(credits->starved_ns, time));
    rdm1_close(judge, &credits->note);
}
