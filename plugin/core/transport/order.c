/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "order.h"

/* Even one recorder may stamp its two directions this far apart, with no ACK to reveal it. */
#define TAP_JITTER (RDM1_MILLISECOND / 10)

enum {
    /* The most queued events of the peer that are searched for a reply that came before its call. */
    MAX_SEARCHED = 64
};

void rdm1_order_init(struct rdm1_order *order, struct rdm1_context *context,
                     struct rdm1_connection *connection, const struct rdm1_order_calls *calls, void *owner)
{
    *order = (struct rdm1_order){context, connection, calls, owner, .loss_ns = RDM1_NEVER};
    for (struct rdm1_order_side *side = order->sides; side < order->sides + 2; side++)
        side->shown = side->overdue = side->released = side->acked = side->unrecognised_end = side->settled =
            side->reads.requests_missing = side->reads.responses_missing = RDM1_NO_POSITION;
}

static struct rdm1_queued *head_of(const struct rdm1_order *order, int side)
{
    return rdm1_event_queue_head(&order->sides[side].queue);
}

static void discard(struct rdm1_order *order, struct rdm1_queued *w)
{
    rdm1_event_queue_discard(&order->sides[w->event.side].queue, order->context, w);
}

void rdm1_order_clear(struct rdm1_order *order)
{
    for (int side = 0; side < 2; side++) {
        while (head_of(order, side))
            discard(order, head_of(order, side));
        rdm1_reads_clear(&order->sides[side].reads);
    }
}

static void emit_missing(struct rdm1_order *order, const struct rdm1_event *at, int side, int64_t end,
                         struct rdm1_missing missing)
{
    const struct rdm1_event_sink *sink = &order->context->sink;
    struct rdm1_event event = {RDM1_EVENT_MISSING, side,       order->connection,         at->frame,
                               .ns = at->ns,       .end = end, .acked = RDM1_NO_POSITION, .missing = missing};

    sink->take(sink->context, &event, 0);
}

/*
 * Drops an event of an unrecognised connection. If the connection turns out to carry RPC, the event counts as
 * missing.
 */
static void drop_unrecognised(struct rdm1_order *order, const struct rdm1_event *event)
{
    struct rdm1_order_side *side = &order->sides[event->side];
    bool send = event->kind == RDM1_EVENT_SEND, missing = event->kind == RDM1_EVENT_MISSING;

    if (!send && !missing && event->kind != RDM1_EVENT_WRITE)
        return;

    enum rdm1_evidence_gap gap = send ? event->send.damage : missing ? event->missing.gap : RDM1_CERTAIN;
    side->unrecognised = (struct rdm1_missing){gap ? gap : RDM1_LATE_START, .messages = UINT32_MAX};
    side->unrecognised_end = event->end;
    order->has_unrecognised = true;
}

static void deliver_unrecognised(struct rdm1_order *order, const struct rdm1_event *at)
{
    order->has_unrecognised = false;
    for (int s = 0; s < 2; s++) {
        struct rdm1_order_side *early = &order->sides[s];
        if (early->unrecognised.messages == 0)
            continue;
        emit_missing(order, at, s, early->unrecognised_end, early->unrecognised);
        early->unrecognised.messages = 0;
    }
}

/*
 * A request comes after its range was declared lost, so its reply may already have been processed. Either its
 * packet was captured late, or it is a record that was waiting for the bytes that were lost.
 */
static void note_late(struct rdm1_order *order, const struct rdm1_event *event)
{
    const bool captured_late = event->frame >= order->sides[event->side].overdue_frame;
    struct rdm1_missing missing = {captured_late ? RDM1_OUT_OF_ORDER : RDM1_CAPTURE_LOSS, .messages = 1};
    const struct rdm1_order_side *peer = &order->sides[!event->side];

    order->skewed |= captured_late;
    emit_missing(order, event, !event->side, MAX(peer->shown, event->acked) + 1, missing);
}

static unsigned needs_of(const struct rdm1_order *order, const struct rdm1_event *event)
{
    const struct rdm1_order_side *peer = &order->sides[!event->side];

    return RDM1_NEEDS_MESSAGE | RDM1_NEEDS_DATA |
           (peer->sequencer->held_count > 0 || peer->queue.last_request ? RDM1_NEEDS_HELD : 0);
}

static enum rdm1_need deliver(struct rdm1_order *order, struct rdm1_event *event, unsigned may_wait)
{
    const struct rdm1_event_sink *sink = &order->context->sink;
    struct rdm1_order_side *side = order->sides + event->side, *peer = order->sides + !event->side;
    bool queue_pairs = rdm1_has_queue_pairs(order->connection->transport), request = rdm1_is_request(event);

    if (order->connection->id == 0) {
        drop_unrecognised(order, event);
        return RDM1_NEEDS_NOTHING;
    }
    if (order->has_unrecognised)
        deliver_unrecognised(order, event);
    if (event->kind == RDM1_EVENT_MISSING && event->end < INT64_MAX)
        side->reads.requests_missing = peer->reads.responses_missing =
            MAX(side->reads.requests_missing, event->end);
    if (request && event->position < side->overdue)
        note_late(order, event);
    if (order->one_way)
        event->acked = RDM1_NO_POSITION;
    event->after = event->acked;
    /* After a late start, a skew cannot show until the sender has ACKed a packet of the capture. */
    if (queue_pairs && !order->skewed && peer->released_frame < event->frame &&
        event->acked > peer->sequencer->first)
        event->after = MAX(event->acked, peer->released);
    if (event->kind == RDM1_EVENT_READ_RESPONSE && !rdm1_reads_place(&peer->reads, event))
        event->kind = RDM1_EVENT_ACK;

    enum rdm1_need need = sink->take(sink->context, event, queue_pairs ? may_wait : 0);
    if (need != RDM1_NEEDS_NOTHING)
        return need;
    if (request) {
        side->released = event->end;
        side->released_frame = event->frame;
    }
    if (event->kind == RDM1_EVENT_READ)
        rdm1_reads_add(&side->reads, event);
    if (event->kind == RDM1_EVENT_CLOSE)
        side->close_released = true;
    return RDM1_NEEDS_NOTHING;
}

/* Whether the event is a NAK for an operation that its sender has received, at the position `acked`. */
static bool refuses(const struct rdm1_order *order, const struct rdm1_event *event)
{
    return event->kind == RDM1_EVENT_RNR_NAK ||
           (event->kind == RDM1_EVENT_REFUSAL && rdm1_has_queue_pairs(order->connection->transport));
}

/* The peer's position up to which everything must be delivered before this event. */
static int64_t follows(const struct rdm1_order *order, const struct rdm1_event *event)
{
    return order->one_way ? RDM1_NO_POSITION : event->acked + refuses(order, event);
}

static bool follows_unseen(const struct rdm1_order *order, const struct rdm1_event *event)
{
    const struct rdm1_order_side *peer = &order->sides[!event->side];

    return follows(order, event) > MAX(peer->shown, peer->overdue);
}

static bool follows_waiting(const struct rdm1_order *order, const struct rdm1_event *event)
{
    const struct rdm1_queued *other = head_of(order, !event->side);

    /* A TCP segment's ACK is queued before the segment's own data. */
    if (other && other->event.kind == RDM1_EVENT_ACK && other->link.next) {
        const struct rdm1_event *data = other->link.next->data;
        if (data->frame == other->event.frame && rdm1_is_request(data) && data->end <= follows(order, event))
            return true;
    }
    /*
     * A NAK or a Read response comes before all the request's PSNs are ACKed, so compare with the request's
     * first PSN.
     */
    if (other && rdm1_is_request(&other->event) &&
        (refuses(order, event) || other->event.kind == RDM1_EVENT_READ))
        return other->event.position < follows(order, event);
    if (!other || rdm1_is_request(&other->event))
        return other && other->event.end <= follows(order, event);
    /*
     * An ACK or a response has the position of its sender's last captured request, which is too low after a
     * loss. So that position overrules the file's order only if the clocks are known to differ.
     */
    return other->event.end < follows(order, event) && (order->skewed || other->event.frame < event->frame);
}

/* Whether the event answers a close that has not been delivered, or NAKs a Send that is not complete yet. */
static bool answers_unseen(const struct rdm1_order *order, const struct rdm1_event *event)
{
    const struct rdm1_order_side *peer = &order->sides[!event->side];

    if (event->kind == RDM1_EVENT_CLOSE)
        return event->close.answers && !peer->close_released;
    return peer->inside_send && refuses(order, event);
}

static bool is_blocked(const struct rdm1_order *order, const struct rdm1_event *event)
{
    return follows_unseen(order, event) || follows_waiting(order, event) || answers_unseen(order, event);
}

/*
 * Whether `later` is a request that was certainly sent after `event`, so that anything that could justify the
 * event lies before it. Within the order window, only an ACK proves that.
 */
static bool confirms(const struct rdm1_event *later, const struct rdm1_event *event)
{
    return later && rdm1_is_request(later) &&
           (later->acked >= event->end || later->ns - event->ns > RDM1_ORDER_WINDOW);
}

/*
 * Whether the file's order puts the request `later` after `w`. That is trusted if the order window passes
 * with no sign of clock skew.
 */
static bool seems_later(const struct rdm1_order *order, const struct rdm1_event *later,
                        const struct rdm1_queued *w)
{
    return later && rdm1_is_request(later) && !order->skewed && !later->repaired &&
           later->frame > w->event.frame && (!w->allows_jitter || later->ns - w->event.ns > TAP_JITTER);
}

/* Whether the peer has sent a request since the event, without justifying the event. */
static bool peer_sent_later_request(const struct rdm1_order *order, const struct rdm1_queued *w)
{
    const struct rdm1_order_side *peer = &order->sides[!w->event.side];

    return seems_later(order, peer->queue.last_request, w) ||
           (!order->skewed && peer->released_frame > w->event.frame);
}

static bool deliver_queued(struct rdm1_order *order, struct rdm1_queued *w,
                           enum rdm1_evidence_gap unconfirmed)
{
    if (unconfirmed != RDM1_CERTAIN)
        w->event.unconfirmed = unconfirmed;
    deliver(order, &w->event, 0);
    discard(order, w);
    return true;
}

static bool try_unblocked(struct rdm1_order *order, struct rdm1_queued *w)
{
    const struct rdm1_queued *other = head_of(order, !w->event.side);

    w->need = RDM1_NEEDS_NOTHING;
    if (is_blocked(order, &w->event) ||
        (other && other->need == RDM1_NEEDS_MESSAGE &&
         (confirms(&w->event, &other->event) || seems_later(order, &w->event, other))))
        return false;
    w->event.reordered = w->allows_jitter && !order->skewed;
    w->need = deliver(order, &w->event, needs_of(order, &w->event));
    w->event.reordered = false;
    if (w->need != RDM1_NEEDS_NOTHING)
        return false;
    discard(order, w);
    return true;
}

static bool has_expired(const struct rdm1_order *order, const struct rdm1_queued *w)
{
    return rdm1_window_passed(w->since, order->context->ns);
}

/*
 * Whether a queued request of the peer, which was sent earlier than it was captured, could still justify the
 * event.
 */
static bool may_be_justified(const struct rdm1_order *order, const struct rdm1_queued *w)
{
    const struct rdm1_event *event = &w->event;
    const struct rdm1_order_side *peer = &order->sides[!event->side];

    for (const GList *link = peer->queue.events.head; link && peer->queue.repaired > 0; link = link->next) {
        const struct rdm1_queued *other = link->data;
        bool later = confirms(&other->event, event) || seems_later(order, &other->event, w);
        if (later || other->event.repaired)
            return !later;
    }
    return false;
}

static bool same_xid(const struct rdm1_event *a, const struct rdm1_event *b)
{
    return a->kind == RDM1_EVENT_SEND && b->kind == RDM1_EVENT_SEND &&
           a->send.message->xid == b->send.message->xid;
}

/* Whether the peer's next request came so soon after the event that the tap may have swapped them. */
static bool is_followed_within_jitter(const struct rdm1_order *order, const struct rdm1_event *event)
{
    const GList *link = order->sides[!event->side].queue.events.head;

    while (link && !rdm1_is_request(link->data))
        link = link->next;

    const struct rdm1_event *next = link ? link->data : NULL;
    return next && !confirms(next, event) && next->ns - event->ns <= TAP_JITTER;
}

/* Delivers the event if a missing range explains it, and it need not wait for the peer's held requests. */
static bool try_explained(struct rdm1_order *order, struct rdm1_queued *w)
{
    if (deliver(order, &w->event, RDM1_NEEDS_MESSAGE) != RDM1_NEEDS_NOTHING)
        return false;
    discard(order, w);
    return true;
}

/* Tries to deliver an event without the message that it waits for, once that message can no longer come. */
static bool try_as_violation(struct rdm1_order *order, struct rdm1_queued *w, enum rdm1_evidence_gap forced)
{
    const struct rdm1_order_side *peer = &order->sides[!w->event.side];
    const bool over = forced || has_expired(order, w) || peer->ended;
    const bool due = over && peer_sent_later_request(order, w);

    if (due && !w->allows_jitter)
        return w->allows_jitter = true;
    if (!due && !confirms(peer->queue.last_request, &w->event))
        return (forced || peer->ended) && deliver_queued(order, w, forced ? forced : RDM1_EARLY_END);
    if (may_be_justified(order, w))
        return deliver_queued(order, w, RDM1_OUT_OF_ORDER);
    if (try_explained(order, w))
        return true;
    if (!w->allows_jitter && !order->skewed && is_followed_within_jitter(order, &w->event))
        return w->allows_jitter = true;
    /*
     * A loss may be where a second recording begins, whose ACKs prove nothing about the first one's requests.
     */
    return (over || !rdm1_order_has_recent_loss(order)) && deliver_queued(order, w, RDM1_CERTAIN);
}

/*
 * Tries to deliver an event that waits for something from the peer. `forced` is the reason that it can wait
 * no longer, or RDM1_CERTAIN.
 */
static bool try_awaiting_peer(struct rdm1_order *order, struct rdm1_queued *w, enum rdm1_evidence_gap forced)
{
    const struct rdm1_order_side *peer = &order->sides[!w->event.side];
    const struct rdm1_queued *other = head_of(order, !w->event.side);

    if (w->need == RDM1_NEEDS_NOTHING)
        return false;
    /* Read responses come before the ACK of any later request, so none is still to come after that ACK. */
    if (w->need == RDM1_NEEDS_DATA)
        return (forced || has_expired(order, w) || peer->ended ||
                (other && follows(order, &other->event) >= w->event.end)) &&
               deliver_queued(order, w, RDM1_CERTAIN);
    /* An earlier reply that waits for its call's Read data may bring the credit that this call needs. */
    if (other && other->need == RDM1_NEEDS_DATA && other->event.frame < w->event.frame)
        return false;
    /*
     * If each event needs the other, either end may be at fault. With the same XID they are a call and its
     * reply, whose order is certain.
     */
    if (order->skewed && other && other->need == RDM1_NEEDS_MESSAGE)
        return (w->event.side == 1) == (order->connection->client == 1) &&
               deliver_queued(order, w,
                              same_xid(&w->event, &other->event) ? RDM1_CERTAIN : RDM1_OUT_OF_ORDER);
    if (other && other->need == RDM1_NEEDS_MESSAGE && w->allows_jitter && w->event.frame < other->event.frame)
        return deliver_queued(order, w,
                              same_xid(&w->event, &other->event) ? RDM1_CERTAIN : RDM1_OUT_OF_ORDER);
    return try_as_violation(order, w, forced);
}

static bool try_blocked(struct rdm1_order *order, struct rdm1_queued *w, bool forced)
{
    int peer_side = !w->event.side;
    struct rdm1_order_side *peer = &order->sides[peer_side];
    const struct rdm1_queued *other = head_of(order, peer_side);
    /* A direction that did not appear within one order window is not waited for again. */
    bool due = forced || has_expired(order, w) ||
               (!order->connection->seen[peer_side] && peer->overdue != RDM1_NO_POSITION);

    if (w->need != RDM1_NEEDS_NOTHING)
        return false;
    if (follows_unseen(order, &w->event)) {
        if (!(due || follows(order, &w->event) <= peer->settled) || (!forced && peer->sequencer->in_callback))
            return false;

        int64_t from = MAX(peer->shown, peer->overdue);
        peer->overdue = follows(order, &w->event);
        peer->overdue_frame = order->context->frame;
        if (from != RDM1_NO_POSITION)
            order->calls->overdue(order->owner, peer_side, from, peer->overdue);
        return true;
    }
    /* ACKs that contradict each other give no order. */
    if (follows_waiting(order, &w->event))
        return follows_waiting(order, &other->event) && deliver_queued(order, w, RDM1_OUT_OF_ORDER);
    return due && answers_unseen(order, &w->event) && deliver_queued(order, w, RDM1_CERTAIN);
}

static bool step(struct rdm1_order *order, enum rdm1_evidence_gap forced)
{
    struct rdm1_queued *first = head_of(order, 0), *second = head_of(order, 1);

    if (!first || (second && second->event.frame < first->event.frame)) {
        second = first;
        first = head_of(order, 1);
    }
    if (!first)
        return false;
    if (!forced && (order->sides[0].queue.events.length + order->sides[1].queue.events.length >
                        RDM1_MAX_WAITING_EVENTS ||
                    !rdm1_may_hold(order->context, 0)))
        forced = RDM1_OVER_LIMIT;
    if (!order->open) {
        if (forced || has_expired(order, first))
            order->calls->open(order->owner);
        return order->open;
    }
    return try_unblocked(order, first) || (second && try_unblocked(order, second)) ||
           try_awaiting_peer(order, first, RDM1_CERTAIN) ||
           (second && try_awaiting_peer(order, second, RDM1_CERTAIN)) || try_blocked(order, first, forced) ||
           (second && try_blocked(order, second, forced)) ||
           (forced &&
            (try_awaiting_peer(order, first, forced) ||
             (second && try_awaiting_peer(order, second, forced)) || deliver_queued(order, first, forced)));
}

static void release(struct rdm1_order *order, enum rdm1_evidence_gap forced)
{
    if (order->releasing)
        return;
    order->releasing = true;
    while (step(order, forced))
        continue;
    order->releasing = false;
}

int64_t rdm1_order_held_since(const struct rdm1_order *order, int side)
{
    for (const GList *link = order->sides[side].queue.events.head; link; link = link->next) {
        const struct rdm1_event *event = link->data;
        if (event->kind == RDM1_EVENT_SEND)
            return event->ns;
    }
    return RDM1_NEVER;
}

bool rdm1_order_release(struct rdm1_order *order)
{
    if (!head_of(order, 0) && !head_of(order, 1))
        return false;
    release(order, RDM1_CERTAIN);
    for (int side = 0; side < 2; side++) {
        const struct rdm1_queued *w = head_of(order, side);
        if (w && (!order->open || w->need == RDM1_NEEDS_DATA ||
                  (w->need == RDM1_NEEDS_MESSAGE &&
                   (peer_sent_later_request(order, w) ||
                    confirms(order->sides[!side].queue.last_request, &w->event))) ||
                  follows_unseen(order, &w->event) || answers_unseen(order, &w->event)))
            return true;
    }
    return false;
}

void rdm1_order_drain(struct rdm1_order *order, enum rdm1_evidence_gap gap)
{
    release(order, gap);
}

void rdm1_order_leap(struct rdm1_order *order, int side, int64_t position)
{
    rdm1_order_shown(order, side, position);
    order->sides[side].released = position;
    order->sides[side].inside_send = false;
    order->sides[!side].reads.responses_missing = position;
}

void rdm1_order_open(struct rdm1_order *order)
{
    order->open = true;
    for (int side = 0; side < 2; side++) {
        for (GList *link = order->sides[side].queue.events.head; link;) {
            struct rdm1_queued *w = link->data;
            link = link->next;
            if (w->event.kind == RDM1_EVENT_MISSING)
                deliver_queued(order, w, RDM1_CERTAIN);
        }
    }
}

static void note_lossy_taps(struct rdm1_order *order)
{
    if (rdm1_has_queue_pairs(order->connection->transport))
        order->skewed = order->lossy_taps = true;
}

void rdm1_order_note_loss(struct rdm1_order *order)
{
    order->loss_ns = order->context->ns;
    if (order->context->copy_age_ns > 0)
        note_lossy_taps(order);
}

void rdm1_order_note_later_tap(struct rdm1_order *order, bool misleading)
{
    const struct rdm1_event now = {.frame = order->context->frame, .ns = order->context->ns};
    const struct rdm1_missing message = {RDM1_CAPTURE_LOSS, .messages = 1};

    note_lossy_taps(order);
    for (int side = 0; side < 2 && misleading && order->lossy_taps && order->connection->id != 0; side++)
        emit_missing(order, &now, side, MAX(order->sides[side].shown, order->sides[!side].acked) + 1,
                     message);
}

static bool is_rpc(const struct rdm1_event *event, enum rdm1_rpc_type type)
{
    return event->kind == RDM1_EVENT_SEND && rdm1_rpc_type(event->send.message) == type;
}

/*
 * Whether the event is a call whose reply was captured before it, and is waiting for it. A reply also waits
 * for a call that was captured in time but held behind a hole, which is no sign of clock skew.
 */
static bool follows_its_reply(const struct rdm1_order *order, const struct rdm1_event *event)
{
    const struct rdm1_queued *head = head_of(order, !event->side);
    const GList *link = head && head->need == RDM1_NEEDS_MESSAGE ? &head->link : NULL;

    for (int n = 0; link && n < MAX_SEARCHED && is_rpc(event, RDM1_RPC_CALL) && !event->repaired;
         link = link->next, n++) {
        const struct rdm1_event *other = link->data;
        if (is_rpc(other, RDM1_RPC_REPLY) && same_xid(event, other) && other->frame < event->frame &&
            (!confirms(event, other) || order->context->copy_age_ns > 0))
            return true;
    }
    return false;
}

/* Either the clocks differ, or only a later tap has the call, whose `acked` then claims too much. */
static void note_early_reply(struct rdm1_order *order, struct rdm1_event *call)
{
    order->skewed = true;
    if (order->context->copy_age_ns > 0)
        rdm1_order_note_later_tap(order, true);
    if (order->lossy_taps)
        call->acked = RDM1_NO_POSITION;
}

/* Whether the event may pass at once, by a test that is quick and that nearly every event passes. */
static bool is_in_turn(const struct rdm1_order *order, const struct rdm1_event *event)
{
    return event->kind >= RDM1_EVENT_SEND && event->kind <= RDM1_EVENT_ACK && order->open &&
           !head_of(order, 0) && !head_of(order, 1) && event->acked <= order->sides[!event->side].shown;
}

void rdm1_order_add(struct rdm1_order *order, struct rdm1_event *event)
{
    struct rdm1_order_side *side = order->sides + event->side;
    bool passes = is_in_turn(order, event), may_wait = true;

    if (event->kind != RDM1_EVENT_MISSING)
        side->acked = MAX(side->acked, event->acked);
    if (!passes) {
        bool idle = order->open && !head_of(order, 0) && !head_of(order, 1);

        side->ended |= event->kind == RDM1_EVENT_CLOSE || event->kind == RDM1_EVENT_REFUSAL;
        if (!idle && follows_its_reply(order, event))
            note_early_reply(order, event);
        /* A missing range skips the queue: knowing of it early only makes the rules more cautious. */
        may_wait = event->kind != RDM1_EVENT_SET_UP && !(event->kind == RDM1_EVENT_MISSING && order->open);
        passes = !may_wait || (idle && (order->connection->id == 0 || !is_blocked(order, event)));
    }
    if (!passes || deliver(order, event, may_wait ? needs_of(order, event) : 0) != RDM1_NEEDS_NOTHING) {
        rdm1_event_queue_add(&side->queue, order->context, event);
        release(order, RDM1_CERTAIN);
    }
}

void rdm1_order_merge(struct rdm1_order *order, struct rdm1_order *other,
                      int64_t (*position_of)(void *owner, int side, int64_t position))
{
    struct rdm1_order_side *side = &order->sides[1];
    struct rdm1_event_queue own = side->queue;

    rdm1_reads_clear(&side->reads);
    other->sides[0].sequencer = side->sequencer;
    *side = other->sides[0];
    other->sides[0] = (struct rdm1_order_side){0};
    order->has_unrecognised |= other->has_unrecognised;
    /* Each order can have queued only a close for the side that it did not know. */
    rdm1_event_queue_move(&side->queue, &own);
    rdm1_event_queue_move(&order->sides[0].queue, &other->sides[1].queue);
    for (int s = 0; s < 2; s++) {
        for (GList *link = order->sides[s].queue.events.head; link; link = link->next) {
            struct rdm1_event *event = &((struct rdm1_queued *)link->data)->event;
            event->side = s;
            event->connection = order->connection;
            order->sides[s].ended |= event->kind == RDM1_EVENT_CLOSE;
            if (event->acked != RDM1_NO_POSITION)
                event->acked = position_of(order->owner, !s, event->acked);
        }
    }
    order->skewed |= other->skewed;
    order->one_way = false;
}
