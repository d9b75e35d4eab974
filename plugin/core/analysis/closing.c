/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "closing.h"

#include "calls.h"
#include "deadlines.h"
#include "periods.h"
#include "rules/framing.h"
#include "rules/refusal.h"
#include "rules/set_up.h"
#include "waits.h"

void rdm1_closing_down(struct rdm1_state *state, enum rdm1_close_reason reason, int side, int64_t ns)
{
    if (rdm1_is_down(state))
        return;
    state->down_ns = ns;
    if (reason != RDM1_OPEN)
        state->totals->last_ns = ns;
    state->totals->close_reason = reason;
    state->totals->closed_by = reason == RDM1_OPEN ? RDM1_NO_SIDE : side;
    if (rdm1_is_down(state))
        rdm1_periods_down(state);
}

int64_t rdm1_closing_check_retries(struct rdm1_state *state, struct rdm1_judge *judge, bool closing)
{
    int64_t next_ns = RDM1_NEVER;

    if (state->totals->close_reason == RDM1_CLOSED_RETRIES && state->close_frame == 0 &&
        state->sides[state->totals->closed_by].recovery.gave_up_ns == RDM1_NEVER) {
        state->down_ns = RDM1_NEVER;
        rdm1_closing_down(state, RDM1_OPEN, RDM1_NO_SIDE, RDM1_NEVER);
    }
    for (int side = 0; side < 2; side++) {
        struct rdm1_recovery *recovery = &state->sides[side].recovery;
        if (!rdm1_is_down(state) || recovery->gave_up_ns != RDM1_NEVER) {
            int64_t ns = rdm1_recovery_check_retries(recovery, judge, side, closing);
            next_ns = MIN(next_ns, ns);
        }
        if (recovery->gave_up_ns != RDM1_NEVER)
            rdm1_closing_down(state, RDM1_CLOSED_RETRIES, side, recovery->gave_up_ns);
    }
    return next_ns;
}

/* Whether the close was justified: the closer's peer broke the protocol, failed, or let a call hang. */
static bool close_was_provoked(const struct rdm1_state *state, const struct rdm1_finding *cause)
{
    int closer = state->totals->closed_by;

    return cause ? cause->side != closer : state->faulted[!closer] || state->sides[closer].stalls.hung;
}

static enum rdm1_evidence_gap reply_dropped(const struct rdm1_state *state,
                                            const struct rdm1_pending *pending)
{
    int requester = pending->call.side;
    int64_t from_ns = MAX(pending->sent_ns, rdm1_progress_of(state, !requester).complete_ns);

    return rdm1_drops_hide_replies(&state->capture->drops, state->connection->transport,
                                   state->sides[requester].pending.length, from_ns, state->close_ns);
}

/* Raises unanswered_call for each pending call of `requester`, whose responder will send nothing more. */
static void raise_unanswered(struct rdm1_state *state, struct rdm1_judge *judge, int requester)
{
    enum rdm1_evidence_gap unconfirmed = state->sides[!requester].close_unconfirmed;
    struct rdm1_finding *cause = rdm1_failures_ending(&state->capture->failures, state->connection);
    char closer[RDM1_ENDPOINT_TEXT_SIZE];
    struct rdm1_finding draft = {RULE_UNANSWERED_CALL,
                                 .connection = state->connection,
                                 .side = state->totals->closed_by,
                                 .frame = state->close_frame,
                                 .ns = state->close_ns,
                                 .until_ns = state->close_ns,
                                 .has_xid = true,
                                 .cause = cause};

    for (GList *link = state->sides[requester].pending.head; link; link = link->next) {
        struct rdm1_pending *pending = link->data;
        const struct rdm1_exchange *exchange = &pending->call.exchange;
        if (pending->call.errors > 0 || pending->state == RDM1_CALL_CUT_OFF ||
            (pending->state == RDM1_CALL_RESENT && !pending->resent_while_closing))
            continue;
        if (!pending->resent_while_closing)
            pending->state = RDM1_CALL_CUT_OFF;
        pending->resent_while_closing = false;
        judge->call = &pending->call;
        draft.xid = exchange->xid;
        draft.call_frame = exchange->call_frame;
        draft.procedure = exchange->procedure;
        draft.provoked_by_peer =
            close_was_provoked(state, cause) || (pending->call.has_chunks_on_rdm1 && draft.side != requester);
        if (rdm1_can_judge(judge, RULE_UNANSWERED_CALL,
                           rdm1_either(rdm1_either(rdm1_calls_reply_hidden(state, pending), unconfirmed),
                                       reply_dropped(state, pending))))
            pending->unanswered = rdm1_open(
                judge, &draft, "%s ended the connection with no reply to the call in frame %u (XID 0x%08x)",
                rdm1_host_text(&state->connection->ends.end[draft.side], closer), exchange->call_frame,
                exchange->xid);
    }
    judge->call = NULL;
}

static void raise_unfinished(struct rdm1_state *state, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_junk *frame = &event->close.partial_frame;
    struct rdm1_pending *pending = frame->has_xid ? rdm1_calls_find(state, !event->side, frame->xid) : NULL;

    if (rdm1_can_judge(judge, RULE_INCOMPLETE_FRAME, event->unconfirmed))
        rdm1_raise_junk(judge, frame, state->close_frame, "the connection closed");
    /* If the unfinished RDM1 frame was a reply, its call is not also raised as unanswered. */
    if (pending && pending->state == RDM1_CALL_WAITING)
        pending->state = RDM1_CALL_CUT_OFF;
    else if (!frame->has_xid)
        rdm1_evidence_add(&state->evidence, event->side, INT64_MAX,
                          &(struct rdm1_missing){RDM1_NO_TRACE, .messages = 1});
}

static void settle_credits(struct rdm1_state *state, int requester)
{
    int64_t starved_ns = rdm1_credits_settle(&state->sides[requester].credits, state->down_ns);
    struct rdm1_requester_totals *totals = &state->totals->requesters[requester];

    totals->starved_ns = rdm1_later(totals->starved_ns, starved_ns);
    totals->starved_at_end_ns = rdm1_later(totals->starved_at_end_ns, starved_ns);
}

void rdm1_closing_take(struct rdm1_state *state, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    struct rdm1_side *side = &state->sides[event->side];
    enum rdm1_close_reason reason = event->close.reason;

    if (reason == RDM1_CLOSED_REJECTED && !rdm1_raise_rejection(judge))
        return;
    if (state->close_frame == 0) {
        rdm1_closing_check_retries(state, judge, true);
        state->close_frame = event->frame;
        state->close_ns = event->ns;
        /* If the capture lost the DREQ, the DREP still shows that the peer closed first. */
        rdm1_closing_down(state, reason, event->side ^ event->close.answers, event->ns);
        rdm1_deadline_set(state, event->ns);
    }
    if (side->closed)
        return;
    side->closed = true;
    side->close_unconfirmed = event->unconfirmed;
    rdm1_calls_stop_reading(state, event->side, event->frame);
    if (event->close.unfinished)
        raise_unfinished(state, judge);
    settle_credits(state, !event->side);
    /*
     * On a queue pair, wait for both closes: a DREQ has no PSN, so it may cross the ACK that reveals a lost
     * reply.
     */
    for (int requester = 0; requester < 2; requester++)
        if (state->sides[!requester].closed &&
            (state->sides[requester].closed || !rdm1_has_queue_pairs(state->connection->transport)))
            raise_unanswered(state, judge, requester);
}

void rdm1_closing_end(struct rdm1_state *state, struct rdm1_judge *judge)
{
    struct rdm1_connection *c = state->connection;

    rdm1_deadline_clear(state);
    rdm1_note_cut_set_up(judge);
    if (rdm1_closing_check_retries(state, judge, false) != RDM1_NEVER && state->capture->end_unknown)
        rdm1_can_judge(judge, RULE_RETRIES_EXHAUSTED, RDM1_UNKNOWN_END);
    rdm1_check_answered(&state->request_unanswered, judge, true);
    if (state->request_unanswered)
        rdm1_closing_down(state, RDM1_CLOSED_RETRIES, c->client, c->set_up.last_ns);
    rdm1_close(judge, &state->request_unanswered);
    for (int side = 0; side < 2 && state->capture->end_unknown && !rdm1_is_down(state); side++)
        rdm1_waits_unknown_end(state, judge, side);
    rdm1_closing_down(state, RDM1_OPEN, RDM1_NO_SIDE, judge->ns - state->capture->lag_ns);
    for (int side = 0; side < 2; side++) {
        state->sides[side].complete_ns = c->source ? c->progress(c->source, side).complete_ns : 0;
        settle_credits(state, side);
        state->totals->requesters[side].inline_threshold = rdm1_threshold(state->capture, c, side);
        rdm1_credits_finish(&state->sides[side].credits, judge);
        rdm1_recovery_finish(&state->sides[side].recovery, judge, side);
        if (!state->refused && state->totals->messages > 0)
            rdm1_check_lost_terminate(judge, &state->sides[side].operations, side);
        if (state->sides[!side].closed)
            raise_unanswered(state, judge, side);
        if (state->totals->messages > 0 &&
            (!c->seen[side] ||
             rdm1_hides_message(&state->evidence, side, INT64_MAX - 1) == RDM1_ONE_DIRECTION))
            rdm1_coverage_missing(&state->capture->coverage, RDM1_ONE_DIRECTION, c->first_frame,
                                  RDM1_IN_ANY_PACKET, NULL);
    }
}

void rdm1_closing_forget(struct rdm1_state *state, struct rdm1_judge *judge)
{
    for (int requester = 0; requester < 2; requester++) {
        struct rdm1_side *side = &state->sides[requester];

        rdm1_waits_finish(state, judge, requester);
        for (GList *link = side->pending.head; link; link = link->next) {
            struct rdm1_pending *pending = link->data;
            judge->call = &pending->call;
            if (pending->unanswered && pending->state != RDM1_CALL_RESENT &&
                !rdm1_can_judge(judge, RULE_UNANSWERED_CALL, reply_dropped(state, pending)))
                rdm1_withdraw(judge, &pending->unanswered);
        }
        judge->call = NULL;
        while (side->presumed_answered.head || side->pending.head) {
            struct rdm1_pending *pending =
                (side->presumed_answered.head ? side->presumed_answered.head : side->pending.head)->data;
            rdm1_calls_give_up(state, pending, rdm1_calls_reply_hidden(state, pending));
        }
    }
}
