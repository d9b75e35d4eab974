/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "credits.h"

#include "core/codec/xdr.h"

/* A reply that the capture lacks may have granted any number, and so allows every later call. */
static enum rdm1_evidence_gap hides_grant(const struct rdm1_evidence *evidence, int requester)
{
    return rdm1_hides_message(evidence, !requester, RDM1_NO_POSITION);
}

bool rdm1_credits_exhausted(const struct rdm1_credits *credits, const struct rdm1_evidence *evidence,
                            int side)
{
    return credits->calls >= MAX(credits->limit, 1) && hides_grant(evidence, side) == RDM1_CERTAIN;
}

static void report_overrun(const struct rdm1_credits *credits, struct rdm1_judge *judge)
{
    uint32_t inflight = rdm1_credits_inflight(credits);

    if (credits->grant_frame == 0)
        rdm1_find(&judge->sink, RULE_CREDIT_OVERRUN, 0, 0,
                  "call %u in flight, but a connection has 1 credit until its first reply", inflight);
    else
        rdm1_find(&judge->sink, RULE_CREDIT_OVERRUN, 0, 0, "call %u in flight, but frame %u granted %u",
                  inflight, credits->grant_frame, credits->granted);
}

bool rdm1_credits_call(struct rdm1_credits *credits, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    struct rdm1_requester_totals *totals = &event->connection->totals->requesters[event->side];
    enum rdm1_evidence_gap unseen = hides_grant(judge->evidence, event->side);
    /* Only a connection's true first call has a credit without a grant. */
    uint64_t limit = MAX(credits->limit, unseen == RDM1_CERTAIN);

    credits->calls++;
    totals->max_inflight = MAX(totals->max_inflight, rdm1_credits_inflight(credits));
    if (credits->calls <= limit)
        rdm1_can_judge(judge, RULE_CREDIT_OVERRUN,
                       rdm1_hides_calls_in_flight(judge->evidence, event->side, limit - credits->calls));
    else if (rdm1_can_judge_absence(judge, RULE_CREDIT_OVERRUN, unseen))
        report_overrun(credits, judge);

    /* Every connection spends its only credit on its first call. After a late start, the grants seen count.
     */
    if (credits->calls < limit || (credits->calls == 1 && credits->grant_frame == 0) ||
        (unseen != RDM1_CERTAIN && (unseen != RDM1_LATE_START || credits->grant_frame == 0)))
        return credits->calls <= limit;
    if (!credits->starved)
        credits->starved_since = event->ns;
    credits->starved = true;
    if (credits->calls == limit)
        rdm1_find(&judge->sink, RULE_CREDIT_STARVED, 0, 0,
                  "call %u in flight takes the last credit; frame %u granted %u",
                  rdm1_credits_inflight(credits), credits->grant_frame, credits->granted);
    return credits->calls <= limit;
}

void rdm1_credits_reply(struct rdm1_credits *credits, struct rdm1_judge *judge, uint32_t calls)
{
    const struct rdm1_event *event = judge->event;
    struct rdm1_requester_totals *totals = &event->connection->totals->requesters[!event->side];
    uint32_t grant = event->send.message->credit;

    if (grant == 0)
        rdm1_find(&judge->sink, RULE_ZERO_GRANT, RDM1_AT_CREDIT, XDR_WORD,
                  "the reply grants 0 credits, which would stop the requester for good");
    totals->min_grant = totals->granted ? MIN(totals->min_grant, grant) : grant;
    totals->max_grant = MAX(totals->max_grant, grant);
    totals->granted = true;
    credits->replies += calls;
    credits->granted = grant;
    credits->grant_frame = event->frame;
    /* A grant of 0 is reported once; holding the requester to it would blame every later call. */
    credits->limit = MAX(credits->limit, credits->replies + MAX(grant, 1));
    if (credits->starved && credits->calls < credits->limit)
        rdm1_credits_settle(credits, totals, event->ns);
}

void rdm1_credits_write_off(struct rdm1_credits *credits, uint32_t calls)
{
    credits->replies += calls;
}

void rdm1_credits_settle(struct rdm1_credits *credits, struct rdm1_requester_totals *totals, int64_t ns)
{
    /* Timestamps need not ascend, so the sum could overflow. */
    if (credits->starved && ns > credits->starved_since)
        totals->starved_ns += MIN(ns - credits->starved_since, INT64_MAX - totals->starved_ns);
    credits->starved = false;
}
