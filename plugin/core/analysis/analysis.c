/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analysis.h"

#include "calls.h"
#include "closing.h"
#include "exchange.h"
#include "reconnect.h"
#include "rules/framing.h"
#include "rules/refusal.h"
#include "rules/set_up.h"
#include "transfer.h"

struct rdm1_analysis {
    struct rdm1_capture_state capture;
    GHashTable *hosts;
    GQueue open, ended; /* of states, oldest first */
};

struct rdm1_analysis *rdm1_analysis_new(const struct rdm1_analysis_options *options,
                                        const struct rdm1_listener *listener)
{
    struct rdm1_analysis *analysis = g_new0(struct rdm1_analysis, 1);

    analysis->capture.options = *options;
    analysis->capture.listener = *listener;
    analysis->hosts = rdm1_hosts_new();
    return analysis;
}

static struct rdm1_state *state_of(struct rdm1_analysis *analysis, struct rdm1_connection *c)
{
    const struct rdm1_listener *listener = &analysis->capture.listener;

    if (c->state)
        return c->state;

    struct rdm1_state *state = c->state = g_new0(struct rdm1_state, 1);
    c->totals = g_new0(struct rdm1_totals, 1);
    c->totals->closed_by = RDM1_NO_SIDE;
    state->capture = &analysis->capture;
    state->connection = rdm1_connection_ref(c);
    state->link.data = state;
    rdm1_evidence_init(&state->evidence, c->transport);
    rdm1_recovery_init(&state->sides[0].recovery);
    rdm1_recovery_init(&state->sides[1].recovery);
    g_queue_push_tail_link(&analysis->open, &state->link);
    if (listener->connection)
        listener->connection(listener->context, c);
    return state;
}

static void state_free(struct rdm1_analysis *analysis, struct rdm1_state *state)
{
    rdm1_reconnect_forget(analysis->hosts, state);
    rdm1_calls_clear(state);
    for (struct rdm1_side *side = state->sides; side < state->sides + 2; side++) {
        g_free(side->answered);
        g_free(side->early_replies);
        g_free(side->answerable);
        rdm1_offers_clear(&side->offers);
        rdm1_operations_clear(&side->operations);
        rdm1_recovery_clear(&side->recovery);
        rdm1_stalls_clear(&side->stalls);
    }
    state->connection->state = NULL;
    rdm1_connection_unref(state->connection);
    g_free(state);
}

void rdm1_analysis_free(struct rdm1_analysis *analysis)
{
    for (GList *link;
         (link = g_queue_pop_head_link(analysis->open.head ? &analysis->open : &analysis->ended));)
        state_free(analysis, link->data);
    rdm1_failures_clear(&analysis->capture.failures);
    g_hash_table_unref(analysis->hosts);
    g_free(analysis);
}

static void take_missing(struct rdm1_state *state, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_missing *missing = &event->missing;

    rdm1_evidence_add(&state->evidence, event->side, event->end, missing);
    rdm1_report_gap(judge);
    /* A direction that is missing now may yet show. */
    if ((missing->messages == 0 && !missing->operations) || missing->cause == RDM1_ONE_DIRECTION)
        return;
    state->connection->totals->gaps +=
        missing->cause == RDM1_CAPTURE_LOSS || missing->cause == RDM1_CUT_PACKETS;
    if (missing->cause == RDM1_LATE_START)
        judge->model.frame = state->connection->first_frame;
    rdm1_can_judge(judge, RULE_COUNT, missing->cause);
}

static void take_trouble(struct rdm1_state *state, struct rdm1_judge *judge, int sender)
{
    struct rdm1_side *side = &state->sides[sender];

    if (rdm1_recovery_take(&side->recovery, &side->operations, judge))
        rdm1_closing_down(state, RDM1_CLOSED_RETRIES, sender, judge->event->ns);
}

static void take_refusal(struct rdm1_state *state, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;

    /* Whatever was behind the first is refused too. */
    if (state->refused)
        return;
    state->refused = true;
    rdm1_refusal_report(judge, &state->sides[!event->side].operations);
    rdm1_closing_down(state, RDM1_CLOSED_REFUSED, event->side, event->ns);
}

static enum rdm1_need take(void *context, const struct rdm1_event *event, unsigned may_wait)
{
    struct rdm1_analysis *analysis = context;
    struct rdm1_state *state = state_of(analysis, event->connection);
    struct rdm1_judge judge;

    if (!state->mtu_checked && event->connection->set_up.requests > 0) {
        state->mtu_checked = true;
        rdm1_judge_init(&judge, &analysis->capture, &state->evidence, event);
        rdm1_check_path_mtu(&judge);
    }
    rdm1_judge_init(&judge, &analysis->capture, &state->evidence, event);
    if (event->acked > state->sides[!event->side].recovery.acked)
        rdm1_calls_acked(state, !event->side, event->acked, event->ns);
    switch (event->kind) {
    case RDM1_EVENT_SEND:
        return rdm1_exchange_take(state, analysis->hosts, &judge, may_wait);
    case RDM1_EVENT_WRITE:
    case RDM1_EVENT_READ:
    case RDM1_EVENT_READ_RESPONSE:
        return rdm1_transfer_take(state, &judge, may_wait);
    case RDM1_EVENT_SEQUENCE_NAK:
    case RDM1_EVENT_RNR_NAK:
        take_trouble(state, &judge, !event->side);
        break;
    case RDM1_EVENT_RESEND:
    case RDM1_EVENT_CONGESTION:
        take_trouble(state, &judge, event->side);
        break;
    case RDM1_EVENT_REFUSAL:
        take_refusal(state, &judge);
        break;
    case RDM1_EVENT_JUNK:
        rdm1_report_junk(&judge, &event->junk, "the datagram ends");
        break;
    case RDM1_EVENT_MISSING:
        take_missing(state, &judge);
        break;
    case RDM1_EVENT_CLOSE:
        rdm1_closing_take(state, &judge);
        break;
    case RDM1_EVENT_SET_UP:
    case RDM1_EVENT_OTHER:
    case RDM1_EVENT_ACK:
        break;
    }
    return RDM1_NEEDS_NOTHING;
}

/* Runs what no packet sets off. */
static void conclude(struct rdm1_analysis *analysis, struct rdm1_state *state, int64_t ns,
                     void (*step)(struct rdm1_state *, struct rdm1_judge *))
{
    struct rdm1_event event = {RDM1_EVENT_CLOSE, 0, state->connection, state->connection->first_frame,
                               .ns = ns};
    struct rdm1_judge judge;

    rdm1_judge_init(&judge, &analysis->capture, &state->evidence, &event);
    step(state, &judge);
}

static void forget(struct rdm1_analysis *analysis, struct rdm1_state *state)
{
    conclude(analysis, state, state->down_ns, rdm1_closing_forget);
    state_free(analysis, state);
}

static void end(void *context, struct rdm1_connection *connection, int64_t ns)
{
    struct rdm1_analysis *analysis = context;
    struct rdm1_state *state = connection->state;

    if (!state)
        return;
    conclude(analysis, state, ns, rdm1_closing_end);
    g_queue_unlink(&analysis->open, &state->link);
    if (!state->listed) {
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

/* Each has been judged as one direction so far, if at all, so no call of the other can be followed further.
 */
static void merge(void *context, struct rdm1_connection *kept, struct rdm1_connection *other)
{
    struct rdm1_analysis *analysis = context;
    const struct rdm1_listener *listener = &analysis->capture.listener;
    struct rdm1_state *gone = other->state;

    if (!gone)
        return;

    struct rdm1_state *state = state_of(analysis, kept);
    state->mtu_checked |= gone->mtu_checked;
    add_totals(kept->totals, other->totals);
    rdm1_recovery_sum_up(&gone->sides[0].recovery);
    g_queue_unlink(&analysis->open, &gone->link);
    forget(analysis, gone);
    if (listener->merged)
        listener->merged(listener->context, other);
}

struct rdm1_event_sink rdm1_analysis_sink(struct rdm1_analysis *analysis)
{
    return (struct rdm1_event_sink){take, merge, end, analysis};
}

void rdm1_analysis_dropped(struct rdm1_analysis *analysis, uint64_t packets)
{
    analysis->capture.coverage.drops_known = true;
    analysis->capture.coverage.dropped_packets = packets;
}

void rdm1_analysis_finish(struct rdm1_analysis *analysis)
{
    while (analysis->ended.head)
        forget(analysis, g_queue_pop_head_link(&analysis->ended)->data);
}

const struct rdm1_coverage *rdm1_analysis_coverage(const struct rdm1_analysis *analysis)
{
    return &analysis->capture.coverage;
}
