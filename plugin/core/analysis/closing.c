/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "closing.h"

#include "calls.h"
#include "rules/framing.h"
#include "rules/set_up.h"

void rdm1_closing_down(struct rdm1_state *state, enum rdm1_close_reason reason, int side, int64_t ns)
{
    if (state->down)
        return;
    state->down = true;
    state->down_ns = ns;
    state->connection->totals->close_reason = reason;
    state->connection->totals->closed_by = reason == RDM1_OPEN ? RDM1_NO_SIDE : side;
}

static void check_retries(struct rdm1_state *state, struct rdm1_judge *judge, bool closing)
{
    const struct rdm1_finding model = judge->model;

    for (int side = 0; side < 2 && !state->down; side++) {
        int64_t ns = rdm1_recovery_check_retries(&state->sides[side].recovery, judge, side, closing);
        if (ns != 0)
            rdm1_closing_down(state, RDM1_CLOSED_RETRIES, side, ns);
    }
    judge->model = model;
}

/* Its responder sends nothing more. */
static void report_unanswered(struct rdm1_state *state, struct rdm1_judge *judge, int requester)
{
    enum rdm1_evidence_gap unconfirmed = state->sides[!requester].close_unconfirmed;
    const struct rdm1_totals *totals = state->connection->totals;
    /* Only a FIN leaves the responder a way to answer. */
    bool given_up = totals->closed_by == requester && (totals->close_reason == RDM1_CLOSED_RESET ||
                                                       totals->close_reason == RDM1_CLOSED_DISCONNECT);

    judge->model.side = !requester;
    judge->model.frame = state->close_frame;
    for (GList *link = state->sides[requester].pending.head; link; link = link->next) {
        struct rdm1_pending *pending = link->data;
        const struct rdm1_exchange *exchange = &pending->call.exchange;
        if (pending->call.faulty || pending->reported)
            continue;
        pending->reported = true;
        rdm1_judge_call(judge, &pending->call);
        if (rdm1_can_judge(judge, RULE_UNANSWERED_CALL,
                           rdm1_either(rdm1_calls_reply_hidden(state, pending), unconfirmed)))
            rdm1_find(rdm1_judge_reaction(judge, given_up || pending->call.unservable), RULE_UNANSWERED_CALL,
                      0, 0, "the connection closed with no reply to the call in frame %u (XID 0x%08x)",
                      exchange->call_frame, exchange->xid);
    }
    judge->call = NULL;
}

static void report_unfinished(struct rdm1_state *state, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_junk *frame = &event->close.frame;
    struct rdm1_pending *pending = frame->has_xid ? rdm1_calls_find(state, !event->side, frame->xid) : NULL;

    judge->model.frame = state->close_frame;
    if (rdm1_can_judge(judge, RULE_INCOMPLETE_FRAME, event->unconfirmed))
        rdm1_report_junk(judge, frame, "the connection closed");
    /* If this was a reply, its call is not unanswered as well. */
    if (pending)
        pending->reported = true;
    else if (!frame->has_xid)
        rdm1_evidence_add(&state->evidence, event->side, INT64_MAX,
                          &(struct rdm1_missing){RDM1_NO_TRACE, .messages = 1});
}

void rdm1_closing_take(struct rdm1_state *state, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    struct rdm1_side *side = &state->sides[event->side];
    enum rdm1_close_reason reason = event->close.reason;

    if (reason == RDM1_CLOSED_REJECTED && !rdm1_report_rejection(judge))
        return;
    if (state->close_frame == 0) {
        state->close_frame = event->frame;
        check_retries(state, judge, true);
        rdm1_closing_down(state, reason, event->side, event->ns);
    }
    if (side->closed)
        return;
    side->closed = true;
    side->close_unconfirmed = event->unconfirmed;
    rdm1_calls_stop_reading(state, event->side, event->frame);
    if (event->close.unfinished)
        report_unfinished(state, judge);
    rdm1_credits_settle(&state->sides[!event->side].credits,
                        &state->connection->totals->requesters[!event->side], state->down_ns);
    /* A disconnect has no sequence number, and the acknowledgement that shows a lost reply may cross it. */
    for (int requester = 0; requester < 2; requester++)
        if (state->sides[!requester].closed &&
            (state->sides[requester].closed || !rdm1_has_queue_pairs(state->connection->transport)))
            report_unanswered(state, judge, requester);
}

void rdm1_closing_end(struct rdm1_state *state, struct rdm1_judge *judge)
{
    struct rdm1_connection *c = state->connection;
    const struct rdm1_finding model = judge->model;

    if (rdm1_check_answered(judge))
        rdm1_closing_down(state, RDM1_CLOSED_RETRIES, c->client, c->set_up.last_ns);
    judge->model = model;
    check_retries(state, judge, false);
    rdm1_closing_down(state, RDM1_OPEN, RDM1_NO_SIDE, judge->event->ns);
    for (int side = 0; side < 2; side++) {
        struct rdm1_requester_totals *totals = &c->totals->requesters[side];
        rdm1_credits_settle(&state->sides[side].credits, totals, state->down_ns);
        totals->inline_threshold = rdm1_threshold(state->capture, c, side);
        rdm1_recovery_sum_up(&state->sides[side].recovery);
        if (state->sides[!side].closed)
            report_unanswered(state, judge, side);
        if (c->totals->messages > 0 &&
            (!c->seen[side] ||
             rdm1_hides_message(&state->evidence, side, INT64_MAX - 1) == RDM1_ONE_DIRECTION))
            rdm1_coverage_limit(&state->capture->coverage, RDM1_ONE_DIRECTION, c->first_frame, RULE_COUNT,
                                NULL);
    }
}

static void check_hung(struct rdm1_state *state, struct rdm1_judge *judge, struct rdm1_side *side)
{
    const struct rdm1_coverage *coverage = &state->capture->coverage;
    struct rdm1_pending *oldest = NULL;
    uint64_t waiting = 0;

    for (GList *link = side->pending.head; link; link = link->next) {
        struct rdm1_pending *pending = link->data;
        enum rdm1_evidence_gap hidden =
            rdm1_either(rdm1_calls_reply_hidden(state, pending), side->resend_hidden);
        if (pending->call.faulty || pending->moved_on)
            continue;
        waiting += hidden == RDM1_CERTAIN;
        if (!rdm1_is_stall(state->capture, rdm1_calls_waited(state, pending, state->down_ns)))
            continue;
        rdm1_judge_call(judge, &pending->call);
        judge->model.frame = pending->call.exchange.call_frame;
        /* A reply may have been dropped together with its acknowledgement. */
        if (rdm1_can_judge(
                judge, RULE_HUNG_CALL,
                rdm1_either(hidden, coverage->dropped_packets > 0 ? RDM1_CAPTURE_LOSS : RDM1_CERTAIN)) &&
            (!oldest || pending->call.exchange.first_frame < oldest->call.exchange.first_frame))
            oldest = pending;
    }
    if (oldest) {
        struct rdm1_first_sending first = rdm1_calls_first_sending(state, oldest);
        rdm1_judge_call(judge, &oldest->call);
        rdm1_stalls_hung(&side->stalls, judge, &first, waiting,
                         state->down_ns - oldest->call.exchange.first_ns);
    }
    judge->call = NULL;
    rdm1_stalls_finish(&side->stalls, judge);
}

void rdm1_closing_forget(struct rdm1_state *state, struct rdm1_judge *judge)
{
    for (struct rdm1_side *side = state->sides; side < state->sides + 2; side++) {
        check_hung(state, judge, side);
        while (side->written_off.head || side->pending.head) {
            struct rdm1_pending *pending =
                (side->written_off.head ? side->written_off.head : side->pending.head)->data;
            rdm1_calls_give_up(state, pending, rdm1_calls_reply_hidden(state, pending));
        }
    }
}
