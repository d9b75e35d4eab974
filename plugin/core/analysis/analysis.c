/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analysis.h"

#include "calls.h"
#include "closing.h"
#include "deadlines.h"
#include "exchange.h"
#include "links.h"
#include "omission.h"
#include "periods.h"
#include "rules/framing.h"
#include "rules/plain_tcp.h"
#include "rules/refusal.h"
#include "rules/set_up.h"
#include "transfer.h"
#include "waits.h"

struct rdm1_analysis {
    struct rdm1_capture_state capture;
    GQueue open, ended; /* of struct rdm1_state, oldest first */
    /* The frame and time of the latest advance. */
    uint32_t frame;
    int64_t ns;
};

struct rdm1_analysis *rdm1_analysis_new(const struct rdm1_analysis_options *options,
                                        struct rdm1_listeners listeners)
{
    struct rdm1_analysis *analysis = g_new0(struct rdm1_analysis, 1);

    analysis->capture.options = *options;
    analysis->capture.listeners = listeners;
    for (const struct rdm1_listener *listener = listeners.first; listener < listeners.end; listener++)
        analysis->capture.assembles |= listener->whole != NULL;
    analysis->capture.deadlines = g_sequence_new(NULL);
    analysis->capture.next_deadline_ns = RDM1_NEVER;
    analysis->capture.links = rdm1_links_new();
    return analysis;
}

/* A connection's state; NULL before its first event, and after the analysis has forgotten it. */
static struct rdm1_state *find_state(const struct rdm1_connection *c)
{
    return rdm1_totals_of(c) ? rdm1_totals_of(c)->state : NULL;
}

static struct rdm1_state *state_of(struct rdm1_analysis *analysis, struct rdm1_connection *c)
{
    struct rdm1_state *state = find_state(c);

    if (state)
        return state;
    state = g_new0(struct rdm1_state, 1);
    c->sink_data = state->totals = g_new0(struct rdm1_totals, 1);
    state->totals->state = state;
    state->totals->closed_by = RDM1_NO_SIDE;
    state->capture = &analysis->capture;
    state->connection = rdm1_connection_ref(c);
    state->link.data = state;
    state->down_ns = state->deadline_ns = RDM1_NEVER;
    rdm1_evidence_init(&state->evidence, c->transport);
    for (struct rdm1_side *side = state->sides; side < state->sides + 2; side++) {
        rdm1_recovery_init(&side->recovery);
        side->unacknowledged_packets.resent_end = RDM1_NO_POSITION;
    }
    g_queue_push_tail_link(&analysis->open, &state->link);
    RDM1_NOTIFY(&analysis->capture.listeners, connection, c);
    return state;
}

static void state_free(struct rdm1_state *state)
{
    rdm1_links_leave(state);
    rdm1_calls_clear(state);
    for (struct rdm1_side *side = state->sides; side < state->sides + 2; side++) {
        g_free(side->answered);
        g_free(side->early_replies);
        g_free(side->answerable);
        rdm1_offers_clear(&side->offers);
        rdm1_operations_clear(&side->operations);
        rdm1_recovery_clear(&side->recovery);
        g_free(side->unacknowledged_packets.ring);
        rdm1_finding_unref(side->credits.note);
        rdm1_stall_free(side->stalls.hung);
        rdm1_stall_free(side->stalls.late);
    }
    rdm1_deadline_clear(state);
    rdm1_finding_unref(state->request_unanswered);
    rdm1_finding_unref(state->refusal);
    state->totals->state = NULL;
    rdm1_connection_unref(state->connection);
    g_free(state);
}

void rdm1_analysis_free(struct rdm1_analysis *analysis)
{
    for (GList *link;
         (link = g_queue_pop_head_link(analysis->open.head ? &analysis->open : &analysis->ended));)
        state_free(link->data);
    rdm1_failures_clear(&analysis->capture.failures);
    rdm1_drops_clear(&analysis->capture.drops);
    g_clear_pointer(&analysis->capture.plain_tcp, g_hash_table_unref);
    g_free(analysis->capture.servers);
    g_free(analysis->capture.spare_call);
    g_sequence_free(analysis->capture.deadlines);
    g_hash_table_unref(analysis->capture.links);
    g_free(analysis);
}

/* The classes of packet that a missing range of `side` could hold. */
static unsigned classes_in(const struct rdm1_state *state, int side, const struct rdm1_missing *missing)
{
    const struct rdm1_requester_totals *requesters = state->totals->requesters;
    int client = state->connection->client;
    /* Either end may call, but a server that has made no call so far is assumed to make none. */
    bool calls = client != !side || requesters[side].calls > 0,
         replies = client != side || requesters[!side].calls > 0;
    unsigned transfers = replies && rdm1_is_native(state->connection->transport) ? RDM1_IN_TRANSFERS : 0;

    if (missing->messages == UINT32_MAX)
        return RDM1_IN_ANY_PACKET;
    return missing->messages == 0 ? RDM1_IN_TRANSFERS
                                  : transfers | (calls ? RDM1_IN_CALLS : 0) | (replies ? RDM1_IN_REPLIES : 0);
}

static void take_missing(struct rdm1_state *state, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_missing *missing = &event->missing;
    struct rdm1_capture_state *capture = state->capture;
    enum rdm1_evidence_gap gap = missing->gap;

    rdm1_evidence_add(&state->evidence, event->side, event->end, missing);
    RDM1_NOTIFY(&capture->listeners, missing, event);
    rdm1_raise_gap(judge);
    rdm1_waits_hole(state, judge);
    /* A gap in one connection between two files shows that every connection may lack that time. */
    if (gap == RDM1_MISSING_TIME && capture->between_files.packets > 0) {
        rdm1_drops_add(&capture->drops, capture->between_files);
        capture->between_files.packets = 0;
    }
    /* A direction that is missing now may still appear, so it is counted at the end of the connection. */
    if (gap == RDM1_ONE_DIRECTION ||
        (missing->messages == 0 && !missing->operations && gap != RDM1_MISSING_TIME))
        return;
    state->totals->gaps += gap == RDM1_CAPTURE_LOSS || gap == RDM1_CUT_PACKETS || gap == RDM1_MISSING_TIME;
    rdm1_coverage_missing(&capture->coverage, rdm1_root_gap(state->connection, gap),
                          gap == RDM1_LATE_START ? state->connection->first_frame : event->frame,
                          classes_in(state, event->side, missing), NULL);
}

static void take_trouble(struct rdm1_state *state, struct rdm1_judge *judge, int sender)
{
    struct rdm1_side *side = &state->sides[sender];

    rdm1_recovery_take(&side->recovery, &side->operations, judge);
    rdm1_deadline_set(state, rdm1_closing_check_retries(state, judge, false));
}

static void take_refusal(struct rdm1_state *state, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;

    /* Only the first refusal counts: every operation queued behind it is refused too. */
    if (state->refused)
        return;
    state->refused = true;
    state->refusal = rdm1_raise_refusal(judge, &state->sides[!event->side].operations);
    rdm1_closing_down(state, RDM1_CLOSED_REFUSED, event->side, event->ns);
}

static struct rdm1_judge judge_at(struct rdm1_analysis *analysis, struct rdm1_state *state, int64_t ns)
{
    return (struct rdm1_judge){&analysis->capture,       &state->evidence, state->connection,
                               .frame = analysis->frame, .ns = ns,         .must_refuse = RULE_COUNT};
}

static void take_merged(struct rdm1_analysis *analysis, const struct rdm1_event *event)
{
    analysis->capture.lag_ns = event->lag_ns;
    rdm1_coverage_limit(&analysis->capture.coverage, RDM1_REPEATED_PACKETS, event->frame, RULE_PACKETS_RESENT,
                        NULL);
    for (const GList *link = analysis->open.head; link; link = link->next) {
        struct rdm1_state *state = link->data;
        struct rdm1_judge judge = judge_at(analysis, state, event->ns);
        rdm1_recovery_discount_resends(&state->sides[0].recovery, &judge);
        rdm1_recovery_discount_resends(&state->sides[1].recovery, &judge);
    }
}

static enum rdm1_need dispatch(struct rdm1_analysis *analysis, struct rdm1_state *state,
                               struct rdm1_judge *judge, unsigned may_wait)
{
    const struct rdm1_event *event = judge->event;

    switch (event->kind) {
    case RDM1_EVENT_SEND:
        return rdm1_exchange_take(state, judge, may_wait);
    case RDM1_EVENT_WRITE:
    case RDM1_EVENT_READ:
    case RDM1_EVENT_READ_RESPONSE:
        return rdm1_transfer_take(state, judge, may_wait);
    case RDM1_EVENT_SEQUENCE_NAK:
    case RDM1_EVENT_RNR_NAK:
        take_trouble(state, judge, !event->side);
        break;
    case RDM1_EVENT_RESEND:
    case RDM1_EVENT_CONGESTION:
        take_trouble(state, judge, event->side);
        break;
    case RDM1_EVENT_REFUSAL:
        take_refusal(state, judge);
        break;
    case RDM1_EVENT_JUNK:
        rdm1_raise_junk(judge, &event->junk, event->frame, "the datagram ends");
        break;
    case RDM1_EVENT_MISSING:
        take_missing(state, judge);
        break;
    case RDM1_EVENT_CLOSE:
        rdm1_closing_take(state, judge);
        break;
    case RDM1_EVENT_SET_UP:
        rdm1_deadline_set(state, rdm1_check_answered(&state->request_unanswered, judge, false));
        break;
    case RDM1_EVENT_MERGED:
        take_merged(analysis, event);
        break;
    case RDM1_EVENT_OMISSION:
        rdm1_omission_take(state, judge);
        break;
    case RDM1_EVENT_CUT_ACK:
        rdm1_can_judge(judge, RULE_RDMA_REFUSED, RDM1_CUT_PACKETS);
        rdm1_can_judge(judge, RULE_RECEIVER_NOT_READY, RDM1_CUT_PACKETS);
        break;
    case RDM1_EVENT_OTHER:
    case RDM1_EVENT_ACK:
        break;
    }
    return RDM1_NEEDS_NOTHING;
}

/*
 * Records skipped checks for an event that was reordered: in the file's order it would have broken one of
 * these rules, unless the capture lost a message of the peer.
 */
static void note_reordering(struct rdm1_judge *judge)
{
    static const enum rdm1_rule_id rules[] = {RULE_CREDIT_OVERRUN, RULE_DUPLICATE_XID, RULE_UNMATCHED_REPLY,
                                              RULE_RDMA_OUT_OF_BOUNDS};
    const enum rdm1_evidence_gap gap =
        rdm1_either(rdm1_hides_offer(judge->evidence, !judge->event->side), RDM1_OUT_OF_ORDER);

    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        rdm1_coverage_limit(&judge->capture->coverage, rdm1_root_gap(judge->connection, gap), judge->frame,
                            rules[i], NULL);
}

static enum rdm1_need take(void *context, const struct rdm1_event *event, unsigned may_wait)
{
    struct rdm1_analysis *analysis = context;
    struct rdm1_state *state = state_of(analysis, event->connection);
    struct rdm1_judge judge = rdm1_judge_of_event(&analysis->capture, &state->evidence, event);

    if (!state->set_up_checked && event->connection->set_up.requests > 0) {
        state->set_up_checked = true;
        rdm1_check_path_mtu(&judge);
    }
    if (!rdm1_is_down(state))
        state->totals->last_ns = event->ns;
    if (state->request_unanswered)
        rdm1_check_answered(&state->request_unanswered, &judge, false);
    if (state->link_state) {
        rdm1_periods_acked(state, event);
        if (state->link_state->pauses.until_ns != 0 && event->kind != RDM1_EVENT_MISSING)
            rdm1_pauses_packet(&state->link_state->pauses, state->capture, &state->link_state->link,
                               event->side == state->client ? RDM1_CLIENT : RDM1_SERVER, event->ns);
    }
    if (G_UNLIKELY(state->omitted_since_ns != 0) && event->ns > state->omitted_since_ns)
        rdm1_periods_end_omission(state, event->ns);
    if (event->acked > state->sides[!event->side].recovery.acked)
        rdm1_calls_acked(state, &judge, !event->side, event->acked);

    enum rdm1_need need = dispatch(analysis, state, &judge, may_wait);
    if (state->link_state && need == RDM1_NEEDS_NOTHING)
        rdm1_periods_event(state, event);
    if (event->reordered && need == RDM1_NEEDS_NOTHING)
        note_reordering(&judge);
    if (judge.errors > 0 && (event->end > event->position || event->kind == RDM1_EVENT_JUNK))
        state->faulted[event->side] = true;
    /* The event may be an ACK that shows that the retries did not run out after all. */
    if (state->totals->close_reason == RDM1_CLOSED_RETRIES)
        rdm1_deadline_set(state, event->ns);
    return need;
}

void rdm1_analysis_advance(struct rdm1_analysis *analysis, uint32_t frame, int64_t ns)
{
    analysis->frame = frame;
    analysis->ns = ns;
    for (struct rdm1_state *state;
         ns >= analysis->capture.next_deadline_ns && (state = rdm1_deadline_take(&analysis->capture, ns));) {
        struct rdm1_judge judge = judge_at(analysis, state, ns);

        /* Retries are checked first, since a call stops waiting once its connection has failed. */
        rdm1_deadline_set(state, rdm1_closing_check_retries(state, &judge, false));
        rdm1_deadline_set(state, rdm1_check_answered(&state->request_unanswered, &judge, false));
        rdm1_deadline_set(state, rdm1_waits_check(state, &judge, 0));
        rdm1_deadline_set(state, rdm1_waits_check(state, &judge, 1));
    }
}

void rdm1_analysis_review_drops(struct rdm1_analysis *analysis)
{
    for (const GList *link = analysis->open.head; link; link = link->next) {
        struct rdm1_state *state = link->data;

        rdm1_close_refusal(&(struct rdm1_judge){.capture = &analysis->capture}, &state->refusal);
        if (state->sides[0].stalls.hung || state->sides[1].stalls.hung)
            rdm1_deadline_set(state, analysis->ns);
    }
}

static void forget(struct rdm1_analysis *analysis, struct rdm1_state *state)
{
    struct rdm1_judge judge = judge_at(analysis, state, analysis->ns);

    rdm1_close_refusal(&judge, &state->refusal);
    rdm1_closing_forget(state, &judge);
    rdm1_links_finish(state, &judge);
    state_free(state);
}

static void end(void *context, struct rdm1_connection *connection, int64_t ns)
{
    struct rdm1_analysis *analysis = context;
    struct rdm1_state *state = find_state(connection);

    if (!state)
        return;

    struct rdm1_judge judge = judge_at(analysis, state, ns);
    rdm1_closing_end(state, &judge);
    g_queue_unlink(&analysis->open, &state->link);
    if (!state->link_state) {
        forget(analysis, state);
        return;
    }
    rdm1_operations_clear(&state->sides[0].operations);
    rdm1_operations_clear(&state->sides[1].operations);
    g_queue_push_tail_link(&analysis->ended, &state->link);
    if (analysis->ended.length > RDM1_MAX_ENDED_CONNECTIONS)
        forget(analysis, g_queue_pop_head_link(&analysis->ended)->data);
}

static void add_totals(struct rdm1_totals *to, const struct rdm1_totals *from)
{
    to->messages += from->messages;
    to->bytes += from->bytes;
    to->gaps += from->gaps;
    to->resent_packets += from->resent_packets;
    to->sequence_naks += from->sequence_naks;
    to->rnr_naks += from->rnr_naks;
    to->congestion_notices += from->congestion_notices;
    for (int side = 0; side < 2; side++) {
        to->requesters[side].calls += from->requesters[!side].calls;
        to->requesters[side].replies += from->requesters[!side].replies;
        to->requesters[side].pending += from->requesters[!side].pending;
    }
}

/*
 * Merges the two directions of a connection. Each has been analysed by itself, if at all, so the pending
 * calls of `other` cannot be tracked further.
 */
static void merge(void *context, struct rdm1_connection *kept, struct rdm1_connection *other)
{
    struct rdm1_analysis *analysis = context;
    struct rdm1_state *gone = find_state(other);

    if (!gone)
        return;

    struct rdm1_state *state = state_of(analysis, kept);
    struct rdm1_judge judge = judge_at(analysis, gone, analysis->ns);
    state->set_up_checked |= gone->set_up_checked;
    add_totals(state->totals, gone->totals);
    rdm1_withdraw(&judge, &gone->request_unanswered);
    for (int side = 0; side < 2; side++) {
        rdm1_credits_finish(&gone->sides[side].credits, &judge);
        rdm1_recovery_finish(&gone->sides[side].recovery, &judge, side);
    }
    g_queue_unlink(&analysis->open, &gone->link);
    forget(analysis, gone);
    RDM1_NOTIFY(&analysis->capture.listeners, merged, other);
}

struct rdm1_event_sink rdm1_analysis_sink(struct rdm1_analysis *analysis)
{
    return (struct rdm1_event_sink){take, merge, end, analysis};
}

struct rdm1_capture_state *rdm1_analysis_capture(struct rdm1_analysis *analysis)
{
    return &analysis->capture;
}

void rdm1_analysis_finish(struct rdm1_analysis *analysis)
{
    while (analysis->ended.head)
        forget(analysis, g_queue_pop_head_link(&analysis->ended)->data);
    rdm1_plain_tcp_finish(&analysis->capture);
    RDM1_NOTIFY(&analysis->capture.listeners, end, &analysis->capture.coverage);
}
