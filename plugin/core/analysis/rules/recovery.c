/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "recovery.h"

#include <inttypes.h>

enum {
    /* What passes for full-sized where no path MTU is known, as on TCP. */
    LARGE_PACKET = 1200,
    DETAIL_SIZE = 200,
};

/* The oldest packet that is being sent again. */
struct stuck {
    uint32_t sendings; /* 0: none is */
    uint32_t first_frame, last_frame;
    int64_t position, first_ns, last_ns;
    uint32_t size;
    bool full_sized, behind_hole, has_operation;
    struct rdm1_operation operation;
};

/* The Send that the receiver is not ready for. */
struct held_up {
    uint32_t naks; /* 0: none is */
    int64_t position, first_ns, last_ns, wait_ns;
    struct rdm1_finding *finding;
    char send[RDM1_OPERATION_TEXT_SIZE], detail[DETAIL_SIZE];
};

struct rdm1_trouble {
    struct stuck stuck;
    struct held_up held_up;
    bool gave_up;
    int64_t nak_position, resent_end; /* of the last sequence NAK, and how far resends have got since */
    uint64_t resent, naks, notices;
    int64_t network_ns; /* of the time lost, what RNR NAKs did not cause */
    struct rdm1_finding *resent_note, *congestion_note;
};

void rdm1_recovery_init(struct rdm1_recovery *r)
{
    *r = (struct rdm1_recovery){.acked = RDM1_NO_POSITION};
}

void rdm1_recovery_clear(struct rdm1_recovery *r)
{
    if (!r->trouble)
        return;
    rdm1_finding_unref(r->trouble->held_up.finding);
    rdm1_finding_unref(r->trouble->resent_note);
    rdm1_finding_unref(r->trouble->congestion_note);
    g_clear_pointer(&r->trouble, g_free);
}

static int64_t later_by(int64_t ns, int64_t more)
{
    return ns + MIN(more, INT64_MAX / 2 - MIN(ns, INT64_MAX / 2));
}

static void word_held_up(const struct held_up *h)
{
    char wait[RDM1_DURATION_SIZE], lost[RDM1_DURATION_SIZE];

    if (h->naks == 1 && h->last_ns == h->first_ns)
        rdm1_finding_reword(h->finding, "no receive was posted for %s: 1 RNR NAK asked to wait %s. %s",
                            h->send, rdm1_duration(h->wait_ns, wait), h->detail);
    else if (h->naks > 0)
        rdm1_finding_reword(h->finding,
                            "no receive was posted for %s: %u RNR NAK%s, asking to wait %s, cost %s. %s",
                            h->send, h->naks, rdm1_plural(h->naks), rdm1_duration(h->wait_ns, wait),
                            rdm1_duration(h->last_ns - h->first_ns, lost), h->detail);
}

static void word_notes(const struct rdm1_trouble *t)
{
    char lost[RDM1_DURATION_SIZE], naks[64] = "";

    if (t->naks > 0)
        g_snprintf(naks, sizeof naks, ", after %" PRIu64 " sequence NAK%s", t->naks, rdm1_plural(t->naks));
    rdm1_finding_reword(t->resent_note,
                        "%" PRIu64 " of this end's packets %s sent again or overtaken%s; recovery took %s",
                        t->resent, t->resent == 1 ? "was" : "were", naks, rdm1_duration(t->network_ns, lost));
    rdm1_finding_reword(t->congestion_note,
                        "%" PRIu64 " congestion notification%s or ECN mark%s told this end to slow down",
                        t->notices, rdm1_plural(t->notices), rdm1_plural(t->notices));
}

void rdm1_recovery_sum_up(struct rdm1_recovery *r)
{
    if (!r->trouble)
        return;
    word_held_up(&r->trouble->held_up);
    word_notes(r->trouble);
}

static void end_hold_up(struct held_up *h)
{
    word_held_up(h);
    g_clear_pointer(&h->finding, rdm1_finding_unref);
    h->naks = 0;
}

static bool is_stuck_read(const struct stuck *stuck, const struct rdm1_connection *c)
{
    return stuck->has_operation && stuck->operation.kind == RDM1_EVENT_READ &&
           rdm1_has_queue_pairs(c->transport);
}

void rdm1_recovery_acked(struct rdm1_recovery *r, const struct rdm1_operations *operations,
                         const struct rdm1_connection *c, int64_t position, int64_t ns)
{
    struct rdm1_trouble *t = r->trouble;

    r->acked = position;
    if (!r->large_passed) {
        const struct rdm1_operation *op = rdm1_operations_at(operations, position - 1);
        uint32_t large = c->set_up.path_mtu != 0 ? c->set_up.path_mtu : LARGE_PACKET;
        r->large_passed = op && op->kind != RDM1_EVENT_READ && op->end == position && op->length >= large;
    }
    if (!t)
        return;
    /* A response that the capture shows may still never have reached the reader. */
    if (position > t->stuck.position && !is_stuck_read(&t->stuck, c))
        t->stuck.sendings = 0;
    if (t->held_up.naks > 0 && position > t->held_up.position) {
        t->held_up.last_ns = MAX(t->held_up.last_ns, MIN(ns, r->resent_ns));
        end_hold_up(&t->held_up);
    }
}

void rdm1_recovery_replied(struct rdm1_recovery *r, uint32_t xid)
{
    struct stuck *stuck = r->trouble ? &r->trouble->stuck : NULL;

    if (stuck && stuck->has_operation && stuck->operation.kind == RDM1_EVENT_READ &&
        stuck->operation.xid == xid)
        stuck->sendings = 0;
}

/* Once for each side; its text is written by word_notes. */
static void raise_note(struct rdm1_judge *judge, struct rdm1_trouble *t, int side, struct rdm1_finding **note,
                       enum rdm1_rule_id rule)
{
    if (*note)
        return;
    judge->model.side = side;
    rdm1_find(rdm1_judge_keep(judge), rule, 0, 0, "%s", "");
    *note = rdm1_judge_kept(judge);
    word_notes(t);
}

static void count_sending(struct rdm1_recovery *r, const struct rdm1_operation *op,
                          const struct rdm1_event *event)
{
    const struct rdm1_resend *resend = &event->resend;
    struct stuck *stuck = &r->trouble->stuck;
    bool read = op && op->kind == RDM1_EVENT_READ && rdm1_has_queue_pairs(event->connection->transport);
    /* A sender goes back to its oldest packet, so a Read that it no longer starts with has got through. */
    bool moved_on = is_stuck_read(stuck, event->connection) && resend->position > stuck->position &&
                    resend->position < stuck->operation.end;

    if (resend->position < r->acked && !read)
        return;
    if (stuck->sendings == 0 || resend->position < stuck->position || moved_on ||
        (resend->position > stuck->position &&
         event->ns - stuck->last_ns > event->connection->set_up.ack_timeout_ns)) {
        *stuck = (struct stuck){1, op ? op->frame : event->frame, .position = resend->position,
                                .first_ns = event->ns - resend->waited_ns, .has_operation = op != NULL};
        if (op)
            stuck->operation = *op;
    }
    if (resend->position != stuck->position)
        return;
    stuck->sendings++;
    stuck->last_frame = event->frame;
    stuck->last_ns = event->ns;
    stuck->size = resend->size;
    stuck->full_sized = resend->full_sized;
    stuck->behind_hole = resend->behind_hole;
}

static void take_resend(struct rdm1_recovery *r, const struct rdm1_operation *op, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_resend *resend = &event->resend;
    struct rdm1_trouble *t = r->trouble;

    if (resend->position != RDM1_NO_POSITION) {
        r->resent_ns = event->ns;
        r->lost_ns = later_by(r->lost_ns, resend->waited_ns);
        t->resent_end = MAX(t->resent_end, resend->end);
    }
    if (resend->after_rnr_nak)
        return;
    event->connection->totals->resent_packets++;
    t->resent++;
    t->network_ns = later_by(t->network_ns, resend->waited_ns);
    raise_note(judge, t, event->side, &t->resent_note, RULE_PACKETS_RESENT);
    if (resend->position != RDM1_NO_POSITION)
        count_sending(r, op, event);
}

static void take_sequence_nak(struct rdm1_trouble *t, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;

    event->connection->totals->sequence_naks++;
    /* Soft-RoCE adds one to an RNR NAK. */
    if (t->held_up.naks > 0)
        return;
    t->naks++;
    t->nak_position = t->resent_end = event->acked;
    raise_note(judge, t, !event->side, &t->resent_note, RULE_PACKETS_RESENT);
}

static void begin_hold_up(struct held_up *h, const struct rdm1_operation *op, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;

    end_hold_up(h);
    h->position = event->acked;
    h->first_ns = event->ns;
    rdm1_operation_text(op, event->connection->transport, h->send);
    if (op && op->role == RDM1_CALL && op->conduct != RDM1_CONDUCT_UNKNOWN)
        g_snprintf(h->detail, sizeof h->detail, "It was call %u in flight against a grant of %u, so %s",
                   op->inflight, op->granted,
                   op->conduct == RDM1_KEPT_TO_RULES ? "the receiver granted more than it posted"
                                                     : "its sender had overrun the grant");
    else
        g_strlcpy(h->detail,
                  op && op->role == RDM1_REPLY
                      ? "A requester must post a receive for each reply that it awaits"
                      : "The capture does not show whether the grant allowed it",
                  sizeof h->detail);
    rdm1_find(rdm1_judge_keep(judge), RULE_RECEIVER_NOT_READY, 0, 0, "%s", "");
    h->finding = rdm1_judge_kept(judge);
}

static bool take_rnr_nak(struct rdm1_trouble *t, const struct rdm1_operation *op, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    struct held_up *h = &t->held_up;
    unsigned allowed = event->connection->set_up.rnr_retries[!event->side];
    char sender[RDM1_ENDPOINT_TEXT_SIZE];

    event->connection->totals->rnr_naks++;
    t->stuck.sendings = 0;
    if (h->naks == 0 || h->position != event->acked)
        begin_hold_up(h, op, judge);
    h->naks++;
    h->last_ns = event->ns;
    h->wait_ns = event->rnr_wait_ns;
    if (h->naks == 1)
        word_held_up(h);
    if (allowed == RDM1_UNLIMITED_RNR_RETRIES || h->naks <= allowed || t->gave_up)
        return false;
    t->gave_up = true;
    rdm1_find(&judge->sink, RULE_RETRIES_EXHAUSTED, 0, 0,
              "%s got %u RNR NAK%s for %s, and set-up allows %u RNR retr%s",
              rdm1_host_text(&event->connection->ends.end[!event->side], sender), h->naks,
              rdm1_plural(h->naks), h->send, allowed, allowed == 1 ? "y" : "ies");
    return true;
}

bool rdm1_recovery_take(struct rdm1_recovery *r, const struct rdm1_operations *operations,
                        struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_listener *listener = &judge->capture->listener;

    if (!r->trouble) {
        r->trouble = g_new0(struct rdm1_trouble, 1);
        r->trouble->nak_position = r->trouble->resent_end = RDM1_NO_POSITION;
    }
    if (event->kind == RDM1_EVENT_CONGESTION) {
        event->connection->totals->congestion_notices++;
        r->trouble->notices++;
        raise_note(judge, r->trouble, event->side, &r->trouble->congestion_note, RULE_CONGESTION);
        return false;
    }

    const struct rdm1_operation *op = rdm1_operations_at(
        operations, event->kind == RDM1_EVENT_RESEND ? event->resend.position : event->acked);
    if (op && op->has_xid && listener->serves)
        listener->serves(listener->context, event->frame, op->xid);
    if (event->kind == RDM1_EVENT_RNR_NAK) {
        judge->model.has_xid = op && op->has_xid;
        judge->model.xid = op ? op->xid : 0;
        return take_rnr_nak(r->trouble, op, judge);
    }
    if (event->kind == RDM1_EVENT_RESEND)
        take_resend(r, op, judge);
    else
        take_sequence_nak(r->trouble, judge);
    return false;
}

/* If large packets seem to be what the path drops, writes the sentence that says so. */
static void suspect_mtu(const struct rdm1_recovery *r, const struct rdm1_connection *c,
                        char text[DETAIL_SIZE])
{
    const struct stuck *stuck = &r->trouble->stuck;
    uint32_t mtu = c->set_up.path_mtu;

    if (is_stuck_read(stuck, c) && mtu != 0 && stuck->operation.length >= mtu)
        g_snprintf(
            text, DETAIL_SIZE,
            ". Its responses are full-sized, so if small packets still pass, the path's MTU is below %u",
            mtu);
    else if (stuck->behind_hole && mtu != 0)
        g_snprintf(text, DETAIL_SIZE,
                   ". What it sent ahead of that never came at all; if those packets were full-sized, the "
                   "path's MTU "
                   "is probably below %u",
                   mtu);
    else if (stuck->full_sized && r->acked != RDM1_NO_POSITION && !r->large_passed)
        g_snprintf(text, DETAIL_SIZE, ", while small packets were. The path's MTU is probably below %u",
                   stuck->size);
}

int64_t rdm1_recovery_check_retries(struct rdm1_recovery *r, struct rdm1_judge *judge, int side, bool closing)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_connection *c = event->connection;
    const struct stuck *stuck = r->trouble ? &r->trouble->stuck : NULL;
    char sender[RDM1_ENDPOINT_TEXT_SIZE], what[RDM1_OPERATION_TEXT_SIZE], took[RDM1_DURATION_SIZE];
    char mtu[DETAIL_SIZE] = "";

    if (!stuck || r->trouble->gave_up || stuck->sendings <= MAX(c->set_up.retries, 1U) ||
        (!closing && event->ns - stuck->last_ns < c->set_up.ack_timeout_ns))
        return 0;

    /* A lost reply would have shown that a Read got through, and a missing direction its acknowledgement. */
    bool read = is_stuck_read(stuck, c);
    enum rdm1_evidence_gap hidden =
        read ? rdm1_hides_message(judge->evidence, side, stuck->position) : RDM1_CERTAIN;
    if (!rdm1_can_judge(judge, RULE_RETRIES_EXHAUSTED, c->seen[!side] ? hidden : RDM1_ONE_DIRECTION))
        return 0;
    r->trouble->gave_up = true;
    suspect_mtu(r, c, mtu);
    judge->model.side = !side;
    judge->model.frame = stuck->first_frame;
    judge->model.has_xid = stuck->has_operation && stuck->operation.has_xid;
    judge->model.xid = stuck->operation.xid;
    rdm1_find(&judge->sink, RULE_RETRIES_EXHAUSTED, 0, 0,
              "%s sent %s %u times in %s, the last in frame %u, and %s%s",
              rdm1_host_text(&c->ends.end[side], sender),
              rdm1_operation_text(stuck->has_operation ? &stuck->operation : NULL, c->transport, what),
              stuck->sendings, rdm1_duration(stuck->last_ns - stuck->first_ns, took), stuck->last_frame,
              read ? "never got all its data" : "none was acknowledged", mtu);
    rdm1_failures_backdate(&judge->capture->failures, stuck->first_ns);
    return MAX(MIN(event->ns, later_by(stuck->last_ns, c->set_up.ack_timeout_ns)), 1);
}

bool rdm1_recovery_abandoned(const struct rdm1_recovery *r, int64_t end)
{
    const struct rdm1_trouble *t = r->trouble;

    return t && t->nak_position != RDM1_NO_POSITION && end > MAX(r->acked, t->resent_end) &&
           r->acked <= t->resent_end;
}
