/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "flow.h"

enum {
    /* A TCP segment of this size may be too large for a tunnel or a link with a smaller MTU. */
    MIN_FULL_SEGMENT = 1200
};

struct rdm1_event rdm1_flow_event(const struct rdm1_flow *flow, int side, enum rdm1_event_kind kind)
{
    const struct rdm1_sequencer *own = &flow->directions[side].sequencer;
    int64_t position = own->started ? own->highest : RDM1_NO_POSITION;

    return (struct rdm1_event){kind,
                               side,
                               flow->connection,
                               flow->last_frame,
                               .ns = flow->last_ns,
                               .position = position,
                               .end = position,
                               .acked = flow->directions[!side].sequencer.acked};
}

void rdm1_run_event(struct rdm1_event *event, const struct rdm1_flow *flow, int side,
                    enum rdm1_event_kind kind, const struct rdm1_run *run)
{
    event->kind = kind;
    event->side = side;
    event->connection = flow->connection;
    event->frame = run->frame;
    event->frame_count = 0;
    event->frames = NULL;
    event->ns = run->ns;
    event->position = run->position;
    event->end = run->end;
    event->acked = event->after = run->acked;
    event->overdue_ns = run->overdue_ns;
    event->delay_ns = run->delay_ns;
    event->repaired = run->repaired;
    event->ack_timing = RDM1_ACK_CARRIED;
    event->asks_ack = true;
    event->reordered = false;
    event->unconfirmed = RDM1_CERTAIN;
}

void rdm1_flow_missing(struct rdm1_flow *flow, int side, int64_t end, struct rdm1_missing missing)
{
    struct rdm1_event event = rdm1_flow_event(flow, side, RDM1_EVENT_MISSING);

    if (missing.messages == 0 && !missing.operations && missing.note == RDM1_HOLE_UNREMARKABLE)
        return;
    event.position = end - (int64_t)missing.count;
    event.acked = RDM1_NO_POSITION;
    event.end = end;
    event.missing = missing;
    rdm1_order_add(&flow->order, &event);
}

static void emit_hole(struct rdm1_direction *d, const struct rdm1_hole *hole, bool skipped)
{
    struct rdm1_flow *flow = d->flow;
    struct rdm1_missing missing = flow->calls->missing(flow, d->side, hole, skipped);

    if (missing.gap == RDM1_CAPTURE_LOSS)
        rdm1_order_note_loss(&flow->order);
    missing.count = (uint64_t)(hole->end - hole->position);
    missing.complete_ns = d->sequencer.complete_ns;
    missing.complete_frame = d->sequencer.complete_frame;
    missing.undated = missing.gap == RDM1_NO_TRACE ? 0 : missing.messages;
    /*
     * A prompt ACK follows the last packet that it acknowledges at once, so that packet's time is known. On
     * TCP the count of messages is too rough to separate that one from the rest, so the whole hole is dated,
     * unless another ACK revealed its start.
     */
    if (hole->end <= d->promptly_acked && missing.undated > 0) {
        if (rdm1_has_queue_pairs(flow->connection->transport))
            missing.undated -= hole->end == d->promptly_acked;
        else if (hole->position >= d->late_acked)
            missing.undated = 0;
    }
    if (missing.gap == RDM1_ONE_DIRECTION)
        missing.note = RDM1_HOLE_WHOLE_DIRECTION;
    if (missing.gap == RDM1_OVER_LIMIT)
        missing.note = RDM1_HOLE_HELD_BYTES_LIMIT;
    /* ACKs may reveal one hole in several steps, but it gets only one note. */
    bool noted = hole->position <= d->noted_to;
    if (missing.note != RDM1_HOLE_UNREMARKABLE)
        d->noted_to = MAX(d->noted_to, hole->end);
    if (noted || missing.gap == RDM1_NO_TRACE)
        missing.note = RDM1_HOLE_UNREMARKABLE;
    rdm1_flow_missing(flow, d->side, hole->end, missing);
}

static void deliver(void *owner, const struct rdm1_run *run, int64_t from)
{
    struct rdm1_direction *d = owner;

    d->flow->calls->deliver(d->flow, d->side, run, from);
    rdm1_order_shown(&d->flow->order, d->side, run->end);
}

static void skip(void *owner, const struct rdm1_hole *hole)
{
    struct rdm1_direction *d = owner;

    emit_hole(d, hole, true);
    if (d->flow->calls->resume)
        d->flow->calls->resume(d->flow, d->side, hole);
    rdm1_order_shown(&d->flow->order, d->side, hole->end);
}

void rdm1_flow_resent(struct rdm1_flow *flow, int side, const struct rdm1_resend *resend, uint32_t original)
{
    const struct rdm1_observer *observer = &flow->context->observer;
    struct rdm1_event event = rdm1_flow_event(flow, side, RDM1_EVENT_RESEND);

    if (observer->resent)
        observer->resent(observer->context, original);
    event.acked = RDM1_NO_POSITION;
    event.resend = *resend;
    rdm1_order_add(&flow->order, &event);
}

static void resent(void *owner, const struct rdm1_packet *packet, struct rdm1_resend *resend)
{
    struct rdm1_direction *d = owner;

    if (packet->transport == RDM1_TCP)
        resend->full_sized = resend->size >= MAX(d->largest, MIN_FULL_SEGMENT);
    else
        resend->full_sized = d->flow->full_size != 0 && resend->size >= d->flow->full_size;
    rdm1_flow_resent(d->flow, d->side, resend, rdm1_transmissions_find(&d->transmissions, resend->position));
}

/*
 * The peer ACKed data that the capture lacks. Emits the missing range; the part after the last packet seen
 * may still arrive.
 */
static void overdue(void *owner, int side, int64_t from, int64_t end)
{
    struct rdm1_flow *flow = owner;
    enum rdm1_evidence_gap gap = flow->connection->seen[side]
                                     ? rdm1_sequencer_loss(&flow->directions[side].sequencer)
                                     : RDM1_ONE_DIRECTION;

    rdm1_sequencer_give_up(&flow->directions[side].sequencer, end);
    from = MAX(from, flow->order.sides[side].shown);
    if (from < end)
        emit_hole(&flow->directions[side], &(struct rdm1_hole){from, end, gap, NULL}, false);
}

static void open_late(void *owner)
{
    rdm1_flow_open(owner);
}

static struct rdm1_progress progress(const void *source, int side)
{
    const struct rdm1_flow *flow = source;
    const struct rdm1_sequencer *sequencer = &flow->directions[side].sequencer;
    int64_t held_ns = rdm1_order_held_since(&flow->order, side);

    if (rdm1_sequencer_has_open_hole(sequencer))
        held_ns = MIN(held_ns, sequencer->complete_ns);
    /* A management datagram that was cut may have been this connection's DREQ. */
    if (flow->context->cut_management_frame > flow->last_frame &&
        rdm1_has_queue_pairs(flow->connection->transport))
        held_ns = MIN(held_ns, flow->last_ns);
    return (struct rdm1_progress){sequencer->complete_ns, held_ns};
}

struct rdm1_held rdm1_transport_held(const struct rdm1_connection *connection, int side)
{
    const struct rdm1_flow *flow = rdm1_connection_resolve(connection, &side)->source;
    struct rdm1_held held = {INT64_MAX, 0};

    if (!flow)
        return held;

    const struct rdm1_order_side *order = &flow->order.sides[side];
    if (order->queue.last_request || order->inside_send)
        held.position = order->released;
    else if (flow->directions[side].sequencer.held_count > 0)
        held.position = flow->directions[side].sequencer.next;
    if (order->queue.events.head)
        held.frame = ((const struct rdm1_event *)order->queue.events.head->data)->frame;
    return held;
}

static void move_to(struct rdm1_flow *flow, GQueue *list)
{
    if (list->tail == &flow->link)
        return;
    if (flow->list)
        g_queue_unlink(flow->list, &flow->link);
    flow->list = list;
    g_queue_push_tail_link(list, &flow->link);
}

void *rdm1_flow_new(struct rdm1_context *context, const struct rdm1_flow_calls *calls, size_t size,
                    struct rdm1_connection *connection)
{
    static const struct rdm1_sequencer_calls sequencer_calls = {deliver, skip, resent};
    static const struct rdm1_order_calls order_calls = {overdue, open_late};
    struct rdm1_flow *flow = g_malloc0(size);

    flow->calls = calls;
    flow->context = context;
    flow->connection = connection;
    connection->source = flow;
    connection->progress = progress;
    flow->link.data = flow;
    flow->last_frame = context->frame;
    flow->last_ns = context->ns;
    rdm1_order_init(&flow->order, context, connection, &order_calls, flow);
    rdm1_taps_init(&flow->taps);
    for (int side = 0; side < 2; side++) {
        struct rdm1_direction *d = &flow->directions[side];
        *d = (struct rdm1_direction){flow,
                                     side,
                                     .base = RDM1_NO_POSITION,
                                     .noted_to = RDM1_NO_POSITION,
                                     .promptly_acked = RDM1_NO_POSITION,
                                     .late_acked = RDM1_NO_POSITION,
                                     .merged_signs = RDM1_NO_MERGED_SIGNS};
        rdm1_sequencer_init(&d->sequencer, context, &sequencer_calls, d);
        flow->order.sides[side].sequencer = &d->sequencer;
    }
    move_to(flow, connection->id != 0 ? &context->open : &context->unrecognised);
    return flow;
}

static void stop_waiting(struct rdm1_flow *flow)
{
    if (flow->waiting_link.data)
        g_queue_unlink(&flow->context->waiting, &flow->waiting_link);
    flow->waiting_link.data = NULL;
}

void rdm1_flow_free(struct rdm1_flow *flow)
{
    if (flow->forget)
        flow->forget(flow->owner, flow);
    if (flow->context->claimant == flow)
        flow->context->claimant = NULL;
    stop_waiting(flow);
    g_queue_unlink(flow->list, &flow->link);
    flow->calls->clear(flow);
    for (int side = 0; side < 2; side++) {
        rdm1_sequencer_clear(&flow->directions[side].sequencer);
        rdm1_transmissions_clear(&flow->directions[side].transmissions);
    }
    rdm1_order_clear(&flow->order);
    flow->connection->source = NULL;
    rdm1_connection_unref(flow->connection);
    g_free(flow);
}

void rdm1_flow_end(struct rdm1_flow *flow, int64_t ns)
{
    const struct rdm1_event_sink *sink = &flow->context->sink;

    for (int side = 0; side < 2; side++) {
        struct rdm1_sequencer *sequencer = &flow->directions[side].sequencer;
        rdm1_sequencer_flush(sequencer, flow->connection->seen[side] ? sequencer->acked : RDM1_NO_POSITION);
    }
    /* The remaining events keep the frame of the flow's last packet, but get this time. */
    flow->last_ns = ns;
    rdm1_order_drain(&flow->order, RDM1_EARLY_END);
    if (flow->calls->finish)
        flow->calls->finish(flow);
    rdm1_order_drain(&flow->order, RDM1_EARLY_END);
    sink->end(sink->context, flow->connection, ns);
    rdm1_flow_free(flow);
}

void rdm1_note_member(struct rdm1_context *context, struct rdm1_connection *connection,
                      struct rdm1_early_frames *early, int side)
{
    if (!context->observer.member)
        return;
    early->latest_side = (uint8_t)side;
    if (connection && connection->id != 0) {
        context->observer.member(context->observer.context, connection, context->frame, side);
    } else if (early->count < RDM1_EARLY_FRAMES) {
        early->frames[early->count] = context->frame;
        early->sides[early->count++] = (uint8_t)side;
        if (context->observer.may_be_member)
            context->observer.may_be_member(context->observer.context);
    }
}

void rdm1_note_early_members(struct rdm1_context *context, struct rdm1_connection *connection,
                             struct rdm1_early_frames *early, bool reversed)
{
    for (uint32_t i = 0; i < early->count; i++)
        context->observer.member(context->observer.context, connection, early->frames[i],
                                 early->sides[i] != reversed);
    early->count = 0;
}

void rdm1_early_frames_merge(struct rdm1_early_frames *early, const struct rdm1_early_frames *other)
{
    for (uint32_t i = 0; i < other->count && early->count < RDM1_EARLY_FRAMES; i++) {
        early->frames[early->count] = other->frames[i];
        early->sides[early->count++] = !other->sides[i];
    }
}

void rdm1_recognise(struct rdm1_context *context, struct rdm1_connection *connection,
                    struct rdm1_early_frames *early)
{
    if (connection->id == 0) {
        connection->id = ++context->last_id;
        rdm1_note_member(context, connection, early, early->latest_side);
    }
    rdm1_note_early_members(context, connection, early, false);
}

void rdm1_flow_recognise(struct rdm1_flow *flow)
{
    rdm1_recognise(flow->context, flow->connection, &flow->early);
    if (flow->connection->first_frame == 0)
        flow->connection->first_frame = flow->context->frame;
    if (flow->list == &flow->context->unrecognised)
        move_to(flow, &flow->context->open);
}

void rdm1_flow_begin_packet(struct rdm1_flow *flow, int side)
{
    const struct rdm1_tracer *tracer = flow->context->options.tracer;

    if (tracer)
        tracer->sender(tracer->context, flow->connection, side);
    flow->last_frame = flow->context->frame;
    flow->last_ns = flow->context->ns;
    flow->context->claimed_frame = flow->last_frame;
    flow->context->claimant = flow;
    flow->context->claimant_side = side;
    flow->connection->seen[side] = true;
    move_to(flow, flow->list);
    rdm1_note_member(flow->context, flow->connection, &flow->early, side);
}

void rdm1_flow_end_packet(struct rdm1_flow *flow)
{
    bool waits = rdm1_order_release(&flow->order);

    for (int side = 0; side < 2; side++)
        waits |= flow->directions[side].sequencer.going_back &&
                 rdm1_sequencer_awaits_resend(&flow->directions[side].sequencer);
    if (!waits || flow->waiting_link.data)
        return;
    flow->waiting_since = flow->context->ns;
    flow->waiting_link.data = flow;
    g_queue_push_tail_link(&flow->context->waiting, &flow->waiting_link);
}

void rdm1_flow_wake(struct rdm1_flow *flow)
{
    stop_waiting(flow);
    for (int side = 0; side < 2; side++) {
        struct rdm1_sequencer *sequencer = &flow->directions[side].sequencer;
        /*
         * A sender that retransmits after a NAK does not pause, so stop waiting once the order window has
         * passed.
         */
        if (rdm1_sequencer_awaits_resend(sequencer) &&
            rdm1_window_passed(sequencer->progress_ns, flow->context->ns))
            rdm1_sequencer_stop_awaiting(sequencer);
    }
    rdm1_flow_end_packet(flow);
}

/* Records how far a direction with an unknown start had got. Everything before that is missing. */
static void set_base(struct rdm1_direction *d, int64_t position)
{
    if (position <= d->base || d->start_known)
        return;
    d->base = position;
    rdm1_order_shown(&d->flow->order, d->side, position);
    if (d->flow->order.open)
        rdm1_flow_emit_missing_start(d->flow, d->side);
}

void rdm1_flow_start(struct rdm1_flow *flow, int side, int64_t position)
{
    struct rdm1_direction *d = &flow->directions[side];

    /* A tap with a late clock may show the set-up after the first packets. */
    if (d->sequencer.started) {
        flow->order.skewed = true;
        d->start_known |= d->sequencer.first == position;
        return;
    }
    d->start_known = true;
    rdm1_sequencer_start(&d->sequencer, position);
    rdm1_order_shown(&flow->order, side, position);
}

void rdm1_flow_start_late(struct rdm1_flow *flow, int side, int64_t position)
{
    rdm1_sequencer_start(&flow->directions[side].sequencer, position);
    set_base(&flow->directions[side], position);
    rdm1_order_shown(&flow->order, side, position);
}

void rdm1_flow_emit_missing_start(struct rdm1_flow *flow, int side)
{
    const struct rdm1_direction *d = &flow->directions[side];
    enum rdm1_evidence_gap gap = flow->order.one_way && side == 1 ? RDM1_ONE_DIRECTION : RDM1_LATE_START;
    int64_t end = d->start_known && d->sequencer.started ? d->sequencer.next : d->base;

    rdm1_flow_missing(flow, side, end == RDM1_NO_POSITION ? INT64_MAX : end,
                      (struct rdm1_missing){gap, .messages = UINT32_MAX, .undated = UINT32_MAX});
}

void rdm1_flow_open(struct rdm1_flow *flow)
{
    if (flow->order.open)
        return;
    for (int side = 0; side < 2; side++)
        if (!flow->directions[side].start_known)
            rdm1_flow_emit_missing_start(flow, side);
    rdm1_order_open(&flow->order);
}

bool rdm1_flow_is_stale(struct rdm1_flow *flow, int side, int64_t position)
{
    struct rdm1_direction *peer = &flow->directions[!side];

    return rdm1_merged_ack(flow->context, flow->connection, &peer->merged_signs,
                           &flow->directions[side].merged_signs, position, peer->sequencer.acked);
}

/*
 * Whether the packet repeats one that was ACKed. A Read request does not count: it is retransmitted when the
 * network loses its response, even if the capture shows that response.
 */
static bool is_acknowledged_repeat(const struct rdm1_direction *d, const struct rdm1_run *run)
{
    bool read = run->packet->transport != RDM1_TCP && run->packet->ib.kind == RDM1_IB_READ_REQUEST;
    /*
     * Stale ACKs show that the lag is too long for the later recording's packets to be recognised as copies.
     */
    bool unrecognised_copies = d->flow->context->lag_ns > 0 && d->merged_signs.stale_acks > 0;

    return run->end <= d->sequencer.acked && (!read || unrecognised_copies);
}

enum rdm1_placement rdm1_flow_add(struct rdm1_flow *flow, int side, struct rdm1_run *run)
{
    struct rdm1_direction *d = &flow->directions[side];

    if (!d->sequencer.started)
        rdm1_flow_start_late(flow, side, run->position);
    if (run->end <= d->sequencer.next && is_acknowledged_repeat(d, run) &&
        rdm1_merged_repeat(flow->context, flow->connection, &d->merged_signs,
                           &flow->directions[!side].merged_signs, run->packet))
        return RDM1_REPEATED;
    /*
     * A request from before the capture's start may come from the later of two taps. It may then have been
     * sent before any of its sender's captured ACKs, so they say nothing of what it followed.
     */
    if (run->position < d->base && rdm1_has_queue_pairs(flow->connection->transport))
        run->acked = RDM1_NO_POSITION;
    /* A packet that was ACKed before it was captured shows that the taps' clocks differ. */
    if (run->position < d->sequencer.acked && run->position >= d->sequencer.highest)
        flow->order.skewed = true;
    if (run->position < d->sequencer.next || rdm1_taps_differ(&flow->order))
        rdm1_taps_request(&flow->taps, &flow->order, side, run);
    if (run->position > d->sequencer.highest)
        flow->connection->has_holes = true;
    flow->connection->marks[side] = run->packet->marks;
    d->largest = MAX(d->largest, run->packet->payload.length);
    if (flow->context->observer.resent)
        rdm1_transmissions_add(&d->transmissions, run->position, run->end, run->packet->frame);
    return rdm1_sequencer_add(&d->sequencer, run);
}

bool rdm1_flow_acked(struct rdm1_flow *flow, int side, int64_t position, bool prompt)
{
    struct rdm1_direction *peer = &flow->directions[!side];
    bool is_new = position > peer->sequencer.acked;

    if (is_new && !peer->sequencer.started && peer->base == RDM1_NO_POSITION && !flow->order.one_way)
        set_base(peer, position);
    if (is_new && position > peer->sequencer.highest)
        *(prompt ? &peer->promptly_acked : &peer->late_acked) = position;
    if (rdm1_taps_differ(&flow->order))
        rdm1_taps_ack(&flow->taps, &flow->order, side, &flow->directions[side].sequencer, position);
    peer->sequencer.acks_may_lead = flow->order.skewed;
    rdm1_sequencer_acked(&peer->sequencer, position);
    return is_new;
}

void rdm1_flow_congested(struct rdm1_flow *flow, int side)
{
    struct rdm1_event event = rdm1_flow_event(flow, side, RDM1_EVENT_CONGESTION);

    event.acked = RDM1_NO_POSITION;
    rdm1_order_add(&flow->order, &event);
}

void rdm1_flow_closed(struct rdm1_flow *flow, int side)
{
    if (!flow->directions[0].closed && !flow->directions[1].closed)
        flow->close_ns = flow->last_ns;
    flow->directions[side].closed = true;
    if (flow->directions[!side].closed)
        move_to(flow, &flow->context->closed);
}
