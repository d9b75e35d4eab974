/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "calls.h"

#include "rules/framing.h"

struct rdm1_pending *rdm1_calls_find(const struct rdm1_state *state, int requester, uint32_t xid)
{
    const struct rdm1_side *side = &state->sides[requester];
    struct rdm1_pending *oldest = side->pending.head ? side->pending.head->data : NULL;

    if (oldest && oldest->call.exchange.xid == xid)
        return oldest;
    return side->by_xid ? g_hash_table_lookup(side->by_xid, GUINT_TO_POINTER(xid)) : NULL;
}

enum rdm1_evidence_gap rdm1_calls_reply_hidden(const struct rdm1_state *state,
                                               const struct rdm1_pending *pending)
{
    int responder = !pending->call.side;

    if (pending->proven_hung)
        return RDM1_CERTAIN;
    if (!state->connection->seen[responder])
        return RDM1_ONE_DIRECTION;
    return rdm1_either(pending->reply_hidden,
                       rdm1_hides_message(&state->evidence, responder, pending->call.after));
}

static void leave_queue(struct rdm1_side *side, struct rdm1_pending *pending)
{
    if (side->unacknowledged == &pending->link)
        side->unacknowledged = pending->link.next;
    g_queue_unlink(pending->queue, &pending->link);
}

static size_t header_size(const struct rdm1_message *header)
{
    return header ? sizeof *header + header->decoded : 0;
}

static void release(struct rdm1_state *state, struct rdm1_pending *pending)
{
    struct rdm1_side *side = &state->sides[pending->call.side];
    struct rdm1_capture_state *capture = state->capture;

    leave_queue(side, pending);
    if (side->by_xid)
        g_hash_table_remove(side->by_xid, GUINT_TO_POINTER(pending->call.exchange.xid));
    if (pending->offer || pending->call.offer_unknown)
        rdm1_offers_withdraw(&side->offers, capture, &pending->call, pending->offer);
    g_clear_pointer(&pending->assembly, rdm1_assembly_free);
    g_clear_pointer(&pending->long_reply, g_bytes_unref);
    rdm1_finding_unref(pending->unanswered);
    g_clear_pointer(&pending->first.connection, rdm1_connection_unref);
    if (pending->call.header) {
        capture->offer_bytes -= header_size(pending->call.header);
        g_free((void *)pending->call.header);
    }
    capture->calls--;
    if (capture->spare_call)
        g_free(pending);
    else
        capture->spare_call = pending;
}

void rdm1_calls_remove(struct rdm1_state *state, struct rdm1_pending *pending, uint32_t frame)
{
    if (pending->assembly)
        rdm1_assembly_deliver_call(pending->assembly, frame);
    if (pending->unanswered)
        rdm1_close(&(struct rdm1_judge){.capture = state->capture}, &pending->unanswered);
    release(state, pending);
}

void rdm1_calls_stop_reading(struct rdm1_state *state, int requester, uint32_t frame)
{
    for (const GList *link = state->sides[requester].pending.head; link; link = link->next) {
        const struct rdm1_pending *pending = link->data;
        if (pending->assembly)
            rdm1_assembly_deliver_call(pending->assembly, frame);
    }
}

void rdm1_calls_give_up(struct rdm1_state *state, struct rdm1_pending *pending, enum rdm1_evidence_gap gap)
{
    struct rdm1_call *call = &pending->call;

    rdm1_coverage_missing(&state->capture->coverage, rdm1_root_gap(state->connection, gap),
                          call->exchange.call_frame, RDM1_IN_REPLIES, &call->unjudged);
    RDM1_NOTIFY(&state->capture->listeners, unanswered, &call->exchange, gap);
    if (pending->wait.open)
        RDM1_NOTIFY(&state->capture->listeners, period, &state->link_state->link,
                    rdm1_wait_period(&pending->wait), RDM1_NEVER,
                    MAX(pending->wait.from_ns, state->totals->last_ns));
    if (pending->state != RDM1_CALL_REPLY_PRESUMED_LOST)
        rdm1_credits_presume_reply(&state->sides[call->side].credits, pending->copies);
    rdm1_calls_remove(state, pending, call->exchange.call_frame);
}

void rdm1_calls_clear(struct rdm1_state *state)
{
    for (struct rdm1_side *side = state->sides; side < state->sides + 2; side++) {
        g_clear_pointer(&side->by_xid, g_hash_table_unref);
        while (!g_queue_is_empty(&side->pending))
            release(state, g_queue_peek_head(&side->pending));
        while (!g_queue_is_empty(&side->presumed_answered))
            release(state, g_queue_peek_head(&side->presumed_answered));
    }
}

/*
 * Drops a call and records it as missing from the capture, so that a later reply to it is not
 * unmatched_reply.
 */
static void forget(struct rdm1_state *state, struct rdm1_judge *judge, struct rdm1_pending *pending,
                   enum rdm1_evidence_gap gap)
{
    int requester = pending->call.side;

    rdm1_evidence_add(&state->evidence, requester, pending->call.end,
                      &(struct rdm1_missing){gap, .messages = UINT32_MAX});
    if (gap == RDM1_OVER_LIMIT)
        rdm1_raise_limit(judge, RDM1_LIMIT_CALLS);
    rdm1_calls_give_up(state, pending, gap);
}

/* Creates the XID table if there is none, in which case `pending` holds exactly one call. */
static void index_by_xid(struct rdm1_side *side)
{
    struct rdm1_pending *only = side->pending.head->data;

    if (side->by_xid)
        return;
    side->by_xid = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(side->by_xid, GUINT_TO_POINTER(only->call.exchange.xid), only);
}

void rdm1_calls_presume_reply(struct rdm1_state *state, struct rdm1_pending *pending)
{
    struct rdm1_side *side = &state->sides[pending->call.side];

    index_by_xid(side);
    leave_queue(side, pending);
    pending->state = RDM1_CALL_REPLY_PRESUMED_LOST;
    pending->queue = &side->presumed_answered;
    g_queue_push_tail_link(pending->queue, &pending->link);
    rdm1_credits_presume_reply(&side->credits, pending->copies);
}

static void make_room(struct rdm1_state *state, struct rdm1_judge *judge, struct rdm1_side *side,
                      uint64_t number)
{
    const struct rdm1_capture_state *capture = state->capture;

    for (struct rdm1_pending *oldest; (oldest = g_queue_peek_head(&side->pending));) {
        if (number - oldest->number < RDM1_CALLS_TO_PRESUME_REPLY ||
            rdm1_calls_reply_hidden(state, oldest) == RDM1_CERTAIN)
            break;
        rdm1_calls_presume_reply(state, oldest);
    }
    while (side->presumed_answered.length > RDM1_MAX_PRESUMED_ANSWERED)
        forget(state, judge, side->presumed_answered.head->data,
               rdm1_calls_reply_hidden(state, side->presumed_answered.head->data));
    while ((capture->calls >= RDM1_MAX_CALLS || capture->offer_bytes > RDM1_MAX_OFFER_BYTES) &&
           (side->presumed_answered.head || side->pending.head))
        forget(state, judge,
               (side->presumed_answered.head ? side->presumed_answered.head : side->pending.head)->data,
               RDM1_OVER_LIMIT);
}

struct rdm1_pending *rdm1_calls_add(struct rdm1_state *state, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_message *m = event->send.message;
    struct rdm1_side *side = &state->sides[event->side];
    uint64_t number = state->totals->requesters[event->side].calls;

    if (side->pending.head || side->presumed_answered.head)
        make_room(state, judge, side, number);

    struct rdm1_pending *pending = state->capture->spare_call ? g_steal_pointer(&state->capture->spare_call)
                                                              : g_new(struct rdm1_pending, 1);
    *pending = (struct rdm1_pending){
        .call = {.exchange = {.xid = m->xid, .rpc_status = RDM1_RPC_NO_STATUS},
                 .side = event->side,
                 .end = event->end,
                 .after = event->after,
                 .version = m->version,
                 .must_refuse = RULE_COUNT,
                 .damage = event->send.damage},
        .link = {.data = pending},
        .queue = &side->pending,
        .number = number,
        .evidence_mark = rdm1_evidence_mark(&state->evidence, !event->side, event->after),
        .sent_ns = event->ns,
        .copies = 1,
        .proven_hung = rdm1_is_proven(judge, RULE_HUNG_CALL),
    };
    state->capture->calls++;
    state->capture->coverage.calls++;
    state->capture->coverage.fully_judged++;
    /* The XID table is needed only once two calls are in flight. */
    if (side->pending.head)
        index_by_xid(side);
    if (side->by_xid)
        g_hash_table_insert(side->by_xid, GUINT_TO_POINTER(m->xid), pending);
    g_queue_push_tail_link(&side->pending, &pending->link);
    side->unacknowledged = side->unacknowledged ? side->unacknowledged : &pending->link;
    rdm1_timing_call(&pending->timing, &pending->call.exchange, event);
    judge->call = &pending->call;
    return pending;
}

static const struct rdm1_message *copy_header(const struct rdm1_message *m)
{
    struct rdm1_message *copy = g_malloc(header_size(m));

    *copy = *m;
    copy->bytes = memcpy(copy + 1, m->bytes, m->decoded);
    copy->captured = m->decoded;
    return copy;
}

void rdm1_calls_keep_offer(struct rdm1_state *state, struct rdm1_judge *judge, struct rdm1_pending *pending)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_message *m = event->send.message;
    struct rdm1_offers *offers = &state->sides[event->side].offers;
    struct rdm1_capture_state *capture = state->capture;
    bool native = rdm1_is_native(state->connection->transport);
    uint64_t long_call = 0;

    /*
     * If a chunk list is malformed, or is one that compact cannot express, the receiver sees other chunks
     * than the sender meant.
     */
    if (!m->reply.whole || m->zero_positions + m->empty_write_chunks > 0)
        rdm1_offers_doubt(offers, &pending->call, m->status == RDM1_CUT ? event->send.damage : RDM1_NO_TRACE);
    if (!rdm1_has_chunks(m))
        return;
    pending->call.has_chunks_on_rdm1 = !native;
    if (m->proc == RDMA_NOMSG && rdm1_position_zero(m, &long_call))
        pending->long_call_length = (uint32_t)MIN(long_call, UINT32_MAX);
    if (capture->offer_bytes > RDM1_MAX_OFFER_BYTES) {
        rdm1_raise_limit(judge, RDM1_LIMIT_CALLS);
        rdm1_offers_doubt(offers, &pending->call, RDM1_OVER_LIMIT);
    } else {
        if (!pending->call.offer_unknown && m->writes.chunks + m->reply.chunks > 0)
            pending->call.header = copy_header(m);
        capture->offer_bytes += header_size(pending->call.header);
        pending->offer = native ? rdm1_offers_make(offers, judge, &pending->call, m) : NULL;
    }
    if (native && capture->assembles)
        pending->assembly = rdm1_assembly_new(capture, event);
}

void rdm1_calls_acked(struct rdm1_state *state, const struct rdm1_judge *judge, int requester,
                      int64_t position)
{
    struct rdm1_side *side = &state->sides[requester];

    if (position > side->recovery.acked)
        rdm1_recovery_acked(&side->recovery, &side->operations, judge, position);
    for (; side->unacknowledged; side->unacknowledged = side->unacknowledged->next) {
        struct rdm1_pending *pending = side->unacknowledged->data;
        if (pending->call.end > side->recovery.acked)
            break;
        /* The call, or its ACK, was queued while the connection was busy with transfers. */
        if (pending->wait.counts)
            pending->timing.queued_ns = CLAMP(
                state->transfers.ns - pending->wait.transfer_ns, 0,
                MAX(judge->ns - pending->sent_ns - rdm1_path_to(&state->link_state->link.path, RDM1_SERVER),
                    0));
        rdm1_timing_arrived(&pending->timing, &pending->call.exchange, side->recovery.resent_ns);
    }
}

int64_t rdm1_calls_waited(const struct rdm1_state *state, const struct rdm1_pending *pending, int64_t ns)
{
    int64_t here = MAX(MIN(state->down_ns, ns) - pending->sent_ns, 0);

    return MIN(pending->waited_before_ns, INT64_MAX - here) + here;
}

struct rdm1_first_transmission rdm1_calls_first_transmission(const struct rdm1_state *state,
                                                             const struct rdm1_pending *pending)
{
    const struct rdm1_call *call = &pending->call;

    if (pending->first.connection)
        return pending->first;
    return (struct rdm1_first_transmission){
        state->connection,
        call->side,
        rdm1_call_is_acknowledged(state, call),
        rdm1_recovery_abandoned(&state->sides[call->side].recovery, call->end),
        rdm1_offer_is_reading(pending->offer),
        state->down_ns};
}
