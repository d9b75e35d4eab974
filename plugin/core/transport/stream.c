/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "stream.h"

/* After a FIN, the rest of the peer's record, or a reply, would have come within this time. */
#define LINGER_TIME RDM1_SECOND

enum {
    /* The smallest RDM1 frame that holds a message, a reply to NULL. An FPDU is larger. */
    MIN_MESSAGE_SIZE = 60,
    /* No TCP window exceeds MAX_WINDOW (RFC 7323), and no test link's window comes near MAX_LIKELY_WINDOW. */
    MAX_WINDOW = 1 << 30,
    MAX_LIKELY_WINDOW = 1 << 24,
    /* The MSS on Ethernet, with TCP timestamps. */
    SMALLEST_MSS = 1448,
    MAX_IDS_BEHIND = 4096,
};

static struct rdm1_stream *stream_of(struct rdm1_flow *flow)
{
    return (struct rdm1_stream *)flow;
}

/* Positions start in the second lap of the sequence numbers, so that none is 0, which means "not known". */
static int64_t position_near(const struct rdm1_half *half, uint32_t seq)
{
    return half->numbered ? half->reference + (int32_t)(seq - (uint32_t)half->reference)
                          : (INT64_C(1) << 32) + seq;
}

static int64_t position_of(struct rdm1_half *half, uint32_t seq)
{
    int64_t position = position_near(half, seq);

    half->reference = half->numbered ? MAX(half->reference, position) : position;
    half->numbered = true;
    return position;
}

static uint32_t messages_in(uint64_t bytes)
{
    return (uint32_t)MIN((bytes + MIN_MESSAGE_SIZE - 1) / MIN_MESSAGE_SIZE, UINT32_MAX);
}

void rdm1_record_event(struct rdm1_event *event, const struct rdm1_half *half, enum rdm1_event_kind kind,
                       const struct rdm1_record *record)
{
    rdm1_run_event(event, &half->stream->flow, half->side, kind, &half->run);
    event->position = record->end - record->bytes.length;
    event->end = record->end;
    event->frames = record->frame_count > 0 ? record->frames : NULL;
    event->frame_count = record->frame_count;
}

void rdm1_stream_note_hole(void *owner, enum rdm1_hole_note note, uint64_t count)
{
    struct rdm1_half *half = owner;
    struct rdm1_missing missing = {half->search_gap, .note = note, .count = count};

    if (note == RDM1_HOLE_HELD_BYTES_LIMIT) {
        missing.gap = RDM1_OVER_LIMIT;
    } else if (note == RDM1_HOLE_AFTER_UNVERIFIED) {
        missing.messages = 1;
    } else if (note != RDM1_HOLE_BEFORE_FIRST_RECORD) {
        struct rdm1_connection *c = half->stream->flow.connection;

        c->start_cut |= c->start_seen && c->set_up.private_data[half->side] == RDM1_NOT_CAPTURED &&
                        half->search_gap != RDM1_CAPTURE_LOSS;
        missing.gap = half->search_gap = RDM1_CUT_PACKETS;
        missing.messages = messages_in(count);
    }
    rdm1_flow_missing(&half->stream->flow, half->side, half->run.end, missing);
}

static void add_close(struct rdm1_half *half, struct rdm1_event *event, enum rdm1_close_reason reason)
{
    const struct rdm1_protocol *protocol = half->stream->protocol;

    event->close.reason = reason;
    event->close.unfinished = protocol->unfinished && rdm1_deframer_inside(&half->deframer);
    if (event->close.unfinished)
        event->close.partial_frame = protocol->unfinished(half);
    rdm1_flow_closed(&half->stream->flow, half->side);
    rdm1_order_add(&half->stream->flow.order, event);
}

static void deliver(struct rdm1_flow *flow, int side, const struct rdm1_run *run, int64_t from)
{
    struct rdm1_half *half = &stream_of(flow)->halves[side];
    const struct rdm1_protocol *protocol = half->stream->protocol;
    struct rdm1_span bytes = rdm1_span_after(run->packet->payload, (uint32_t)(from - run->position));

    half->run = *run;
    half->run.packet = NULL;
    if (half->fin_assumed)
        rdm1_flow_missing(flow, side, from,
                          (struct rdm1_missing){RDM1_CAPTURE_LOSS, 1, .note = RDM1_HOLE_BYTES, .count = 1});
    half->fin_assumed = false;
    if (protocol->feed)
        protocol->feed(half, bytes, from);
    else
        rdm1_deframer_feed(&half->deframer, bytes, run->packet->frame, from);
    if ((run->packet->tcp.flags & RDM1_FIN) && !flow->directions[side].closed) {
        const struct rdm1_sequencer *peer = &flow->directions[!side].sequencer;
        struct rdm1_event event = {0};
        rdm1_run_event(&event, flow, side, RDM1_EVENT_CLOSE, run);
        event.frame = run->packet->frame;
        event.position = run->end - 1;
        /* The segment ACKs one sequence number more than the capture shows, which is the peer's FIN. */
        event.close.answers = peer->started && run->acked == peer->highest + 1;
        add_close(half, &event, RDM1_CLOSED_FIN);
    }
}

static struct rdm1_missing missing(struct rdm1_flow *flow, int side, const struct rdm1_hole *hole,
                                   bool skipped)
{
    struct rdm1_half *half = &stream_of(flow)->halves[side];
    const struct rdm1_protocol *protocol = half->stream->protocol;
    uint64_t count = (uint64_t)(hole->end - hole->position);
    uint32_t inside = skipped && !half->deframer.searching ? rdm1_deframer_remaining(&half->deframer) : 0;

    if (count <= inside)
        return (struct rdm1_missing){hole->gap, .note = RDM1_HOLE_INSIDE_RECORD};
    if (count == 1 && !hole->next && !rdm1_deframer_inside(&half->deframer)) {
        half->fin_assumed |= skipped;
        if (flow->directions[!side].closed)
            rdm1_flow_closed(flow, side);
        return (struct rdm1_missing){.gap = hole->gap};
    }
    if (skipped && protocol->holds_only_data && protocol->holds_only_data(half, hole))
        return (struct rdm1_missing){.gap = hole->gap};
    return (struct rdm1_missing){hole->gap, messages_in(count - inside), .note = RDM1_HOLE_BYTES};
}

static void resume(struct rdm1_flow *flow, int side, const struct rdm1_hole *hole)
{
    struct rdm1_half *half = &stream_of(flow)->halves[side];

    half->search_gap = hole->gap;
    half->run.end = hole->end;
    half->deframer.position = hole->position;
    if (half->stream->protocol->lose)
        half->stream->protocol->lose(half, hole);
    else
        rdm1_deframer_lose(&half->deframer, (uint64_t)(hole->end - hole->position), hole->gap);
}

static bool describe(const struct rdm1_flow *flow, int side, struct rdm1_side_state *state)
{
    const struct rdm1_half *half = &((const struct rdm1_stream *)flow)->halves[side];
    const struct rdm1_deframer *d = &half->deframer;
    const struct rdm1_protocol *protocol = half->stream->protocol;

    /* The size of a record is known once its prefix is whole. */
    if (d->searching || d->tentative || (d->size == 0 && d->buffer->len > 0))
        return true;
    rdm1_side_set(state, RDM1_SIDE_REST, rdm1_deframer_remaining(d));
    return protocol->is_inside_send ? protocol->is_inside_send(half) : d->size > 0;
}

static int64_t leap(struct rdm1_flow *flow, int side, int64_t from, uint32_t seq)
{
    struct rdm1_half *half = &stream_of(flow)->halves[side];

    half->numbered = true;
    return half->reference = from + (seq - (uint32_t)from);
}

static void restart(struct rdm1_flow *flow, int side, const struct rdm1_side_state *state)
{
    struct rdm1_half *half = &stream_of(flow)->halves[side];

    half->search_gap = RDM1_LEFT_OUT;
    half->fin_assumed = false;
    if (half->stream->protocol->restart)
        half->stream->protocol->restart(half);
    rdm1_deframer_start(&half->deframer);
    if (rdm1_side_knows(state, RDM1_SIDE_REST))
        rdm1_deframer_discard(&half->deframer, state->values[RDM1_SIDE_REST]);
    else
        rdm1_deframer_lose(&half->deframer, 1, RDM1_LEFT_OUT);
}

/* If only one side was seen to close, infers the other's close. */
static void finish(struct rdm1_flow *flow)
{
    int side = flow->directions[0].closed;
    struct rdm1_half *half = &stream_of(flow)->halves[side];

    if (!flow->directions[!side].closed || flow->order.sides[side].ended)
        return;

    struct rdm1_event event = rdm1_flow_event(flow, side, RDM1_EVENT_CLOSE);
    bool reset = half->stream->halves[!side].reset;
    if (!reset && !flow->directions[side].closed && flow->last_ns - flow->close_ns < LINGER_TIME)
        event.unconfirmed = RDM1_EARLY_END;
    add_close(half, &event, reset ? RDM1_CLOSED_RESET : RDM1_CLOSED_FIN);
}

static void clear(struct rdm1_flow *flow)
{
    struct rdm1_stream *stream = stream_of(flow);

    rdm1_deframer_clear(&stream->halves[0].deframer);
    rdm1_deframer_clear(&stream->halves[1].deframer);
    if (stream->protocol->clear)
        stream->protocol->clear(stream);
}

struct rdm1_stream *rdm1_stream_new(struct rdm1_context *context, const struct rdm1_protocol *protocol,
                                    struct rdm1_connection *connection)
{
    static const struct rdm1_flow_calls calls = {deliver, missing, resume, describe,
                                                 leap,    restart, finish, clear};
    struct rdm1_stream *stream = rdm1_flow_new(context, &calls, protocol->size, connection);

    stream->protocol = protocol;
    stream->flow.number_mask = UINT32_MAX;
    for (int side = 0; side < 2; side++) {
        struct rdm1_half *half = &stream->halves[side];
        half->stream = stream;
        half->side = side;
        half->search_gap = RDM1_LATE_START;
        half->run = (struct rdm1_run){.acked = RDM1_NO_POSITION, .frame = context->frame, .ns = context->ns};
        rdm1_deframer_init(&half->deframer, context, &protocol->format, half);
        rdm1_deframer_start_inside(&half->deframer, 0);
    }
    return stream;
}

void rdm1_stream_start(struct rdm1_stream *stream, int side, uint32_t seq)
{
    rdm1_flow_start(&stream->flow, side, position_of(&stream->halves[side], seq));
    rdm1_deframer_start(&stream->halves[side].deframer);
}

void rdm1_stream_acked(struct rdm1_stream *stream, int side, uint32_t ack)
{
    rdm1_flow_acked(&stream->flow, side, position_of(&stream->halves[!side], ack), false);
}

static void take_reset(struct rdm1_half *half, int64_t position)
{
    struct rdm1_flow *flow = &half->stream->flow;
    struct rdm1_sequencer *peer = &flow->directions[!half->side].sequencer;

    if (half->reset)
        return;
    half->reset = true;
    rdm1_sequencer_flush(&flow->directions[half->side].sequencer, position);
    rdm1_sequencer_flush(peer, RDM1_NO_POSITION);

    struct rdm1_event event = rdm1_flow_event(flow, half->side, RDM1_EVENT_CLOSE);
    /* This side's FIN has already described any unfinished record. */
    if (flow->directions[half->side].closed)
        rdm1_deframer_start(&half->deframer);
    add_close(half, &event, RDM1_CLOSED_RESET);
    /* A reset closes the peer's side too, unless the rest of the peer's record may still be on its way. */
    struct rdm1_half *other = &half->stream->halves[!half->side];
    if (!flow->directions[!half->side].closed && !rdm1_deframer_inside(&other->deframer)) {
        event = rdm1_flow_event(flow, !half->side, RDM1_EVENT_CLOSE);
        event.close.answers = true;
        add_close(other, &event, RDM1_CLOSED_RESET);
    }
    rdm1_flow_closed(flow, !half->side);
}

/* Whether the segment is a keep-alive, which repeats the last byte, or a zero-window probe. */
static bool is_probe(const struct rdm1_stream *stream, int side, const struct rdm1_run *run)
{
    const struct rdm1_sequencer *sequencer = &stream->flow.directions[side].sequencer;

    return run->packet->payload.length == 1 && sequencer->started && run->end == sequencer->next &&
           (run->end == sequencer->acked || stream->halves[!side].zero_window);
}

/*
 * Whether the segment is another tap's copy. Segmentation offload splits the same bytes differently at the
 * two ends, so copies do not look alike; but a retransmission has a new IP ID.
 */
static bool is_resegmented_copy(struct rdm1_half *half, const struct rdm1_run *run)
{
    const struct rdm1_sequencer *sequencer = &half->stream->flow.directions[half->side].sequencer;
    const struct rdm1_packet *packet = run->packet;
    bool old = sequencer->started && run->position < sequencer->highest;
    bool copy = old && half->copies_seen && packet->ip_id != 0 &&
                (uint16_t)(half->last_ip_id - packet->ip_id) < MAX_IDS_BEHIND;

    if (!old || run->end > sequencer->highest)
        half->last_ip_id = (uint16_t)(packet->ip_id + (MAX(packet->payload.length, 1) - 1) / SMALLEST_MSS);
    return copy;
}

static void take_data(struct rdm1_half *half, struct rdm1_run *run)
{
    const struct rdm1_packet *packet = run->packet;
    struct rdm1_packet copy;

    if (!run->packet->copy && is_resegmented_copy(half, run)) {
        copy = *run->packet;
        copy.copy = true;
        run->packet = &copy;
    }

    enum rdm1_placement placement = is_probe(half->stream, half->side, run)
                                        ? RDM1_REPEATED
                                        : rdm1_flow_add(&half->stream->flow, half->side, run);

    run->packet = packet;
    if (placement != RDM1_DELIVERED && packet->payload.length > 0)
        half->stream->protocol->format.part(half,
                                            placement == RDM1_HELD ? RDM1_PART_HELD : RDM1_PART_REPEATED,
                                            packet->payload.bytes, packet->payload.captured);
}

void rdm1_stream_segment(struct rdm1_stream *stream, int side, const struct rdm1_packet *packet)
{
    struct rdm1_flow *flow = &stream->flow;
    struct rdm1_half *half = &stream->halves[side];
    uint8_t flags = packet->tcp.flags;
    int64_t position = position_of(half, packet->tcp.seq + ((flags & RDM1_SYN) != 0));
    struct rdm1_run run = {packet, position, position + packet->payload.length + (flags & RDM1_FIN),
                           .acked = RDM1_NO_POSITION};
    const struct rdm1_direction *peer = &flow->directions[!side];
    int64_t acked_before = peer->sequencer.acked;
    bool is_new = false;

    half->copies_seen |= packet->copy;
    half->zero_window = packet->tcp.zero_window;
    if (flags & RDM1_ACK) {
        run.acked = position_of(&stream->halves[!side], packet->tcp.ack);
        if (rdm1_flow_is_stale(flow, side, run.acked) && run.end <= flow->directions[side].sequencer.next)
            return;
        is_new = rdm1_flow_acked(flow, side, run.acked,
                                 run.end == position && !(flags & RDM1_RST) &&
                                     position == flow->directions[side].sequencer.next);
    }
    if (run.end > run.position && !(flags & RDM1_RST))
        take_data(half, &run);
    else if (!(flags & RDM1_RST))
        rdm1_sequencer_reach(&flow->directions[side].sequencer, position);
    rdm1_flow_open(flow);
    if (is_new && flow->order.sides[side].acked < run.acked) {
        struct rdm1_event event = rdm1_flow_event(flow, side, RDM1_EVENT_ACK);
        /* TCP ACKs every second full-sized segment at once (RFC 9293 section 3.8.6.3). */
        bool prompt = acked_before != RDM1_NO_POSITION && peer->largest >= SMALLEST_MSS &&
                      run.acked - acked_before >= 2 * (int64_t)peer->largest;
        event.ack_timing = run.end > position ? RDM1_ACK_CARRIED : prompt ? RDM1_ACK_PROMPT : RDM1_ACK_BARE;
        rdm1_order_add(&flow->order, &event);
    }
    if (flags & RDM1_RST)
        take_reset(half, position);
    /* In the handshake, ECE only negotiates ECN. */
    if (!packet->copy && (flags & (RDM1_ECE | RDM1_SYN)) == RDM1_ECE)
        rdm1_flow_congested(flow, !side);
    if (!packet->copy && packet->marked)
        rdm1_flow_congested(flow, side);
}

static bool position_fits(const struct rdm1_direction *d, int64_t position)
{
    const struct rdm1_sequencer *s = &d->sequencer;

    if (!s->started)
        return true;
    return position >= s->first - (d->start_known ? 1 : MAX_LIKELY_WINDOW) &&
           position >= s->next - MAX_WINDOW &&
           position <= s->highest + (d->flow->directions[0].closed || d->flow->directions[1].closed
                                         ? MAX_LIKELY_WINDOW
                                         : MAX_WINDOW);
}

bool rdm1_stream_fits(const struct rdm1_stream *stream, int side, const struct rdm1_packet *packet)
{
    const struct rdm1_flow *flow = &stream->flow;
    const struct rdm1_direction *own = &flow->directions[side];
    int64_t position = position_near(&stream->halves[side], packet->tcp.seq);

    /* The fast path: nearly every segment is the next one, and ACKs all that its peer has sent. */
    if (position == own->sequencer.highest &&
        packet->tcp.ack == (uint32_t)flow->directions[!side].sequencer.highest && !own->closed)
        return true;
    if (!position_fits(own, position) ||
        ((packet->tcp.flags & RDM1_ACK) &&
         !position_fits(&flow->directions[!side], position_near(&stream->halves[!side], packet->tcp.ack))))
        return false;
    if (packet->payload.length == 0 || !own->closed || !flow->directions[!side].closed)
        return true;
    /*
     * After the close, only data that was in flight or is still unacknowledged can belong to this connection.
     */
    return packet->ns - flow->close_ns < LINGER_TIME ||
           (position >= own->sequencer.acked && position <= own->sequencer.highest);
}
