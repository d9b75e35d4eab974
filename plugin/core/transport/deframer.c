/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "deframer.h"

/* A buffer larger than this is freed after its record, so that idle connections use little memory. */
enum {
    KEPT_BUFFER_SIZE = 4096
};

void rdm1_deframer_init(struct rdm1_deframer *d, struct rdm1_context *context,
                        const struct rdm1_format *format, void *owner)
{
    *d = (struct rdm1_deframer){.format = format, .owner = owner, .context = context};
    d->buffer = g_byte_array_new();
    d->frames = g_array_new(FALSE, FALSE, sizeof(uint32_t));
}

void rdm1_deframer_clear(struct rdm1_deframer *d)
{
    d->context->held_bytes -= d->buffer->len;
    g_clear_pointer(&d->buffer, g_byte_array_unref);
    g_clear_pointer(&d->frames, g_array_unref);
}

static void reset(struct rdm1_deframer *d)
{
    d->context->held_bytes -= d->buffer->len;
    if (d->buffer->len > KEPT_BUFFER_SIZE) {
        g_byte_array_unref(d->buffer);
        d->buffer = g_byte_array_new();
    }
    g_byte_array_set_size(d->buffer, 0);
    g_array_set_size(d->frames, 0);
    d->size = d->have = 0;
    d->damage = RDM1_CERTAIN;
    d->searching = false;
}

void rdm1_deframer_start(struct rdm1_deframer *d)
{
    reset(d);
    d->tentative = d->unverified = d->first_search = false;
}

void rdm1_deframer_start_inside(struct rdm1_deframer *d, uint64_t skipped)
{
    d->searching = d->tentative = d->first_search = true;
    d->skipped = skipped;
}

void rdm1_deframer_discard(struct rdm1_deframer *d, uint32_t count)
{
    d->size = count;
    d->damage = count > 0 ? RDM1_LEFT_OUT : RDM1_CERTAIN;
}

bool rdm1_deframer_inside(const struct rdm1_deframer *d)
{
    return !d->searching && !d->tentative && (d->size > 0 || d->buffer->len > 0);
}

/* Records a frame as carrying the current record. Only an observer needs the frame numbers. */
static void note_packet(struct rdm1_deframer *d, uint32_t frame)
{
    guint count = d->frames->len;

    if (d->context->observer.send && (count == 0 || g_array_index(d->frames, uint32_t, count - 1) != frame))
        g_array_append_val(d->frames, frame);
}

static void keep(struct rdm1_deframer *d, struct rdm1_span span, uint32_t frame)
{
    /* The start of a record is kept even over the memory limit, so that its exchange can be tracked. */
    if (!d->damage && d->buffer->len >= KEPT_BUFFER_SIZE && !rdm1_may_hold(d->context, span.captured)) {
        d->damage = RDM1_OVER_LIMIT;
        d->format->note(d->owner, RDM1_HOLE_HELD_BYTES_LIMIT, 0);
    }
    if (!d->damage) {
        g_byte_array_append(d->buffer, span.bytes, span.captured);
        d->context->held_bytes += span.captured;
    }
    note_packet(d, frame);
    d->format->part(d->owner, RDM1_PART_OF_RECORD, span.bytes, span.captured);
}

/*
 * Passes `count` bytes of the current record, and delivers the record if that completes it. A record that
 * ends where its segment does is confirmed, since a false match would hardly do so.
 */
static void advance(struct rdm1_deframer *d, uint32_t count, bool ends_segment)
{
    d->have += count;
    if (d->have < d->size)
        return;

    struct rdm1_record record = {{d->buffer->data, d->buffer->len, d->size},
                                 d->position + count,
                                 (const uint32_t *)(void *)d->frames->data,
                                 d->frames->len,
                                 d->damage,
                                 d->unverified && !ends_segment};
    if (d->damage != RDM1_LEFT_OUT)
        d->format->record(d->owner, &record);
    reset(d);
    d->tentative &= !ends_segment;
    d->unverified &= !ends_segment;
}

/*
 * Drops `count` bytes, from the buffer if it has any, and otherwise from the packet. Returns the number taken
 * from the packet.
 */
static uint32_t skip(struct rdm1_deframer *d, const uint8_t *bytes, uint32_t count)
{
    uint32_t buffered = MIN(count, d->buffer->len);

    d->unverified = d->tentative;
    if (buffered == 0) {
        d->skipped += count;
        d->format->part(d->owner, RDM1_PART_SKIPPED, bytes, count);
        return count;
    }
    d->skipped += buffered;
    d->context->held_bytes -= buffered;
    g_byte_array_remove_range(d->buffer, 0, buffered);
    if (d->buffer->len == 0)
        g_array_set_size(d->frames, 0);
    return 0;
}

/*
 * Looks for the start of a record. Returns the bytes of `span` that it used, which is 0 only if the state has
 * changed.
 */
static uint32_t open_record(struct rdm1_deframer *d, struct rdm1_span span, uint32_t frame)
{
    const struct rdm1_format *format = d->format;
    uint32_t buffered = d->buffer->len, available = span.captured, size = 0;
    const uint8_t *view = span.bytes;
    uint8_t joined[2 * RDM1_PROBE_SIZE];

    if (buffered > 0) {
        /* The prefix straddles two segments, so join enough bytes to read it. */
        available = buffered + MIN(span.captured, format->probe_size);
        view = memcpy(joined, d->buffer->data, buffered);
        memcpy(joined + buffered, span.bytes, available - buffered);
    }

    uint32_t junk = d->searching ? (uint32_t)format->find(view, available) : 0;
    if (junk > 0)
        return skip(d, span.bytes, junk);

    enum rdm1_prefix prefix = RDM1_PREFIX_PARTIAL;
    if (!d->searching || available >= format->probe_size)
        prefix = format->measure(d->owner, view, available, &size);
    if (prefix == RDM1_PREFIX_PARTIAL) {
        keep(d, span, frame);
        return span.captured;
    }
    if (d->first_search && d->skipped > 0)
        format->note(d->owner, RDM1_HOLE_BEFORE_FIRST_RECORD, d->skipped);
    d->first_search = false;
    if (prefix != RDM1_PREFIX_OK) {
        if (d->tentative && !d->searching)
            format->note(d->owner, RDM1_HOLE_AFTER_UNVERIFIED, available);
        else
            format->junk(d->owner, view, available);
        d->searching = true;
        return skip(d, span.bytes, 1);
    }
    d->searching = false;
    d->opened_position = d->position;
    d->opened_offset = buffered;
    if (buffered > 0 || span.captured < size) {
        d->size = size;
        d->have = buffered;
        return 0;
    }
    if (size == span.length)
        d->tentative = d->unverified = false;
    format->record(d->owner, &(struct rdm1_record){rdm1_span_first(span, size), d->position + size,
                                                   .unverified = d->unverified});
    return size;
}

/* Skips `count` missing bytes. Returns whether they went beyond the current record. */
static bool skip_missing(struct rdm1_deframer *d, uint64_t count, enum rdm1_evidence_gap gap,
                         bool ends_segment)
{
    uint32_t inside = (uint32_t)MIN(count, rdm1_deframer_remaining(d));

    if (inside > 0) {
        d->damage = d->damage ? d->damage : gap;
        advance(d, inside, ends_segment && inside == count);
    }
    d->position += (int64_t)count;
    if (inside == count)
        return false;
    d->skipped += count - inside;
    reset(d);
    d->searching = d->tentative = d->unverified = true;
    return true;
}

void rdm1_deframer_lose(struct rdm1_deframer *d, uint64_t count, enum rdm1_evidence_gap gap)
{
    skip_missing(d, count, gap, true);
}

void rdm1_deframer_feed(struct rdm1_deframer *d, struct rdm1_span span, uint32_t frame, int64_t position)
{
    d->position = position;
    if (d->searching && d->tentative && d->format->opens(d->owner, span)) {
        d->skipped += d->buffer->len;
        reset(d);
        d->unverified = false;
    }
    while (span.captured > 0) {
        uint32_t used = 0;
        if (d->size == 0) {
            used = open_record(d, span, frame);
        } else {
            used = MIN(span.captured, rdm1_deframer_remaining(d));
            keep(d, rdm1_span_first(span, used), frame);
            advance(d, used, used == span.length);
        }
        span = rdm1_span_after(span, used);
        d->position += used;
    }
    if (span.length == 0)
        return;

    bool searching = d->searching;
    uint32_t beyond = span.length - MIN(span.length, rdm1_deframer_remaining(d));
    if (d->size > 0)
        note_packet(d, frame);
    if (skip_missing(d, span.length, RDM1_CUT_PACKETS, true))
        d->format->note(d->owner, searching ? RDM1_HOLE_UNREMARKABLE : RDM1_HOLE_CUT_START, beyond);
}
