/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "framing.h"

#include "core/codec/encoding.h"
#include "core/codec/xdr.h"

/* The search for an RDM1 frame ignores rdm1.max_frame, so that a longer one is found and gets its finding. */
enum {
    ANY_LENGTH = INT32_MAX
};

static uint32_t max_frame(const struct rdm1_half *half)
{
    return MIN(half->stream->flow.context->options.max_frame, ANY_LENGTH - RDM1_PREFIX_SIZE);
}

static enum rdm1_prefix measure(void *half, const uint8_t *bytes, size_t available, uint32_t *size)
{
    enum rdm1_prefix prefix = rdm1_prefix_read(bytes, available, max_frame(half), size);

    if (prefix == RDM1_PREFIX_OK)
        *size += RDM1_PREFIX_SIZE;
    return prefix;
}

static bool opens(void *half, struct rdm1_span segment)
{
    uint32_t size = 0;

    return measure(half, segment.bytes, segment.captured, &size) == RDM1_PREFIX_OK;
}

static size_t find(const uint8_t *bytes, size_t available)
{
    return rdm1_frame_find(bytes, available, ANY_LENGTH);
}

static void record(void *owner, const struct rdm1_record *rdm1_frame)
{
    const struct rdm1_half *half = owner;
    struct rdm1_flow *flow = &half->stream->flow;
    struct rdm1_connection *c = flow->connection;
    const struct rdm1_observer *observer = &flow->context->observer;
    struct rdm1_span body = rdm1_span_after(rdm1_frame->bytes, RDM1_PREFIX_SIZE);
    enum rdm1_encoding forced = flow->context->options.encoding, unsettled = c->encoding;
    struct rdm1_message message;
    struct rdm1_event event;

    rdm1_stream_trace(half, (struct rdm1_traced){RDM1_TRACED_RECORD, .bytes = rdm1_frame->bytes});
    rdm1_record_event(&event, half, RDM1_EVENT_SEND, rdm1_frame);
    event.send = (struct rdm1_send){&message, rdm1_frame->damage, .unverified = rdm1_frame->unverified};
    if (c->encoding == RDM1_UNSETTLED)
        c->encoding_frame = event.frame;
    if (forced != RDM1_UNSETTLED)
        rdm1_decode_forced(&message, body.bytes, body.captured, body.length, forced);
    else
        event.send.mixed = rdm1_decode_detect(&message, body.bytes, body.captured, body.length,
                                              rdm1_frame->unverified ? &unsettled : &c->encoding);
    if (observer->send)
        event.send.user = observer->send(observer->context, &event);
    rdm1_order_add(&flow->order, &event);
}

static void add_junk(struct rdm1_half *half, struct rdm1_junk junk)
{
    struct rdm1_flow *flow = &half->stream->flow;
    struct rdm1_event event = rdm1_flow_event(flow, half->side, RDM1_EVENT_JUNK);

    event.acked = half->run.acked;
    event.frame = half->run.frame;
    event.junk = junk;
    rdm1_order_add(&flow->order, &event);
}

/* Emits junk, and a missing range for it, since the skipped bytes may be a call or a reply. */
static void add_junk_and_skip(struct rdm1_half *half, struct rdm1_junk junk, int64_t end)
{
    half->search_gap = RDM1_NO_TRACE;
    add_junk(half, junk);
    rdm1_flow_missing(&half->stream->flow, half->side, end,
                      (struct rdm1_missing){RDM1_NO_TRACE, .messages = UINT32_MAX});
}

static void junk(void *owner, const uint8_t *bytes, uint32_t count)
{
    struct rdm1_half *half = owner;
    struct rdm1_junk found = {RDM1_JUNK_BYTES, .have = MIN(count, sizeof found.start)};

    memcpy(found.start, bytes, found.have);
    if (rdm1_prefix_read(bytes, count, max_frame(half), &found.size) == RDM1_PREFIX_TOO_LONG)
        found = (struct rdm1_junk){RDM1_JUNK_TOO_LONG, .have = max_frame(half), .size = found.size};

    uint32_t quoted = found.kind == RDM1_JUNK_TOO_LONG ? RDM1_PREFIX_SIZE : found.have;
    rdm1_stream_trace(half, (struct rdm1_traced){RDM1_TRACED_JUNK, .bytes = {bytes, quoted, quoted}});
    add_junk_and_skip(half, found, half->run.end);
}

void rdm1_framing_opens_with_junk(struct rdm1_stream *stream, int side, uint32_t count)
{
    struct rdm1_half *half = &stream->halves[side];
    struct rdm1_sequencer *sequencer = &stream->flow.directions[side].sequencer;

    half->deframer.searching = true;
    rdm1_sequencer_extend(sequencer, sequencer->next + count);
    rdm1_order_shown(&stream->flow.order, side, sequencer->next);
    add_junk_and_skip(half, (struct rdm1_junk){.kind = RDM1_JUNK_OPENS}, sequencer->next);
}

static void part(void *owner, enum rdm1_part what, const uint8_t *bytes, uint32_t size)
{
    struct rdm1_half *half = owner;
    const struct rdm1_observer *observer = &half->stream->flow.context->observer;
    const GByteArray *start = half->deframer.buffer;

    if (what == RDM1_PART_SKIPPED)
        rdm1_stream_trace(half, (struct rdm1_traced){RDM1_TRACED_SKIPPED, .bytes = {bytes, size, size}});
    /* Skipped bytes that contain the magic number may be an RDM1 frame with a faulty header. */
    if (what == RDM1_PART_SKIPPED && memmem(bytes, size, "RDM1", XDR_WORD))
        rdm1_flow_missing(&half->stream->flow, half->side, half->run.end,
                          (struct rdm1_missing){half->search_gap, .messages = 1});
    if (observer->part)
        observer->part(observer->context, what, bytes, size);
    if (observer->serves && what == RDM1_PART_OF_RECORD && start->len >= RDM1_PREFIX_SIZE + XDR_WORD)
        observer->serves(observer->context, half->run.frame, xdr_load32(start->data + RDM1_PREFIX_SIZE));
}

static struct rdm1_junk unfinished(const struct rdm1_half *half)
{
    const struct rdm1_deframer *d = &half->deframer;
    struct rdm1_junk junk = {RDM1_JUNK_UNFINISHED, d->size > 0 ? d->have : d->buffer->len, d->size,
                             .has_xid = d->buffer->len >= RDM1_PREFIX_SIZE + XDR_WORD};

    if (junk.has_xid)
        junk.xid = xdr_load32(d->buffer->data + RDM1_PREFIX_SIZE);
    return junk;
}

void rdm1_framing_datagram(struct rdm1_stream *stream, int side, const struct rdm1_packet *packet)
{
    struct rdm1_half *half = &stream->halves[side];
    int64_t position = half->run.end;

    half->run = (struct rdm1_run){
        NULL, position, position + packet->payload.length, RDM1_NO_POSITION, packet->frame, .ns = packet->ns};
    rdm1_deframer_start(&half->deframer);
    rdm1_deframer_feed(&half->deframer, packet->payload, packet->frame, position);
    if (rdm1_deframer_inside(&half->deframer))
        add_junk(half, unfinished(half));
    rdm1_deframer_start(&half->deframer);
}

const struct rdm1_protocol rdm1_framing = {
    .format = {RDM1_PROBE_SIZE, measure, opens, find, record, junk, rdm1_stream_note_hole, part},
    .size = sizeof(struct rdm1_stream),
    .unfinished = unfinished,
};
