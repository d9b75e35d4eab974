/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "queue_pair.h"

#include "core/codec/decode.h"
#include "core/net/ib.h"
#include "reasons.h"

/* Packets that were in flight at a disconnect arrive within this time. */
#define LINGER_TIME RDM1_SECOND

enum {
    MIN_MTU = 256,
    MAX_MTU = 4096,
    /*
     * A sender retransmits from fewer PSNs back than this, and a capture that loses more in a row is of
     * little use.
     */
    MAX_REWIND = 1 << 18,
    MAX_PSN_JUMP = 1 << 20,
    /* How far an ACK's PSN may be from the PSNs sent, and still show that two queue pairs belong together. */
    MAX_ACK_LAG = 4096,
    MAX_ACK_LEAD = 64,
};

static struct rdm1_reliable *reliable_of(struct rdm1_flow *flow)
{
    return (struct rdm1_reliable *)flow;
}

static int64_t position_near(const struct rdm1_queue_pair *qp, uint32_t psn)
{
    const uint32_t half = (RDM1_PSN_MASK + 1) / 2;

    if (!qp->numbered)
        return psn & RDM1_PSN_MASK;
    return qp->reference - half + ((psn + half - (uint32_t)qp->reference) & RDM1_PSN_MASK);
}

static int64_t position_of(struct rdm1_queue_pair *qp, uint32_t psn)
{
    int64_t position = position_near(qp, psn);

    qp->reference = qp->numbered ? MAX(qp->reference, position) : position;
    qp->numbered = true;
    return position;
}

static int64_t packets_for(uint32_t length, uint32_t mtu)
{
    return length == 0 ? 1 : (length - 1) / mtu + 1;
}

static int64_t overlap(const struct rdm1_hole *hole, int64_t from, int64_t end)
{
    return MAX(MIN(hole->end, end) - MAX(hole->position, from), 0);
}

static struct rdm1_missing missing(struct rdm1_flow *flow, int side, const struct rdm1_hole *hole,
                                   bool skipped)
{
    struct rdm1_queue_pair *qp = &reliable_of(flow)->queue_pairs[side];
    const struct rdm1_ib *next = hole->next ? &hole->next->packet->ib : NULL;
    int64_t count = hole->end - hole->position - overlap(hole, qp->write_position, qp->write_end);

    if (skipped)
        rdm1_send_clear(flow->context, &qp->send);
    if (hole->end <= qp->read_end && count > 0)
        return (struct rdm1_missing){qp->read_gap, .messages = (uint32_t)MIN(count, UINT32_MAX)};
    if (count == 0)
        return (struct rdm1_missing){.gap = hole->gap};

    /*
     * PSNs that have Read responses belong to a Read, and the PSN before the middle of a Write belongs to
     * that Write.
     */
    count -= overlap(hole, qp->responses_from, qp->responses_end) +
             (next && next->kind == RDM1_IB_WRITE && !next->first);
    return (struct rdm1_missing){hole->gap, (uint32_t)CLAMP(count, 0, UINT32_MAX), true,
                                 .note = RDM1_HOLE_PACKETS, .psn = (uint32_t)hole->position & RDM1_PSN_MASK};
}

static void deliver_send(struct rdm1_flow *flow, struct rdm1_queue_pair *qp, struct rdm1_event *event,
                         const struct rdm1_packet *packet)
{
    const struct rdm1_ib *ib = &packet->ib;

    event->kind = RDM1_EVENT_SEND;
    event->send = (struct rdm1_send){
        .damage = packet->payload.captured < packet->payload.length ? RDM1_CUT_PACKETS : RDM1_CERTAIN,
        .invalidates = ib->invalidates,
        .invalidated = ib->invalidated,
    };
    flow->order.sides[event->side].inside_send = !ib->last;
    /*
     * The Send's first packet lies in a missing range. Emit this packet anyway, since a reply may end here.
     */
    if (!rdm1_send_add(flow, &qp->send, event, packet->payload, ib->first, ib->last)) {
        event->kind = RDM1_EVENT_OTHER;
        rdm1_order_add(&flow->order, event);
    }
}

static void describe_write(struct rdm1_flow *flow, struct rdm1_queue_pair *qp, struct rdm1_event *event,
                           const struct rdm1_packet *packet)
{
    const struct rdm1_ib *ib = &packet->ib;

    if (ib->first) {
        uint32_t size = packet->payload.length;
        qp->write = ib->access;
        qp->write_position = event->position;
        qp->write_end = event->position + (ib->cut                 ? 0
                                           : ib->last || size == 0 ? 1
                                                                   : packets_for(ib->access.length, size));
    }
    if (event->position >= qp->write_end)
        return;

    uint64_t start = (uint64_t)(event->position - qp->write_position) * flow->full_size;
    if (start > qp->write.length)
        return;
    event->kind = RDM1_EVENT_WRITE;
    event->transfer = (struct rdm1_transfer){
        {qp->write.handle, ib->first ? qp->write.length : 0, qp->write.offset + start},
        rdm1_span_first(packet->payload, qp->write.length - (uint32_t)start),
        .continues = !ib->first,
        .last = ib->last,
    };
}

static void deliver(struct rdm1_flow *flow, int side, const struct rdm1_run *run, int64_t from G_GNUC_UNUSED)
{
    struct rdm1_queue_pair *qp = &reliable_of(flow)->queue_pairs[side];
    const struct rdm1_ib *ib = &run->packet->ib;
    struct rdm1_event event;

    rdm1_run_event(&event, flow, side, RDM1_EVENT_OTHER, run);
    event.asks_ack = ib->asks_ack || ib->kind == RDM1_IB_READ_REQUEST;
    /* The packet may have been held since before the peer's positions were known. */
    event.acked = MIN(event.acked, flow->directions[!side].sequencer.acked);
    if (ib->kind == RDM1_IB_SEND) {
        deliver_send(flow, qp, &event, run->packet);
        return;
    }
    if (ib->cut && ib->first)
        rdm1_flow_missing(flow, side, run->end, (struct rdm1_missing){RDM1_CUT_PACKETS, .operations = true});
    if (ib->kind == RDM1_IB_WRITE) {
        describe_write(flow, qp, &event, run->packet);
    } else if (ib->kind == RDM1_IB_READ_REQUEST && !ib->cut) {
        event.kind = RDM1_EVENT_READ;
        event.transfer = (struct rdm1_transfer){.access = ib->access};
    }
    rdm1_order_add(&flow->order, &event);
}

static bool describe(const struct rdm1_flow *flow, int side, struct rdm1_side_state *state G_GNUC_UNUSED)
{
    const struct rdm1_queue_pair *qp = &((const struct rdm1_reliable *)flow)->queue_pairs[side];

    return flow->order.sides[side].inside_send || qp->read_end != INT32_MIN;
}

static int64_t leap(struct rdm1_flow *flow, int side, int64_t from, uint32_t psn)
{
    struct rdm1_queue_pair *qp = &reliable_of(flow)->queue_pairs[side];

    qp->numbered = true;
    return qp->reference = from + ((psn - (uint32_t)from) & RDM1_PSN_MASK);
}

static void restart(struct rdm1_flow *flow, int side, const struct rdm1_side_state *state G_GNUC_UNUSED)
{
    struct rdm1_queue_pair *qp = &reliable_of(flow)->queue_pairs[side];

    rdm1_send_clear(flow->context, &qp->send);
    qp->read_end = INT32_MIN;
    qp->responses_highest = INT32_MIN;
}

static void finish(struct rdm1_flow *flow)
{
    int side = flow->directions[0].closed;

    /* A management datagram that was cut may have been a DREQ, after which no reply is due. */
    for (int s = 0; s < 2 && flow->context->cut_management_frame > flow->last_frame; s++)
        if (!flow->directions[s].closed)
            rdm1_flow_missing(flow, s, INT64_MAX, (struct rdm1_missing){RDM1_CUT_PACKETS, .messages = 1});
    /* If only one side was seen to close, infer the other's close. */
    if (!flow->directions[!side].closed || flow->directions[side].closed)
        return;

    struct rdm1_event event = rdm1_flow_event(flow, side, RDM1_EVENT_CLOSE);
    event.close = (struct rdm1_close){.reason = RDM1_CLOSED_DISCONNECT};
    if (flow->last_ns - flow->close_ns < LINGER_TIME)
        event.unconfirmed = RDM1_EARLY_END;
    rdm1_order_add(&flow->order, &event);
}

static void clear(struct rdm1_flow *flow)
{
    for (int side = 0; side < 2; side++) {
        rdm1_send_clear(flow->context, &reliable_of(flow)->queue_pairs[side].send);
        rdm1_transmissions_clear(&reliable_of(flow)->queue_pairs[side].responses);
    }
}

struct rdm1_reliable *rdm1_reliable_new(struct rdm1_context *context, enum rdm1_transport transport,
                                        const struct rdm1_ends *ends)
{
    static const struct rdm1_flow_calls calls = {deliver, missing, NULL,   describe,
                                                 leap,    restart, finish, clear};
    struct rdm1_reliable *r = rdm1_flow_new(context, &calls, sizeof *r, rdm1_connection_new(transport, ends));

    r->flow.number_mask = RDM1_PSN_MASK;
    r->flow.order.one_way = true;
    r->flow.connection->start_cut = context->cut_set_up_frame != 0;
    for (struct rdm1_queue_pair *qp = r->queue_pairs; qp < r->queue_pairs + 2; qp++)
        qp->write_position = qp->write_end = qp->read_end = qp->responses_from = qp->responses_end =
            qp->responses_highest = INT32_MIN;
    return r;
}

void rdm1_reliable_start(struct rdm1_reliable *r, int side, uint32_t psn)
{
    if (!r->flow.directions[side].start_known)
        rdm1_flow_start(&r->flow, side, position_of(&r->queue_pairs[side], psn));
}

bool rdm1_reliable_may_start(const struct rdm1_reliable *r, int side, uint32_t psn)
{
    const struct rdm1_direction *d = &r->flow.directions[side];
    int64_t lost = d->sequencer.first - position_near(&r->queue_pairs[side], psn);

    if (d->start_known)
        return false;
    return r->flow.order.open ? d->sequencer.started && lost == 0 && !d->closed
                              : !d->sequencer.started || (lost >= 0 && lost < MAX_ACK_LAG);
}

static bool is_request(const struct rdm1_ib *ib)
{
    return ib->kind < RDM1_IB_READ_RESPONSE;
}

bool rdm1_reliable_fits(const struct rdm1_reliable *r, int side, const struct rdm1_packet *packet)
{
    bool request = is_request(&packet->ib);
    int numbered = request ? side : !side;
    const struct rdm1_direction *d = &r->flow.directions[numbered];
    const struct rdm1_sequencer *s = &d->sequencer;
    int64_t position = position_near(&r->queue_pairs[numbered], packet->ib.psn);
    bool closing = r->flow.directions[0].closed || r->flow.directions[1].closed;

    if (packet->ib.kind == RDM1_IB_CONGESTION)
        return true;
    if (r->flow.directions[side].closed && packet->ns - r->flow.close_ns > LINGER_TIME)
        return false;
    if (!s->started)
        return true;
    return position >= s->first - (d->start_known ? !request : MAX_REWIND) &&
           (position >= s->next - MAX_REWIND ||
            (!closing && !rdm1_window_passed(r->flow.last_ns, packet->ns))) &&
           position <= s->highest + (closing ? MAX_ACK_LAG : MAX_PSN_JUMP);
}

static bool read_call_type(const struct rdm1_packet *packet, uint32_t *xid, bool *call)
{
    struct rdm1_message m;
    uint64_t long_call = 0;

    if (packet->ib.kind != RDM1_IB_SEND || !packet->ib.first)
        return false;
    rdm1_decode(&m, packet->payload.bytes, packet->payload.captured, packet->payload.length, RDM1_XDR);
    *xid = m.xid;
    *call = rdm1_rpc_type(&m) == RDM1_RPC_CALL || rdm1_position_zero(&m, &long_call);
    return m.status == RDM1_WHOLE;
}

bool rdm1_reliable_answered_by(const struct rdm1_reliable *r, const struct rdm1_packet *packet)
{
    const struct rdm1_queue_pair *qp = &r->queue_pairs[0];
    const struct rdm1_direction *d = &r->flow.directions[0];
    uint32_t xid = 0;
    bool call = false;

    if (packet->ib.kind == RDM1_IB_ACK || packet->ib.kind == RDM1_IB_READ_RESPONSE) {
        int64_t position = position_near(qp, packet->ib.psn);
        return d->sequencer.started &&
               position >= MAX(d->sequencer.first, d->sequencer.highest - MAX_ACK_LAG) &&
               position < d->sequencer.highest + (d->start_known ? MAX_ACK_LEAD : 0);
    }
    if (!read_call_type(packet, &xid, &call) || call)
        return false;
    for (uint32_t i = 0; i < MIN(qp->call_count, RDM1_RECENT_CALLS); i++)
        if (qp->calls[i] == xid)
            return true;
    return false;
}

static int64_t renumber(void *flow, int side, int64_t position)
{
    return position_of(&reliable_of(flow)->queue_pairs[side], (uint32_t)position);
}

void rdm1_reliable_merge(struct rdm1_reliable *r, struct rdm1_reliable *other)
{
    struct rdm1_flow *flow = &r->flow;
    /* The position that each side has ACKed so far. */
    int64_t acked[2] = {flow->directions[1].sequencer.acked, other->flow.directions[1].sequencer.acked};
    bool closed[2] = {flow->directions[0].closed || other->flow.directions[1].closed,
                      flow->directions[1].closed || other->flow.directions[0].closed};
    struct rdm1_direction *d = &flow->directions[1];

    rdm1_transmissions_clear(&r->queue_pairs[1].responses);
    r->queue_pairs[1] = other->queue_pairs[0];
    other->queue_pairs[0] = (struct rdm1_queue_pair){0};
    *d = other->flow.directions[0];
    other->flow.directions[0].transmissions = (struct rdm1_transmissions){0};
    rdm1_sequencer_init(&other->flow.directions[0].sequencer, flow->context, NULL, NULL);
    d->flow = flow;
    d->side = 1;
    d->sequencer.owner = d;
    flow->full_size = MAX(flow->full_size, other->flow.full_size);
    flow->close_ns = MAX(flow->close_ns, other->flow.close_ns);
    rdm1_order_merge(&flow->order, &other->flow.order, renumber);
    flow->directions[0].closed = closed[0];
    d->closed = closed[1];
    if (flow->order.open)
        rdm1_flow_emit_missing_start(flow, 1);
    for (int side = 0; side < 2; side++)
        if (acked[side] != RDM1_NO_POSITION)
            rdm1_flow_acked(flow, side, renumber(flow, !side, acked[side]), false);
}

/* The end position of a Read request, which occupies one PSN for each packet of its response. */
static int64_t end_of_read(struct rdm1_reliable *r, int side, int64_t position, const struct rdm1_ib *ib)
{
    struct rdm1_queue_pair *qp = &r->queue_pairs[side];
    uint32_t mtu = r->flow.full_size;

    if (position >= r->flow.directions[side].sequencer.highest && (mtu == 0 || ib->cut)) {
        qp->read_position = position;
        qp->read_length = ib->access.length;
        qp->read_end = position + (ib->cut ? MAX_PSN_JUMP : packets_for(ib->access.length, MIN_MTU));
        qp->read_gap = ib->cut ? RDM1_CUT_PACKETS : RDM1_LATE_START;
    }
    return position + packets_for(ib->access.length, mtu != 0 ? mtu : MAX_MTU);
}

/*
 * Records the path MTU, which every packet of a message but its last fills, and so completes the length of
 * any Read.
 */
static void learn_mtu(struct rdm1_reliable *r, uint32_t mtu)
{
    r->flow.full_size = mtu;
    for (int side = 0; side < 2; side++) {
        struct rdm1_queue_pair *qp = &r->queue_pairs[side];
        struct rdm1_sequencer *sequencer = &r->flow.directions[side].sequencer;
        if (qp->read_end == INT32_MIN || qp->read_gap == RDM1_CUT_PACKETS)
            continue;
        qp->read_end = INT32_MIN;
        if (sequencer->next > qp->read_position) {
            rdm1_sequencer_extend(sequencer, qp->read_position + packets_for(qp->read_length, mtu));
            rdm1_order_shown(&r->flow.order, side, sequencer->next);
        }
    }
}

static void note_psn_gap(const struct rdm1_flow *flow)
{
    const struct rdm1_observer *observer = &flow->context->observer;

    if (observer->psn_gap)
        observer->psn_gap(observer->context);
}

static void take_request(struct rdm1_reliable *r, int side, struct rdm1_packet *packet)
{
    struct rdm1_flow *flow = &r->flow;
    struct rdm1_queue_pair *qp = &r->queue_pairs[side];
    struct rdm1_sequencer *sequencer = &flow->directions[side].sequencer;
    int64_t position = position_of(qp, packet->ib.psn);
    struct rdm1_run run = {packet, position, position + 1, .acked = flow->directions[!side].sequencer.acked};
    uint32_t xid = 0;
    bool call = false;

    /* The skipped PSNs may all belong to the last Read, in which case no packet will fill them. */
    if (position > qp->read_position && qp->read_end != INT32_MIN) {
        if (position <= qp->read_end)
            rdm1_sequencer_flush(sequencer, position);
        qp->read_end = INT32_MIN;
    }
    if (sequencer->started && position > sequencer->highest)
        note_psn_gap(flow);
    if (packet->ib.kind == RDM1_IB_READ_REQUEST)
        run.end = end_of_read(r, side, position, &packet->ib);
    else if (packet->ib.kind == RDM1_IB_WRITE && !flow->context->options.keep_data)
        packet->payload.captured = MIN(packet->payload.captured, RDM1_DATA_PEEK);
    if (flow->order.one_way && read_call_type(packet, &xid, &call) && call)
        qp->calls[qp->call_count++ % RDM1_RECENT_CALLS] = xid;
    /* A Read request that is retransmitted from the middle of the Read is not a new operation. */
    if (sequencer->started && position < sequencer->next)
        run.end = MIN(run.end, sequencer->next);
    rdm1_flow_add(flow, side, &run);
}

static void take_response(struct rdm1_reliable *r, int side, const struct rdm1_packet *packet)
{
    struct rdm1_flow *flow = &r->flow;
    struct rdm1_queue_pair *reader = &r->queue_pairs[!side];
    int64_t position = position_of(reader, packet->ib.psn);

    if (position < reader->responses_highest && flow->context->lag_ns > 0 &&
        flow->directions[!side].merged_signs.stale_acks > 0)
        return;
    if (position < reader->responses_highest && !packet->copy && !packet->may_be_copy)
        rdm1_flow_resent(
            flow, side,
            &(struct rdm1_resend){RDM1_NO_POSITION, RDM1_NO_POSITION, .size = packet->payload.length},
            rdm1_transmissions_find(&reader->responses, position));
    /*
     * A jump in PSN is a gap only inside a response: between two responses lie the reader's other requests.
     */
    if (position > reader->responses_highest && reader->responses_highest != INT32_MIN &&
        (reader->inside_response || !packet->ib.first))
        note_psn_gap(flow);
    if (flow->context->observer.resent)
        rdm1_transmissions_add(&reader->responses, position, position + 1, packet->frame);
    reader->inside_response = !packet->ib.last;
    reader->responses_from = position == reader->responses_end ? reader->responses_from : position;
    reader->responses_end = position + 1;
    reader->responses_highest = MAX(reader->responses_highest, position + 1);
    rdm1_flow_acked(flow, side, position + 1, false);
    if (packet->copy)
        return;

    struct rdm1_event event = rdm1_flow_event(flow, side, RDM1_EVENT_READ_RESPONSE);
    flow->connection->marks[side] = packet->marks;
    event.acked = position + 1;
    event.ack_timing = RDM1_ACK_PROMPT;
    event.transfer = (struct rdm1_transfer){
        .data = packet->payload, .continues = !packet->ib.first, .last = packet->ib.last};
    rdm1_order_add(&flow->order, &event);
}

static void take_acknowledgement(struct rdm1_reliable *r, int side, const struct rdm1_packet *packet)
{
    struct rdm1_flow *flow = &r->flow;
    unsigned kind = packet->ib.syndrome & RDM1_SYNDROME_KIND, code = packet->ib.syndrome & RDM1_SYNDROME_CODE;
    bool nak = kind == RDM1_SYNDROME_RNR_NAK || kind == RDM1_SYNDROME_NAK;
    /* A NAK carries the PSN that its sender expects next. A packet that was cut could be an ACK or a NAK. */
    int64_t acked = position_of(&r->queue_pairs[!side], packet->ib.psn) + (!nak && !packet->ib.cut);

    if (rdm1_flow_is_stale(flow, side, acked))
        return;

    bool is_new = rdm1_flow_acked(flow, side, acked, true);
    struct rdm1_event event = rdm1_flow_event(flow, side, RDM1_EVENT_ACK);

    event.acked = acked;
    event.ack_timing = nak ? RDM1_ACK_CARRIED : RDM1_ACK_PROMPT;
    if (packet->ib.cut) {
        is_new = true;
        event.kind = RDM1_EVENT_CUT_ACK;
    } else if (kind == RDM1_SYNDROME_NAK && code != RDM1_NAK_SEQUENCE_ERROR) {
        is_new = !packet->copy;
        event.kind = RDM1_EVENT_REFUSAL;
        event.refusal = (struct rdm1_refusal){"NAK", rdm1_nak_reason(code), .code = rdm1_nak_code(code)};
    } else if (nak) {
        struct rdm1_sequencer *sender = &flow->directions[!side].sequencer;
        /*
         * Without an IP ID, only a retransmission in between distinguishes a new NAK from a copy of the last.
         */
        is_new =
            !packet->copy || (packet->ip_id == 0 && sender->nak_position == acked && sender->due != acked);
        if (is_new)
            rdm1_sequencer_nak(sender, acked, kind == RDM1_SYNDROME_RNR_NAK);
        event.kind = kind == RDM1_SYNDROME_NAK ? RDM1_EVENT_SEQUENCE_NAK : RDM1_EVENT_RNR_NAK;
        event.rnr_wait_ns = rdm1_rnr_wait_ns(code);
    }
    if (is_new)
        rdm1_order_add(&flow->order, &event);
}

void rdm1_reliable_packet(struct rdm1_reliable *r, int side, struct rdm1_packet *packet)
{
    const struct rdm1_ib *ib = &packet->ib;
    uint32_t length = packet->payload.length;

    if (!ib->last && length >= MIN_MTU && length <= MAX_MTU)
        learn_mtu(r, length);
    if (is_request(ib))
        take_request(r, side, packet);
    else if (ib->kind == RDM1_IB_READ_RESPONSE)
        take_response(r, side, packet);
    else if (ib->kind == RDM1_IB_ACK)
        take_acknowledgement(r, side, packet);
    /* All CNPs look alike, so without an IP ID none can be dismissed as a copy. */
    if (ib->kind == RDM1_IB_CONGESTION && (!packet->copy || packet->ip_id == 0))
        rdm1_flow_congested(&r->flow, !side);
    else if (packet->marked && !packet->copy)
        rdm1_flow_congested(&r->flow, side);
}

void rdm1_reliable_close(struct rdm1_reliable *r, int side, struct rdm1_close close)
{
    struct rdm1_flow *flow = &r->flow;
    struct rdm1_sequencer *own = &flow->directions[side].sequencer;

    if (flow->directions[side].closed)
        return;
    rdm1_sequencer_flush(own, own->acked);

    struct rdm1_event event = rdm1_flow_event(flow, side, RDM1_EVENT_CLOSE);
    event.close = close;
    rdm1_flow_closed(flow, side);
    if (close.reason == RDM1_CLOSED_REJECTED)
        rdm1_flow_closed(flow, !side);
    rdm1_order_add(&flow->order, &event);
}
