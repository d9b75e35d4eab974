/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "iwarp.h"

#include "core/codec/xdr.h"
#include "mpa.h"
#include "reasons.h"
#include "send.h"

enum {
    MARKER_INTERVAL = 512,
    MARKER_SIZE = 4,
    READ_REQUEST_SIZE = 28,
    /* The most bytes that a tagged FPDU adds to its data: header, CRC and padding. */
    MAX_TAGGED_OVERHEAD = RDM1_DDP_TAGGED_SIZE + 4 + 3,
    TERMINATE_HAS_DDP_HEADER = 0x40,
    /* Soft-iWARP declares a Terminate's fields in the wrong order on a little-endian machine. */
    SIW_FLAGS = 0x07,
    SIW_HAS_DDP_HEADER = 0x02,
    DDP_UNTAGGED_ERROR = 2,
    /* With this flag (RFC 6581), the private data starts with the IRD, in the low 14 bits of two bytes. */
    MPA_ENHANCED = 0x10,
    MPA_IRD_MASK = 0x3fff,
};

enum markers {
    MARKERS_UNKNOWN,
    NO_MARKERS,
    MARKERS
};

struct sender {
    enum markers markers; /* whether this side's stream has MPA markers */
    int64_t unmarked_from,
        unmarked_end; /* while that is not known: the latest run of positions without a marker */
    /* A marker was left in the last FPDU, so the next does not begin where that seemed to end. */
    bool shifted;
    int64_t first_fpdu; /* the position of the first FPDU; 0 if the set-up was not captured */
    struct rdm1_partial_send send;
    uint32_t send_number;
    struct rdm1_ddp transfer; /* the header of the last FPDU; its payload pointer is no longer valid */
};

struct iwarp {
    struct rdm1_stream stream;
    struct sender senders[2];
};

static struct sender *sender_of(const struct rdm1_half *half, int side)
{
    return &((struct iwarp *)half->stream)->senders[side];
}

static enum rdm1_prefix measure(void *owner, const uint8_t *bytes, size_t available, uint32_t *size)
{
    const struct rdm1_half *half = owner;
    struct sender *sender = sender_of(half, half->side);
    bool shifted = sender->shifted;

    sender->shifted = false;
    return shifted ? RDM1_PREFIX_BAD_MAGIC : rdm1_mpa_measure(bytes, available, size);
}

/* A segment starts with an FPDU if it holds exactly one: senders try to align FPDUs with segments. */
static bool opens(void *half G_GNUC_UNUSED, struct rdm1_span segment)
{
    uint32_t size = 0;

    return rdm1_mpa_measure(segment.bytes, segment.captured, &size) == RDM1_PREFIX_OK &&
           size == segment.length;
}

static size_t find(const uint8_t *bytes, size_t available)
{
    size_t at = 0;

    if (rdm1_mpa_starts_up(bytes, available))
        return 0;
    while (at + RDM1_DDP_UNTAGGED_SIZE <= available && !rdm1_ddp_opens_message(bytes + at))
        at++;
    return at;
}

static void take_startup(struct rdm1_half *half, struct rdm1_event *event, struct rdm1_span startup)
{
    struct rdm1_flow *flow = &half->stream->flow;
    struct rdm1_connection *c = flow->connection;
    struct sender *sender = sender_of(half, half->side);
    bool request = startup.bytes[9] == 'q';

    c->client = request ? half->side : !half->side;
    c->start_seen |= request;
    if (c->ends.end[!c->client].port == RDM1_RPC_PORT)
        rdm1_flow_recognise(flow);
    sender_of(half, !half->side)->markers =
        startup.bytes[RDM1_MPA_AT_FLAGS] & RDM1_MPA_WANTS_MARKERS ? MARKERS : NO_MARKERS;
    sender->first_fpdu = event->end;
    if ((startup.bytes[RDM1_MPA_AT_FLAGS] & MPA_ENHANCED) &&
        startup.captured >= RDM1_MPA_STARTUP_SIZE + XDR_WORD)
        c->set_up.max_reads[half->side] = xdr_load16(startup.bytes + RDM1_MPA_STARTUP_SIZE) & MPA_IRD_MASK;
    rdm1_take_private_data(flow, half->side, rdm1_span_after(startup, RDM1_MPA_STARTUP_SIZE));
    event->kind = RDM1_EVENT_SET_UP;
    if (!request && (startup.bytes[RDM1_MPA_AT_FLAGS] & RDM1_MPA_REJECTS)) {
        event->kind = RDM1_EVENT_CLOSE;
        event->close = (struct rdm1_close){RDM1_CLOSED_REJECTED,
                                           .rejection = "the listening program rejected the MPA request"};
    }
    rdm1_order_add(&flow->order, event);
}

static void take_send(struct rdm1_half *half, struct rdm1_event *event, const struct rdm1_ddp *ddp,
                      const struct rdm1_record *fpdu)
{
    struct rdm1_flow *flow = &half->stream->flow;
    struct sender *sender = sender_of(half, half->side);
    struct rdm1_partial_send *partial = &sender->send;

    event->kind = RDM1_EVENT_SEND;
    event->send = (struct rdm1_send){
        .damage = ddp->payload.captured < ddp->payload.length ? fpdu->damage : RDM1_CERTAIN,
        .unverified = fpdu->unverified,
        .invalidates =
            ddp->opcode == RDM1_RDMAP_SEND_INVALIDATE || ddp->opcode == RDM1_RDMAP_SEND_SE_INVALIDATE,
        .invalidated = ddp->handle,
        .number = ddp->number,
    };
    if (ddp->offset > 0 && (ddp->number != sender->send_number || ddp->offset != partial->length))
        rdm1_send_clear(flow->context, partial);
    sender->send_number = ddp->number;
    if (!rdm1_send_add(flow, partial, event, ddp->payload, ddp->offset == 0, ddp->last) && ddp->last)
        rdm1_flow_missing(flow, half->side, event->end,
                          (struct rdm1_missing){half->search_gap, .messages = 1});
}

static bool read_request(struct rdm1_event *event, struct rdm1_span request)
{
    const uint8_t *p = request.bytes;

    if (request.captured < READ_REQUEST_SIZE)
        return false;
    event->kind = RDM1_EVENT_READ;
    event->transfer = (struct rdm1_transfer){{xdr_load32(p + 16), xdr_load32(p + 12), xdr_load64(p + 20)},
                                             .sink_handle = xdr_load32(p),
                                             .sink_offset = xdr_load64(p + 4)};
    return true;
}

static void read_tagged(struct rdm1_event *event, const struct rdm1_ddp *ddp, const struct rdm1_ddp *previous,
                        enum rdm1_evidence_gap damage)
{
    struct rdm1_transfer *t = &event->transfer;

    *t = (struct rdm1_transfer){.data = ddp->payload, .last = ddp->last};
    t->continues = previous->tagged && !previous->last && previous->opcode == ddp->opcode;
    /* Data that the snap length cut off is known to have moved. Data in lost packets is not. */
    if (damage != RDM1_CUT_PACKETS && damage != RDM1_OVER_LIMIT)
        t->data.length = t->data.captured;
    if (ddp->opcode == RDM1_RDMAP_WRITE) {
        event->kind = RDM1_EVENT_WRITE;
        t->access = (struct rdm1_segment){ddp->handle, ddp->payload.length, ddp->offset};
    } else if (ddp->opcode == RDM1_RDMAP_READ_RESPONSE) {
        event->kind = RDM1_EVENT_READ_RESPONSE;
        t->sink_handle = ddp->handle;
        t->sink_offset = ddp->offset;
    }
}

/* Identifies the refused operation from the DDP header that a Terminate may quote. */
static void read_refused(struct rdm1_refusal *refusal, struct rdm1_span quoted)
{
    struct rdm1_ddp ddp;

    if (!rdm1_ddp_read(&ddp, quoted))
        return;
    if (rdm1_rdmap_is_send(ddp.opcode)) {
        refusal->refused = RDM1_REFUSED_SEND;
        refusal->number = ddp.number;
    } else if (ddp.opcode == RDM1_RDMAP_WRITE) {
        refusal->refused = RDM1_REFUSED_WRITE;
        refusal->number = ddp.handle;
    } else if (ddp.opcode == RDM1_RDMAP_READ_REQUEST) {
        struct rdm1_span request = rdm1_span_after(quoted, RDM1_DDP_UNTAGGED_SIZE);
        refusal->refused = RDM1_REFUSED_READ;
        refusal->number = request.captured >= READ_REQUEST_SIZE ? xdr_load32(request.bytes + 16) : 0;
    } else if (ddp.opcode == RDM1_RDMAP_READ_RESPONSE) {
        refusal->refused = RDM1_REFUSED_READ_RESPONSE;
    }
}

static void read_terminate(struct rdm1_event *event, struct rdm1_span terminate)
{
    const uint8_t *p = terminate.bytes;

    event->kind = RDM1_EVENT_REFUSAL;
    event->refusal = (struct rdm1_refusal){"Terminate", .reason = "its code was not captured"};
    if (terminate.captured < XDR_WORD)
        return;

    bool siw = p[2] & SIW_FLAGS;
    uint32_t layer = siw ? p[0] & 0xfU : p[0] >> 4U, type = siw ? p[0] >> 4U : p[0] & 0xfU;
    event->refusal.reason = rdm1_terminate_reason(layer, type, p[1]);
    event->refusal.code = rdm1_terminate_code(layer, type, p[1]);
    if (layer == RDM1_LAYER_DDP && type == DDP_UNTAGGED_ERROR) {
        event->refusal.refused = RDM1_REFUSED_SEND;
    } else if (layer < RDM1_LAYER_MPA && type == 0) {
        event->refusal.refused = RDM1_REFUSED_NOTHING;
    }
    if (p[2] & (siw ? SIW_HAS_DDP_HEADER : TERMINATE_HAS_DDP_HEADER))
        read_refused(&event->refusal, rdm1_span_after(terminate, XDR_WORD));
}

/* Whether markers are removed at this position. That needs the position of the first marker. */
static bool has_markers(const struct rdm1_half *half, int64_t position)
{
    const struct sender *sender = sender_of(half, half->side);

    return sender->markers == MARKERS && sender->first_fpdu != 0 && position >= sender->first_fpdu;
}

/*
 * Truncates an FPDU at what may be a marker. Without the set-up, a marker may lie anywhere in an FPDU and
 * shift all that follows. A marker is a word that holds its own offset from the FPDU's start (RFC 5044
 * section 4.3). Returns whether the FPDU had to be searched.
 */
static bool cut_at_marker(struct rdm1_half *half, struct rdm1_record *fpdu)
{
    struct sender *sender = sender_of(half, half->side);
    uint32_t at = XDR_WORD, end = MIN(fpdu->bytes.captured, MARKER_INTERVAL);
    int64_t start = fpdu->end - fpdu->bytes.length;

    if (sender->markers == NO_MARKERS || has_markers(half, start))
        return false;
    while (at + XDR_WORD <= end && xdr_load32(fpdu->bytes.bytes + at) != at)
        at += XDR_WORD;
    sender->shifted = at + XDR_WORD <= end;
    if (sender->shifted) {
        fpdu->bytes.captured = at;
        fpdu->damage = half->search_gap;
    }
    sender->unmarked_from = start == sender->unmarked_end ? sender->unmarked_from : start;
    sender->unmarked_end = start + fpdu->bytes.captured;
    if (sender->markers == MARKERS_UNKNOWN &&
        sender->unmarked_end - sender->unmarked_from > MARKER_INTERVAL + XDR_WORD)
        sender->markers = NO_MARKERS;
    return true;
}

static void take_fpdu(struct rdm1_half *half, struct rdm1_event *event, const struct rdm1_record *fpdu)
{
    struct rdm1_flow *flow = &half->stream->flow;
    struct sender *sender = sender_of(half, half->side);
    struct rdm1_ddp ddp = {0};
    bool readable = rdm1_ddp_read(&ddp, fpdu->bytes);
    if (readable && ddp.tagged)
        read_tagged(event, &ddp, &sender->transfer, fpdu->damage);
    else if (readable && ddp.opcode == RDM1_RDMAP_TERMINATE)
        read_terminate(event, ddp.payload);
    else if (readable && ddp.opcode == RDM1_RDMAP_READ_REQUEST)
        readable = read_request(event, ddp.payload);
    sender->transfer = ddp;
    if (!readable && fpdu->damage)
        rdm1_flow_missing(flow, half->side, fpdu->end,
                          (struct rdm1_missing){fpdu->damage, ddp.opcode != RDM1_RDMAP_READ_REQUEST, true,
                                                .note = RDM1_HOLE_CUT_START});
    else if (!ddp.tagged && rdm1_rdmap_is_send(ddp.opcode))
        take_send(half, event, &ddp, fpdu);
    else
        rdm1_order_add(&flow->order, event);
}

static void trace_fpdu(const struct rdm1_half *half, struct rdm1_span fpdu, bool may_hold_markers)
{
    const struct sender *sender = sender_of(half, half->side);

    rdm1_stream_trace(
        half, (struct rdm1_traced){
                  RDM1_TRACED_RECORD, fpdu,
                  .first_marker = has_markers(half, half->deframer.opened_position) ? sender->first_fpdu : 0,
                  .may_hold_markers = may_hold_markers, .cut_at_marker = sender->shifted});
}

static void record(void *half, const struct rdm1_record *whole)
{
    struct rdm1_record fpdu = *whole;
    struct rdm1_event event;

    rdm1_record_event(&event, half, RDM1_EVENT_OTHER, &fpdu);
    if (rdm1_mpa_starts_up(fpdu.bytes.bytes, fpdu.bytes.captured)) {
        rdm1_stream_trace(half, (struct rdm1_traced){RDM1_TRACED_RECORD, .bytes = fpdu.bytes});
        take_startup(half, &event, fpdu.bytes);
        return;
    }

    bool may_hold_markers = cut_at_marker(half, &fpdu);
    trace_fpdu(half, fpdu.bytes, may_hold_markers);
    take_fpdu(half, &event, &fpdu);
}

/*
 * Bytes that are not an FPDU count as a gap in the capture: only MPA's CRC could show that the sender is at
 * fault.
 */
static void junk(void *owner, const uint8_t *bytes G_GNUC_UNUSED, uint32_t count)
{
    struct rdm1_half *half = owner;

    /* After a cut packet, the search may have mistaken data for the start of an FPDU. */
    if (half->search_gap != RDM1_CUT_PACKETS)
        half->search_gap = RDM1_CAPTURE_LOSS;
    rdm1_stream_note_hole(half, RDM1_HOLE_AFTER_UNVERIFIED, count);
}

/*
 * The search finds only the starts of untagged messages, so skipped bytes may be RDMA Writes or the rest of a
 * Send. They may be a whole Send too, if a marker that could not be removed lies in its header.
 */
static void part(void *owner, enum rdm1_part what, const uint8_t *bytes, uint32_t size)
{
    struct rdm1_half *half = owner;
    const bool may_hold_markers =
        sender_of(half, half->side)->markers != NO_MARKERS && !has_markers(half, half->run.end);

    if (what != RDM1_PART_SKIPPED)
        return;
    rdm1_stream_trace(half, (struct rdm1_traced){RDM1_TRACED_SKIPPED, .bytes = {bytes, size, size}});
    rdm1_flow_missing(
        &half->stream->flow, half->side, half->run.end,
        (struct rdm1_missing){half->search_gap, .messages = may_hold_markers, .operations = true});
}

/*
 * Whether a hole holds only data of the current transfer. If the next FPDU continues that transfer, the
 * tagged offsets show how much of the hole was its data.
 */
static bool holds_only_data(const struct rdm1_half *half, const struct rdm1_hole *hole)
{
    const struct rdm1_deframer *d = &half->deframer;
    struct rdm1_ddp before = sender_of(half, half->side)->transfer, after;
    struct rdm1_span current = {d->buffer->data, d->buffer->len, d->size};
    uint64_t lost = (uint64_t)(hole->end - hole->position) - rdm1_deframer_remaining(d);

    if (d->searching || !hole->next || has_markers(half, hole->end) ||
        (d->buffer->len > 0 && !rdm1_ddp_read(&before, current)) ||
        !rdm1_ddp_read(&after, hole->next->packet->payload))
        return false;

    uint64_t data = after.offset - before.offset - before.payload.length;
    return before.tagged && !before.last && before.payload.length > 0 && after.tagged &&
           after.opcode == before.opcode && after.handle == before.handle && data < lost &&
           lost - data <= MAX_TAGGED_OVERHEAD * ((data + before.payload.length - 1) / before.payload.length);
}

static uint64_t unmarked(uint64_t offset)
{
    return offset - offset / MARKER_INTERVAL * MARKER_SIZE - MIN(offset % MARKER_INTERVAL, MARKER_SIZE);
}

static void lose(struct rdm1_half *half, const struct rdm1_hole *hole)
{
    struct sender *sender = sender_of(half, half->side);
    uint64_t count = (uint64_t)(hole->end - hole->position);
    bool only_data = count > rdm1_deframer_remaining(&half->deframer) && holds_only_data(half, hole);

    if (has_markers(half, hole->position))
        count = unmarked((uint64_t)(hole->end - sender->first_fpdu)) -
                unmarked((uint64_t)(hole->position - sender->first_fpdu));
    rdm1_deframer_lose(&half->deframer, count, hole->gap);
    if (only_data)
        rdm1_deframer_start(&half->deframer);
    else if (half->deframer.searching)
        sender->transfer = (struct rdm1_ddp){0};
}

/*
 * Feeds the deframer, without markers. A receiver may ask for a marker at every 512th byte of the stream, and
 * no length field counts them.
 */
static void feed(struct rdm1_half *half, struct rdm1_span rest, int64_t position)
{
    struct sender *sender = sender_of(half, half->side);

    /*
     * The first marker precedes the first FPDU, and so reveals markers if the receiver's set-up was not
     * captured.
     */
    if (position == sender->first_fpdu && rest.captured >= XDR_WORD && sender->markers == MARKERS_UNKNOWN)
        sender->markers = xdr_load32(rest.bytes) == 0 ? MARKERS : NO_MARKERS;
    if (!has_markers(half, position)) {
        rdm1_deframer_feed(&half->deframer, rest, half->run.frame, position);
        return;
    }
    while (rest.length > 0) {
        uint32_t phase = (uint32_t)((position - sender->first_fpdu) % MARKER_INTERVAL);
        struct rdm1_span piece =
            rdm1_span_first(rest, (phase < MARKER_SIZE ? MARKER_SIZE : MARKER_INTERVAL) - phase);
        if (phase >= MARKER_SIZE)
            rdm1_deframer_feed(&half->deframer, piece, half->run.frame, position);
        position += piece.length;
        rest = rdm1_span_after(rest, piece.length);
    }
}

static void clear(struct rdm1_stream *stream)
{
    for (int side = 0; side < 2; side++)
        rdm1_send_clear(stream->flow.context, &sender_of(&stream->halves[0], side)->send);
}

static bool is_inside_send(const struct rdm1_half *half)
{
    const struct rdm1_deframer *d = &half->deframer;
    struct rdm1_ddp ddp;

    return sender_of(half, half->side)->send.bytes ||
           (d->size > 0 &&
            !(rdm1_ddp_read(&ddp, (struct rdm1_span){d->buffer->data, d->buffer->len, d->size}) &&
              ddp.tagged));
}

static void restart(struct rdm1_half *half)
{
    struct sender *sender = sender_of(half, half->side);

    rdm1_send_clear(half->stream->flow.context, &sender->send);
    sender->transfer = (struct rdm1_ddp){0};
    sender->shifted = false;
}

const struct rdm1_protocol rdm1_iwarp = {
    .format = {RDM1_DDP_UNTAGGED_SIZE, measure, opens, find, record, junk, rdm1_stream_note_hole, part},
    .size = sizeof(struct iwarp),
    .feed = feed,
    .lose = lose,
    .holds_only_data = holds_only_data,
    .is_inside_send = is_inside_send,
    .restart = restart,
    .clear = clear,
};
