/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sequencer.h"

struct held {
    struct rdm1_run run;
    struct rdm1_packet packet;
    uint8_t bytes[];
};

void rdm1_sequencer_init(struct rdm1_sequencer *s, struct rdm1_context *context,
                         const struct rdm1_sequencer_calls *calls, void *owner)
{
    *s = (struct rdm1_sequencer){calls, owner, context, .acked = RDM1_NO_POSITION};
    s->lost = s->nak_position = s->due = s->nak_end = s->unreceived = RDM1_NO_POSITION;
}

void rdm1_sequencer_clear(struct rdm1_sequencer *s)
{
    g_clear_pointer(&s->held, g_sequence_free);
    s->context->held_bytes -= s->held_bytes;
    s->held_bytes = s->held_count = 0;
}

void rdm1_sequencer_start(struct rdm1_sequencer *s, int64_t position)
{
    s->started = true;
    s->first = s->next = s->highest = position;
    s->progress_ns = s->complete_ns = s->context->ns;
    s->complete_frame = s->context->frame;
}

static void note_complete(struct rdm1_sequencer *s, int64_t ns, uint32_t frame)
{
    s->complete_ns = MAX(s->complete_ns, ns);
    s->complete_frame = MAX(s->complete_frame, frame);
}

/* Whether the receiver has shown that it lacks the packet at `next`, and has not ACKed it since. */
static bool is_unreceived(const struct rdm1_sequencer *s)
{
    return s->unreceived != RDM1_NO_POSITION && s->unreceived >= s->acked && s->unreceived <= s->next;
}

bool rdm1_sequencer_has_open_hole(const struct rdm1_sequencer *s)
{
    return s->started && s->next < MAX(s->highest, s->acked) && !is_unreceived(s);
}

enum rdm1_evidence_gap rdm1_sequencer_loss(const struct rdm1_sequencer *s)
{
    return s->complete_frame < s->context->file_frame ? RDM1_MISSING_TIME : RDM1_CAPTURE_LOSS;
}

static gint by_position(gconstpointer first, gconstpointer second, gpointer unused G_GNUC_UNUSED)
{
    const struct rdm1_run *a = first, *b = second;

    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return a->end < b->end ? -1 : a->end > b->end;
}

static size_t held_size(const struct rdm1_packet *packet)
{
    return 2 * sizeof(struct held) + packet->payload.captured;
}

static struct held *first_held(const struct rdm1_sequencer *s)
{
    return s->held_count > 0 ? g_sequence_get(g_sequence_get_begin_iter(s->held)) : NULL;
}

static void hold(struct rdm1_sequencer *s, const struct rdm1_run *run)
{
    struct rdm1_span payload = run->packet->payload;
    struct held *held = g_malloc(sizeof *held + payload.captured);

    *held = (struct held){*run, *run->packet};
    held->run.packet = &held->packet;
    held->packet.payload.bytes = memcpy(held->bytes, payload.bytes, payload.captured);
    if (!s->held)
        s->held = g_sequence_new(g_free);
    g_sequence_insert_sorted(s->held, held, by_position, NULL);
    s->held_count++;
    s->held_bytes += held_size(run->packet);
    s->context->held_bytes += held_size(run->packet);
}

static void drop_first(struct rdm1_sequencer *s)
{
    size_t size = held_size(&first_held(s)->packet);

    g_sequence_remove(g_sequence_get_begin_iter(s->held));
    s->held_count--;
    s->held_bytes -= size;
    s->context->held_bytes -= size;
}

static void deliver(struct rdm1_sequencer *s, struct rdm1_run *run)
{
    int64_t from = s->next;

    s->next = run->end;
    /*
     * A held packet takes the frame number of the packet that released it. In a live capture, frame numbers
     * wrap.
     */
    if (run->frame == s->context->frame || (int32_t)(run->frame - s->latest_frame) > 0)
        s->latest_frame = run->frame;
    run->frame = s->latest_frame;
    s->in_callback = true;
    s->calls->deliver(s->owner, run, from);
    s->in_callback = false;
}

static void skip(struct rdm1_sequencer *s, int64_t end, enum rdm1_evidence_gap gap)
{
    const struct held *held = first_held(s);
    struct rdm1_hole hole = {s->next, end, gap, held && held->run.position == end ? &held->run : NULL};

    if (gap == RDM1_CAPTURE_LOSS)
        hole.gap = is_unreceived(s) ? RDM1_NO_TRACE : rdm1_sequencer_loss(s);
    s->next = end;
    s->highest = MAX(s->highest, end);
    s->hole_ns = s->context->ns;
    s->in_callback = true;
    s->calls->skip(s->owner, &hole);
    s->in_callback = false;
}

/*
 * Delivers the held packets, and gives up on the holes before `limit`. `repair` is the packet that has just
 * filled a hole, or NULL.
 */
static void release(struct rdm1_sequencer *s, int64_t limit, enum rdm1_evidence_gap gap,
                    const struct rdm1_run *repair)
{
    if (s->in_callback)
        return;
    while (s->next < s->highest || s->held_count > 0) {
        struct held *held = first_held(s);
        int64_t resumes = held ? held->run.position : s->highest;

        limit = MAX(limit, s->lost);
        if (held && held->run.end <= s->next) {
            drop_first(s);
        } else if (resumes > s->next && limit > s->next) {
            skip(s, MIN(resumes, limit), gap);
        } else if (held && resumes <= s->next && (!s->going_back || limit > s->next)) {
            held->run.repaired = repair && repair->repaired;
            held->run.delay_ns = repair ? MAX(repair->ns + repair->delay_ns - held->run.ns, 0) : 0;
            /*
             * A packet behind a hole that the network never repaired has not been delivered to its receiver
             * yet.
             */
            if (!repair && is_unreceived(s) && s->unreceived < s->next)
                held->run.delay_ns = MAX(s->context->ns - held->run.ns, 0);
            note_complete(s, held->run.ns, held->run.frame);
            deliver(s, &held->run);
        } else {
            return;
        }
    }
    s->going_back = false;
}

/* Handles a packet that was seen before, or that comes after a later one. */
static void count_resend(struct rdm1_sequencer *s, const struct rdm1_run *run)
{
    const struct rdm1_packet *packet = run->packet;
    bool asked_for = run->position >= s->due && run->position < s->nak_end;

    /* Without an IP ID, a quick retransmission looks just like a copy that the capture made. */
    if (packet->copy && !(asked_for && packet->ip_id == 0))
        return;
    if (packet->may_be_copy && !asked_for)
        return;

    struct rdm1_resend resend = {
        run->position,
        run->end,
        .waited_ns = s->acked == RDM1_NO_POSITION ? 0 : MAX(packet->ns - s->progress_ns, 0),
        .size = packet->payload.length,
        .behind_hole = run->position > s->next,
        .after_rnr_nak = asked_for && s->not_ready,
    };
    s->due = asked_for ? run->end : s->nak_end;
    s->progress_ns = packet->ns;
    s->calls->resent(s->owner, packet, &resend);
}

static void take_in_order(struct rdm1_sequencer *s, struct rdm1_run *run, bool fills)
{
    const struct held *earlier = first_held(s);

    if (earlier && earlier->run.position == run->position) {
        run->delay_ns = MAX(run->ns - earlier->run.ns, 0);
        run->ns -= run->delay_ns;
    } else if (fills) {
        run->overdue_ns = MAX(run->ns - s->hole_ns, 0);
    }
    if (!fills)
        note_complete(s, run->ns, run->frame);
    /* After a NAK, it is certain that the receiver did not have the packet sooner. */
    run->repaired = fills && !s->going_back;
    deliver(s, run);
}

static enum rdm1_placement take_ahead(struct rdm1_sequencer *s, const struct rdm1_run *run)
{
    if (s->held_count > 0 && g_sequence_lookup(s->held, (gpointer)run, by_position, NULL))
        return RDM1_REPEATED;
    hold(s, run);
    if (!rdm1_may_hold(s->context, 0))
        release(s, INT64_MAX, RDM1_OVER_LIMIT, NULL);
    else if (s->held_bytes > RDM1_MAX_BEHIND_HOLE ||
             (s->acked == RDM1_NO_POSITION && s->held_count > RDM1_MAX_UNACKNOWLEDGED_BEHIND_HOLE))
        release(s, INT64_MAX, RDM1_CAPTURE_LOSS, NULL);
    else
        release(s, s->lost, RDM1_CAPTURE_LOSS, NULL);
    return s->next >= run->end ? RDM1_DELIVERED : RDM1_HELD;
}

enum rdm1_placement rdm1_sequencer_add(struct rdm1_sequencer *s, struct rdm1_run *run)
{
    bool old = run->position < s->highest, pending = s->next < s->highest;

    run->frame = run->packet->frame;
    run->ns = run->packet->ns;
    if (old)
        count_resend(s, run);
    else if (s->acked >= s->highest)
        s->progress_ns = run->ns;
    if (run->end <= s->next)
        return RDM1_REPEATED;
    s->highest = MAX(s->highest, run->end);
    if (run->position > s->next) {
        s->hole_ns = pending ? s->hole_ns : run->ns;
        return take_ahead(s, run);
    }
    take_in_order(s, run, pending);
    if (pending)
        release(s, s->lost, RDM1_CAPTURE_LOSS, run);
    return RDM1_DELIVERED;
}

void rdm1_sequencer_reach(struct rdm1_sequencer *s, int64_t position)
{
    if (s->started && position == s->next && position == s->highest)
        note_complete(s, s->context->ns, s->context->frame);
    if (!s->started || position <= s->highest)
        return;
    s->hole_ns = s->next < s->highest ? s->hole_ns : s->context->ns;
    s->highest = position;
    release(s, s->lost, RDM1_CAPTURE_LOSS, NULL);
}

void rdm1_sequencer_extend(struct rdm1_sequencer *s, int64_t end)
{
    s->next = MAX(s->next, end);
    s->highest = MAX(s->highest, end);
    release(s, s->lost, RDM1_CAPTURE_LOSS, NULL);
}

void rdm1_sequencer_acked(struct rdm1_sequencer *s, int64_t position)
{
    if (s->started && position == s->next && position == s->highest)
        note_complete(s, s->context->ns, s->context->frame);
    /* TCP has no NAK, but a duplicate ACK says the same. */
    else if (position == s->acked && position == s->next && position < s->highest &&
             rdm1_window_passed(s->hole_ns, s->context->ns))
        s->unreceived = position;
    if (position <= s->acked)
        return;
    s->acked = position;
    s->progress_ns = s->context->ns;
    if (!s->acks_may_lead)
        rdm1_sequencer_give_up(s, position);
}

void rdm1_sequencer_give_up(struct rdm1_sequencer *s, int64_t position)
{
    s->lost = MAX(s->lost, position);
    if (s->next < s->highest)
        release(s, s->lost, RDM1_CAPTURE_LOSS, NULL);
}

void rdm1_sequencer_nak(struct rdm1_sequencer *s, int64_t position, bool not_ready)
{
    /* Soft-RoCE follows an RNR NAK with a sequence NAK for the same packet. */
    s->not_ready = not_ready || (s->not_ready && s->nak_position == position);
    s->nak_position = s->due = s->unreceived = position;
    s->nak_end = s->highest;
    s->going_back = s->held_count > 0 && position <= s->next;
}

bool rdm1_sequencer_awaits_resend(const struct rdm1_sequencer *s)
{
    return s->going_back && s->held_count > 0 && first_held(s)->run.position <= s->next;
}

void rdm1_sequencer_stop_awaiting(struct rdm1_sequencer *s)
{
    s->going_back = false;
    release(s, s->lost, RDM1_CAPTURE_LOSS, NULL);
}

void rdm1_sequencer_flush(struct rdm1_sequencer *s, int64_t position)
{
    if (!s->started)
        return;
    s->going_back = false;
    s->highest = MAX(s->highest, position);
    release(s, INT64_MAX, RDM1_CAPTURE_LOSS, NULL);
}

void rdm1_sequencer_abandon(struct rdm1_sequencer *s)
{
    s->going_back = false;
    release(s, INT64_MAX, RDM1_LEFT_OUT, NULL);
}

void rdm1_sequencer_leap(struct rdm1_sequencer *s, int64_t position)
{
    s->next = s->highest = position;
}
