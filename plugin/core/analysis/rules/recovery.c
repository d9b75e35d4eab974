/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "recovery.h"

#include <inttypes.h>

#include "pauses.h"
#include "retries.h"

enum {
    /* A packet of this size counts as full-sized when the path MTU is not known, as on TCP. */
    LARGE_PACKET = 1200,
    DETAIL_SIZE = 200,
};

/* The oldest packet that is being retransmitted. */
struct stuck {
    struct rdm1_retries retries;
    uint32_t first_frame, last_frame;
    int64_t position;
    uint32_t size;
    bool full_sized, behind_hole, has_operation;
    struct rdm1_operation operation;
};

/* The Send that is drawing RNR NAKs. */
struct not_ready {
    uint32_t naks; /* 0 when there is no such Send */
    int64_t position, first_ns, last_ns, wait_ns;
    struct rdm1_finding *finding;
    char send[RDM1_OPERATION_TEXT_SIZE], detail[DETAIL_SIZE];
};

struct rdm1_trouble {
    struct stuck stuck;
    struct not_ready not_ready;
    struct rdm1_finding *exhausted; /* the finding stays open, since a late ACK would withdraw it */
    /* The position of the last sequence NAK, and the end of the retransmissions since. */
    int64_t nak_position, resent_end;
    uint64_t resent, naks, notices;
    int64_t network_ns; /* the part of the lost time that RNR NAKs did not cause */
    struct rdm1_finding *resent_note, *congestion_note;
};

void rdm1_recovery_init(struct rdm1_recovery *r)
{
    *r = (struct rdm1_recovery){.acked = RDM1_NO_POSITION, .gave_up_ns = RDM1_NEVER};
}

void rdm1_recovery_clear(struct rdm1_recovery *r)
{
    if (!r->trouble)
        return;
    rdm1_finding_unref(r->trouble->not_ready.finding);
    rdm1_finding_unref(r->trouble->exhausted);
    rdm1_finding_unref(r->trouble->resent_note);
    rdm1_finding_unref(r->trouble->congestion_note);
    g_clear_pointer(&r->trouble, g_free);
}

static char *not_ready_text(const struct not_ready *h)
{
    char wait[RDM1_DURATION_SIZE], lost[RDM1_DURATION_SIZE];

    if (h->naks == 1 && h->last_ns == h->first_ns)
        return g_strdup_printf("no receive was posted for %s: 1 RNR NAK asked to wait %s. %s", h->send,
                               rdm1_duration(h->wait_ns, wait), h->detail);
    return g_strdup_printf("no receive was posted for %s: %u RNR NAK%s, asking to wait %s, cost %s. %s",
                           h->send, h->naks, rdm1_plural(h->naks), rdm1_duration(h->wait_ns, wait),
                           rdm1_duration(h->last_ns - h->first_ns, lost), h->detail);
}

static char *note_text(const struct rdm1_trouble *t, const struct rdm1_finding *note)
{
    char lost[RDM1_DURATION_SIZE], sender[RDM1_ENDPOINT_TEXT_SIZE], naks[64] = "";

    rdm1_host_text(&note->connection->ends.end[note->side], sender);
    if (note->rule == RULE_CONGESTION)
        return g_strdup_printf("%" PRIu64 " congestion notification%s or ECN mark%s asked %s to slow down",
                               t->notices, rdm1_plural(t->notices), rdm1_plural(t->notices), sender);
    if (t->naks > 0)
        g_snprintf(naks, sizeof naks, ", after %" PRIu64 " sequence NAK%s", t->naks, rdm1_plural(t->naks));
    return g_strdup_printf("%" PRIu64 " packet%s from %s %s retransmitted or reordered%s; recovery took %s",
                           t->resent, rdm1_plural(t->resent), sender, t->resent == 1 ? "was" : "were", naks,
                           rdm1_duration(t->network_ns, lost));
}

static void close_note(const struct rdm1_trouble *t, const struct rdm1_judge *judge,
                       struct rdm1_finding **note)
{
    g_autofree char *text = *note ? note_text(t, *note) : NULL;

    if (text)
        rdm1_finding_reword(*note, "%s", text);
    rdm1_close(judge, note);
}

static void end_not_ready(struct not_ready *h, const struct rdm1_judge *judge)
{
    g_autofree char *text = h->finding ? not_ready_text(h) : NULL;

    if (text) {
        rdm1_finding_reword(h->finding, "%s", text);
        h->finding->until_ns = h->last_ns;
    }
    rdm1_close(judge, &h->finding);
    h->naks = 0;
}

void rdm1_recovery_finish(struct rdm1_recovery *r, struct rdm1_judge *judge, int side)
{
    struct rdm1_trouble *t = r->trouble;

    if (!t)
        return;
    /* A Send that is still drawing RNR NAKs was delayed until the end. */
    if (t->not_ready.finding) {
        struct rdm1_finding *finding = rdm1_finding_ref(t->not_ready.finding);
        end_not_ready(&t->not_ready, judge);
        finding->until_ns = judge->ns;
        rdm1_finding_unref(finding);
    }
    if (t->resent_note)
        rdm1_check_traffic_class(judge, side, t->resent_note);
    close_note(t, judge, &t->resent_note);
    close_note(t, judge, &t->congestion_note);
    rdm1_close(judge, &t->exhausted);
}

void rdm1_recovery_discount_resends(struct rdm1_recovery *r, const struct rdm1_judge *judge)
{
    struct rdm1_trouble *t = r->trouble;

    /* A NAK proves a real loss, even in a capture that shows packets twice. */
    if (!t || t->naks > 0)
        return;
    rdm1_totals_of(judge->connection)->resent_packets -= t->resent;
    t->resent = 0;
    t->network_ns = 0;
    rdm1_withdraw(judge, &t->resent_note);
}

/* Resets the retry count, because the retransmitted packet has reached the peer. */
static void clear_retries(struct rdm1_recovery *r, const struct rdm1_judge *judge)
{
    r->trouble->stuck.retries.transmissions = 0;
    if (r->trouble->exhausted)
        r->gave_up_ns = RDM1_NEVER;
    rdm1_withdraw(judge, &r->trouble->exhausted);
}

static bool is_stuck_read(const struct stuck *stuck, const struct rdm1_connection *c)
{
    return stuck->has_operation && stuck->operation.kind == RDM1_EVENT_READ &&
           rdm1_has_queue_pairs(c->transport);
}

void rdm1_recovery_acked(struct rdm1_recovery *r, const struct rdm1_operations *operations,
                         const struct rdm1_judge *judge, int64_t position)
{
    const struct rdm1_connection *c = judge->connection;
    struct rdm1_trouble *t = r->trouble;
    uint32_t large = c->set_up.path_mtu != 0 ? c->set_up.path_mtu : LARGE_PACKET;

    r->acked = position;
    if (!r->full_size_acked && operations->longest >= large) {
        const struct rdm1_operation *op = rdm1_operations_at(operations, position - 1);
        r->full_size_acked = op && op->kind != RDM1_EVENT_READ && op->end == position && op->length >= large;
    }
    if (!t)
        return;
    if (position > t->stuck.position)
        clear_retries(r, judge);
    if (t->not_ready.naks > 0 && position > t->not_ready.position) {
        t->not_ready.last_ns = MAX(t->not_ready.last_ns, MIN(judge->ns, r->resent_ns));
        end_not_ready(&t->not_ready, judge);
    }
}

void rdm1_recovery_replied(struct rdm1_recovery *r, const struct rdm1_judge *judge, uint32_t xid)
{
    struct stuck *stuck = r->trouble ? &r->trouble->stuck : NULL;

    if (stuck && stuck->has_operation && stuck->operation.kind == RDM1_EVENT_READ &&
        stuck->operation.xid == xid)
        clear_retries(r, judge);
}

/* Opens or extends one side's note. close_note puts the final figures in its text. */
static void open_note(struct rdm1_judge *judge, const struct rdm1_trouble *t, int side,
                      struct rdm1_finding **note, enum rdm1_rule_id rule)
{
    if (*note) {
        (*note)->until_ns = judge->ns;
        return;
    }

    struct rdm1_finding draft = rdm1_draft(judge, rule);
    draft.side = side;

    g_autofree char *text = note_text(t, &draft);
    *note = rdm1_open(judge, &draft, "%s", text);
}

static void count_transmission(struct rdm1_recovery *r, const struct rdm1_operation *op,
                               const struct rdm1_event *event)
{
    const struct rdm1_resend *resend = &event->resend;
    struct stuck *stuck = &r->trouble->stuck;
    bool read = op && op->kind == RDM1_EVENT_READ && rdm1_has_queue_pairs(event->connection->transport);
    /*
     * A sender retransmits from its oldest unacknowledged PSN. If that has moved on within an RDMA Read, the
     * earlier responses have arrived.
     */
    bool read_progressed = is_stuck_read(stuck, event->connection) && resend->position > stuck->position &&
                           resend->position < stuck->operation.end;

    /*
     * Ignore a packet that is already ACKed, unless it is an RDMA Read: a response that the capture shows may
     * still have been lost on its way to the reader.
     */
    if (resend->position < r->acked && !read)
        return;
    if (stuck->retries.transmissions == 0 || resend->position < stuck->position || read_progressed ||
        (resend->position > stuck->position &&
         event->ns - stuck->retries.last_ns > event->connection->set_up.ack_timeout_ns)) {
        *stuck = (struct stuck){.first_frame = op ? op->frame : event->frame,
                                .position = resend->position,
                                .has_operation = op != NULL};
        rdm1_retries_begin(&stuck->retries,
                           op && resend->waited_ns == 0 ? op->ns : event->ns - resend->waited_ns);
        if (op)
            stuck->operation = *op;
    }
    if (resend->position != stuck->position)
        return;
    rdm1_retries_add(&stuck->retries, event->connection, event->ns);
    stuck->last_frame = event->frame;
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
        r->lost_ns = rdm1_later(r->lost_ns, resend->waited_ns);
        t->resent_end = MAX(t->resent_end, resend->end);
    }
    if (resend->after_rnr_nak)
        return;
    rdm1_totals_of(event->connection)->resent_packets++;
    t->resent++;
    t->network_ns = rdm1_later(t->network_ns, resend->waited_ns);
    open_note(judge, t, event->side, &t->resent_note, RULE_PACKETS_RESENT);
    if (resend->position != RDM1_NO_POSITION)
        count_transmission(r, op, event);
}

static void take_sequence_nak(struct rdm1_trouble *t, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;

    rdm1_totals_of(event->connection)->sequence_naks++;
    /* Soft-RoCE follows an RNR NAK with a sequence NAK, which is no sign of loss. */
    if (t->not_ready.naks > 0)
        return;
    t->naks++;
    t->nak_position = t->resent_end = event->acked;
    open_note(judge, t, !event->side, &t->resent_note, RULE_PACKETS_RESENT);
}

static void begin_not_ready(struct not_ready *h, const struct rdm1_operation *op, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;

    end_not_ready(h, judge);
    h->position = event->acked;
    h->first_ns = event->ns;
    rdm1_operation_text(op, event->connection->transport, h->send);
    if (op && op->role == RDM1_CALL && op->conduct != RDM1_CONDUCT_UNKNOWN)
        g_snprintf(h->detail, sizeof h->detail, "The Send was call %u in flight against a grant of %u, so %s",
                   op->inflight, op->granted,
                   op->conduct == RDM1_KEPT_TO_RULES ? "the receiver granted more than it posted"
                                                     : "its sender had overrun the grant");
    else
        g_strlcpy(h->detail,
                  op && op->role == RDM1_REPLY
                      ? "A requester must post a receive for each reply that it awaits"
                      : "The capture does not show whether the grant allowed it",
                  sizeof h->detail);
}

static void take_rnr_nak(struct rdm1_recovery *r, const struct rdm1_operation *op, struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    struct not_ready *h = &r->trouble->not_ready;
    unsigned allowed = event->connection->set_up.rnr_retries[!event->side];
    struct rdm1_finding draft = rdm1_draft(judge, RULE_RECEIVER_NOT_READY);
    char sender[RDM1_ENDPOINT_TEXT_SIZE];

    draft.has_xid = op && op->has_xid;
    draft.xid = op ? op->xid : 0;
    rdm1_totals_of(event->connection)->rnr_naks++;
    clear_retries(r, judge);
    if (h->naks == 0 || h->position != event->acked)
        begin_not_ready(h, op, judge);
    h->naks++;
    h->last_ns = event->ns;
    h->wait_ns = event->rnr_wait_ns;
    if (h->naks == 1) {
        g_autofree char *text = not_ready_text(h);
        h->finding = rdm1_open(judge, &draft, "%s", text);
    }
    if (allowed == RDM1_UNLIMITED_RNR_RETRIES || h->naks <= allowed || r->gave_up_ns != RDM1_NEVER)
        return;
    r->gave_up_ns = event->ns;
    draft.rule = RULE_RETRIES_EXHAUSTED;
    draft.cause = h->finding;
    draft.advice = rdm1_rules[RULE_RECEIVER_NOT_READY].advice;
    rdm1_raise(judge, &draft, "%s got %u RNR NAK%s for %s, and the connection's set-up allows %u RNR retr%s",
               rdm1_host_text(&event->connection->ends.end[!event->side], sender), h->naks,
               rdm1_plural(h->naks), h->send, allowed, allowed == 1 ? "y" : "ies");
}

void rdm1_recovery_take(struct rdm1_recovery *r, const struct rdm1_operations *operations,
                        struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;

    if (!r->trouble) {
        r->trouble = g_new0(struct rdm1_trouble, 1);
        r->trouble->nak_position = r->trouble->resent_end = RDM1_NO_POSITION;
    }
    if (event->kind == RDM1_EVENT_CONGESTION) {
        rdm1_totals_of(event->connection)->congestion_notices++;
        r->trouble->notices++;
        open_note(judge, r->trouble, event->side, &r->trouble->congestion_note, RULE_CONGESTION);
        return;
    }

    const struct rdm1_operation *op = rdm1_operations_at(
        operations, event->kind == RDM1_EVENT_RESEND ? event->resend.position : event->acked);
    if (op && op->has_xid)
        RDM1_NOTIFY(&judge->capture->listeners, serves, event->frame, op->xid);
    if (event->kind == RDM1_EVENT_RNR_NAK)
        take_rnr_nak(r, op, judge);
    else if (event->kind == RDM1_EVENT_RESEND)
        take_resend(r, op, judge);
    else
        take_sequence_nak(r->trouble, judge);
}

/* Writes a sentence about the path MTU into `text` if the path seems to drop only large packets. */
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
        g_snprintf(
            text, DETAIL_SIZE,
            ". The packets before that one never appeared at all; if those packets were full-sized, the "
            "path's MTU "
            "is probably below %u",
            mtu);
    else if (stuck->full_sized && r->acked != RDM1_NO_POSITION && !r->full_size_acked)
        g_snprintf(text, DETAIL_SIZE,
                   ", though smaller packets were acknowledged. The path's MTU is probably below %u",
                   stuck->size);
}

static void raise_exhausted(struct rdm1_recovery *r, struct rdm1_judge *judge, int side)
{
    const struct rdm1_connection *c = judge->connection;
    const struct stuck *stuck = &r->trouble->stuck;
    const struct rdm1_retries *retries = &stuck->retries;
    char sender[RDM1_ENDPOINT_TEXT_SIZE], what[RDM1_OPERATION_TEXT_SIZE], took[RDM1_DURATION_SIZE];
    char mtu[DETAIL_SIZE] = "";

    suspect_mtu(r, c, mtu);

    g_autofree char *text = g_strdup_printf(
        "%s sent %s %u times in %s, the last in frame %u, and %s%s",
        rdm1_host_text(&c->ends.end[side], sender),
        rdm1_operation_text(stuck->has_operation ? &stuck->operation : NULL, c->transport, what),
        retries->transmissions, rdm1_duration(retries->last_ns - retries->first_ns, took), stuck->last_frame,
        is_stuck_read(stuck, c) ? "never got all its data" : "none was acknowledged", mtu);
    const struct rdm1_finding draft = {
        RULE_RETRIES_EXHAUSTED,
        .connection = judge->connection,
        .side = !side,
        .frame = stuck->first_frame,
        .ns = retries->first_ns,
        .until_ns = r->gave_up_ns,
        .has_xid = stuck->has_operation && stuck->operation.has_xid,
        .xid = stuck->operation.xid,
        .advice = *mtu ? "Give both ends, and every switch between them, the same MTU." : NULL,
    };
    if (r->trouble->exhausted)
        rdm1_finding_reword(r->trouble->exhausted, "%s", text);
    else
        r->trouble->exhausted = rdm1_open(judge, &draft, "%s", text);
}

int64_t rdm1_recovery_check_retries(struct rdm1_recovery *r, struct rdm1_judge *judge, int side, bool closing)
{
    const struct rdm1_connection *c = judge->connection;

    if (!r->trouble || (r->gave_up_ns != RDM1_NEVER && !r->trouble->exhausted))
        return RDM1_NEVER;

    const struct stuck *stuck = &r->trouble->stuck;
    int64_t deadline = rdm1_retries_deadline(&stuck->retries, c, closing);
    if (deadline == RDM1_NEVER)
        return RDM1_NEVER;
    if (!r->trouble->exhausted && judge->ns < deadline)
        return deadline;

    /*
     * A reply that the capture lacks could show that the RDMA Read completed, and a missing direction could
     * hold the ACK.
     */
    enum rdm1_evidence_gap hidden =
        is_stuck_read(stuck, c) ? rdm1_hides_message(judge->evidence, side, stuck->position) : RDM1_CERTAIN;
    if (!r->trouble->exhausted &&
        !rdm1_can_judge(judge, RULE_RETRIES_EXHAUSTED, c->seen[!side] ? hidden : RDM1_ONE_DIRECTION))
        return RDM1_NEVER;
    r->gave_up_ns = MIN(judge->ns, rdm1_retries_deadline(&stuck->retries, c, false));
    raise_exhausted(r, judge, side);
    return RDM1_NEVER;
}

bool rdm1_recovery_abandoned(const struct rdm1_recovery *r, int64_t end)
{
    const struct rdm1_trouble *t = r->trouble;

    return t && t->nak_position != RDM1_NO_POSITION && end > MAX(r->acked, t->resent_end) &&
           r->acked <= t->resent_end;
}
