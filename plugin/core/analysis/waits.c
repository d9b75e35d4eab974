/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "waits.h"

#include "calls.h"
#include "deadlines.h"

/* The interval between checks while a call hangs, or is overdue and undecided. */
#define CHECK_INTERVAL (250 * RDM1_MILLISECOND)
/* When a stall ends, the replies to its other calls come within this time. */
#define CATCH_UP_TIME RDM1_SECOND

/* The working state for one check of one requester's calls. */
struct review {
    struct rdm1_state *state;
    struct rdm1_judge *judge;
    int requester;
    struct rdm1_side *side;
    bool last;  /* no more evidence will come */
    int64_t ns; /* the connection is known to have been open, and recorded, until this time */
    struct rdm1_progress responder;
    int64_t next_ns;
    struct rdm1_pending *oldest; /* the oldest call that is certainly overdue */
    uint64_t overdue;            /* the number of calls that are certainly overdue */
};

static int64_t stall_time(const struct rdm1_state *state)
{
    return state->capture->options.stall_ms * RDM1_MILLISECOND;
}

int64_t rdm1_waits_deadline(const struct rdm1_state *state, const struct rdm1_pending *pending)
{
    int64_t limit = stall_time(state);

    return limit == 0 ? RDM1_NEVER : pending->sent_ns + limit - MIN(pending->waited_before_ns, limit);
}

struct rdm1_progress rdm1_progress_of(const struct rdm1_state *state, int side)
{
    const struct rdm1_connection *c = state->connection;
    struct rdm1_progress progress = c->source
                                        ? c->progress(c->source, side)
                                        : (struct rdm1_progress){state->sides[side].complete_ns, RDM1_NEVER};

    /* The packet that gave this time may be from the later of two merged recordings. */
    progress.complete_ns -= state->capture->lag_ns;
    return progress;
}

static struct review review_of(struct rdm1_state *state, struct rdm1_judge *judge, int requester, bool last)
{
    return (struct review){state,
                           judge,
                           requester,
                           &state->sides[requester],
                           last,
                           MIN(state->down_ns, judge->ns - state->capture->lag_ns),
                           rdm1_progress_of(state, !requester),
                           .next_ns = RDM1_NEVER};
}

static void check_again_soon(struct review *r)
{
    r->next_ns = MIN(r->next_ns, r->judge->ns + CHECK_INTERVAL);
}

static bool awaits_reply(const struct rdm1_pending *pending)
{
    return pending->call.errors == 0 && pending->state != RDM1_CALL_RESENT &&
           pending->state != RDM1_CALL_LONG_RUNNING;
}

static bool is_overdue(const struct review *r, const struct rdm1_pending *pending)
{
    return awaits_reply(pending) && rdm1_waits_deadline(r->state, pending) <= r->ns;
}

/*
 * The gap that could hide a reply dropped between the call and `to_ns`. A later packet in sequence rules such
 * a drop out.
 */
static enum rdm1_evidence_gap reply_dropped(const struct review *r, int64_t sent_ns, int64_t to_ns)
{
    return rdm1_drops_hide_replies(&r->state->capture->drops, r->state->connection->transport, 1,
                                   MAX(sent_ns, r->responder.complete_ns), to_ns);
}

/*
 * A server that froze before the capture began sends only ACKs, so its PSN is never known. But the ACK of the
 * call shows that its packets are recorded, and neither a reply nor the ACK of one has followed.
 */
static bool has_only_acknowledged(const struct review *r, const struct rdm1_pending *pending)
{
    return rdm1_has_sent_no_request(&r->state->evidence, !r->requester) &&
           pending->reply_hidden == RDM1_CERTAIN && rdm1_call_is_acknowledged(r->state, &pending->call);
}

static enum rdm1_evidence_gap reply_in_hole(const struct review *r, const struct rdm1_pending *pending)
{
    if (has_only_acknowledged(r, pending))
        return r->side->resend_hidden;
    return rdm1_either(rdm1_calls_reply_hidden(r->state, pending), r->side->resend_hidden);
}

static enum rdm1_evidence_gap reply_missing(const struct review *r, const struct rdm1_pending *pending)
{
    return rdm1_either(reply_in_hole(r, pending),
                       reply_dropped(r, pending->sent_ns, rdm1_waits_deadline(r->state, pending)));
}

static void add_overdue(struct review *r, struct rdm1_pending *pending)
{
    RDM1_NOTIFY(&r->state->capture->listeners, overdue, &pending->call.exchange);
    if (r->overdue++ == 0 || pending->call.exchange.first_frame < r->oldest->call.exchange.first_frame)
        r->oldest = pending;
}

static void count_overdue(struct review *r)
{
    for (GList *link = r->side->pending.head; link; link = link->next) {
        struct rdm1_pending *pending = link->data;
        int64_t deadline = rdm1_waits_deadline(r->state, pending);

        if (!awaits_reply(pending))
            continue;
        if (deadline > r->ns) {
            if (deadline <= r->state->down_ns)
                r->next_ns = MIN(r->next_ns, rdm1_later(deadline, r->state->capture->lag_ns));
        } else if (reply_in_hole(r, pending) != RDM1_CERTAIN) {
            continue;
        } else if (pending->call.nfs.may_take_long && rdm1_call_is_acknowledged(r->state, &pending->call)) {
            pending->state = RDM1_CALL_LONG_RUNNING;
            r->judge->call = &pending->call;
            rdm1_raise_long_operation(r->judge, stall_time(r->state));
        } else if (r->responder.undelivered_ns < deadline || reply_missing(r, pending) != RDM1_CERTAIN) {
            check_again_soon(r);
        } else {
            add_overdue(r, pending);
        }
    }
    r->judge->call = NULL;
}

/* Updates the stall's copy of its oldest call. */
static void follow_call(struct rdm1_stall *stall, const struct rdm1_state *state,
                        const struct rdm1_pending *pending)
{
    struct rdm1_connection *before = stall->first.connection;

    stall->oldest = pending->call.exchange;
    stall->first = rdm1_calls_first_transmission(state, pending);
    rdm1_connection_ref(stall->first.connection);
    rdm1_connection_unref(before);
}

static struct rdm1_stall *stall_new(const struct rdm1_state *state, const struct rdm1_pending *pending)
{
    struct rdm1_stall *stall = g_new0(struct rdm1_stall, 1);

    follow_call(stall, state, pending);
    stall->sent_ns = pending->sent_ns;
    stall->deadline_ns = rdm1_waits_deadline(state, pending);
    stall->evidence_mark = pending->evidence_mark;
    return stall;
}

static void close_stall(struct rdm1_stall **stall, struct rdm1_judge *judge)
{
    if (!*stall)
        return;
    rdm1_stall_update(*stall, judge);
    rdm1_close(judge, &(*stall)->finding);
    g_clear_pointer(stall, rdm1_stall_free);
}

static void withdraw_stall(struct rdm1_stall **stall, const struct rdm1_judge *judge)
{
    rdm1_withdraw(judge, &(*stall)->finding);
    g_clear_pointer(stall, rdm1_stall_free);
}

/* Withdraws a stall whose calls another stall now counts. The listeners still learn how its wait ended. */
static void absorb_stall(struct rdm1_stall **stall, struct rdm1_judge *judge)
{
    if ((*stall)->finding) {
        rdm1_stall_update(*stall, judge);
        (*stall)->finding->superseded = true;
    }
    withdraw_stall(stall, judge);
}

static bool is_about(const struct rdm1_stall *stall, const struct rdm1_pending *pending)
{
    return stall && stall->oldest.first_frame == pending->call.exchange.first_frame &&
           stall->oldest.xid == pending->call.exchange.xid;
}

/*
 * Makes `stall`, whose oldest call no longer waits, the late stall. Overlapping stalls merge into the one
 * with the older call.
 */
static void make_late(struct rdm1_stalls *stalls, struct rdm1_stall *stall, struct rdm1_judge *judge)
{
    struct rdm1_stall *late = stalls->late;

    if (!late || stall->oldest.first_ns >= late->until_ns) {
        close_stall(&stalls->late, judge);
        stalls->late = stall;
    } else if (stall->oldest.first_frame < late->oldest.first_frame) {
        stall->answered += late->answered;
        absorb_stall(&stalls->late, judge);
        stalls->late = stall;
    } else {
        late->answered += stall->answered;
        late->proven |= stall->proven;
        absorb_stall(&stall, judge);
    }
    rdm1_stall_update(stalls->late, judge);
}

/* Whether evidence that came after the deadline shows that the capture does not prove the wait. */
static bool is_now_in_doubt(const struct review *r, const struct rdm1_stall *stall)
{
    return !stall->proven &&
           (stall->deadline_ns > r->ns || reply_dropped(r, stall->sent_ns, stall->deadline_ns));
}

static void check_hung(struct review *r)
{
    struct rdm1_stalls *stalls = &r->side->stalls;
    struct rdm1_stall *stall = stalls->hung;
    const struct rdm1_pending *pending = rdm1_calls_find(r->state, r->requester, stall->oldest.xid);
    bool known = pending && is_about(stall, pending);

    stall->gap = known ? reply_in_hole(r, pending) : RDM1_OVER_LIMIT;
    if (stall->gap == RDM1_CERTAIN) {
        follow_call(stall, r->state, pending);
        stall->proven |= r->responder.complete_ns >= stall->deadline_ns;
        stall->waiting = MAX(r->overdue, 1);
        stall->until_ns = r->ns;
        if (r->last)
            stall->gap = reply_dropped(r, stall->sent_ns, r->ns);
    }
    if (is_now_in_doubt(r, stall)) {
        withdraw_stall(&stalls->hung, r->judge);
    } else if (stall->gap != RDM1_CERTAIN) {
        stall->proven |= stall->undated == 0;
        make_late(stalls, g_steal_pointer(&stalls->hung), r->judge);
        r->oldest = NULL;
    } else {
        rdm1_stall_update(stall, r->judge);
    }
}

/*
 * Withdraws the late stall if the capture may simply have lost a reply and its ACK before the link went idle.
 * That is possible only if the missing range can hold the replies to all the calls that it leaves unanswered,
 * including later ones.
 */
static void check_undated_hole(struct review *r)
{
    struct rdm1_stall *stall = r->side->stalls.late;
    uint64_t unanswered = 0;

    for (const GList *link = r->side->pending.head; link; link = link->next) {
        const struct rdm1_pending *pending = link->data;
        unanswered +=
            awaits_reply(pending) && pending->sent_ns >= stall->sent_ns && reply_in_hole(r, pending);
    }
    if (stall->waiting <= stall->undated &&
        unanswered <= rdm1_messages_hidden_since(&r->state->evidence, !r->requester, stall->evidence_mark))
        withdraw_stall(&r->side->stalls.late, r->judge);
    else if (r->ns - stall->until_ns > stall_time(r->state) && r->responder.complete_ns > stall->until_ns)
        stall->proven = true;
    else if (!rdm1_is_down(r->state))
        check_again_soon(r);
}

static void raise_hung(struct review *r)
{
    struct rdm1_stalls *stalls = &r->side->stalls;
    struct rdm1_stall *late = stalls->late;

    if (late && late->reply_frame != 0 && r->oldest->call.exchange.first_ns < late->until_ns &&
        r->ns < late->until_ns + CATCH_UP_TIME && !r->last) {
        check_again_soon(r);
        return;
    }
    stalls->hung = stall_new(r->state, r->oldest);
    if (late && late->oldest.first_frame > stalls->hung->oldest.first_frame) {
        stalls->hung->answered = late->answered;
        absorb_stall(&stalls->late, r->judge);
    }
    check_hung(r);
}

/* The number of replies that the capture may lack between the call and `to_ns`. */
static uint64_t room_for_replies(const struct review *r, const struct rdm1_pending *pending, int64_t to_ns)
{
    uint64_t room = rdm1_messages_hidden_since(&r->state->evidence, !r->requester, pending->evidence_mark);
    uint64_t dropped =
        rdm1_drops_between(&r->state->capture->drops, MAX(pending->sent_ns, r->responder.complete_ns), to_ns)
            .packets;

    if (pending->reply_hidden || r->side->resend_hidden || !r->state->connection->seen[!r->requester] ||
        (dropped > 1 && !rdm1_has_queue_pairs(r->state->connection->transport)))
        return UINT32_MAX;
    return room + dropped - (dropped > 0);
}

/* Whether the call is overdue unless the capture lost its reply, and no stall counts it yet. */
static bool is_uncertain(const struct review *r, const struct rdm1_pending *pending)
{
    const struct rdm1_stall *late = r->side->stalls.late;

    return is_overdue(r, pending) && !pending->call.nfs.may_take_long && !pending->reply_hidden &&
           !(late && pending->call.exchange.first_ns < late->until_ns) && reply_missing(r, pending);
}

/* The requester's calls from the latest to the oldest, if `pending` is NULL at first. Ends with NULL. */
static const struct rdm1_pending *previous_call(const struct rdm1_side *side,
                                                const struct rdm1_pending *pending)
{
    const GList *link = pending ? pending->link.prev : side->pending.tail;

    if (!link && (!pending || pending->queue == &side->pending))
        link = side->presumed_answered.tail;
    return link ? link->data : NULL;
}

/*
 * Raises a stall by counting. Any one of these calls may have had a reply that the capture lacks, but too few
 * packets may be missing to hold the replies to all of them.
 */
static void check_uncertain_calls(struct review *r)
{
    const struct rdm1_pending *oldest = NULL, *pending = NULL;
    uint64_t count = 0, waiting = 0, hidden = 0;
    int64_t deadline = 0;

    while ((pending = previous_call(r->side, pending))) {
        if (!is_uncertain(r, pending))
            continue;
        deadline = MAX(deadline, rdm1_waits_deadline(r->state, pending));

        uint64_t room = room_for_replies(r, pending, deadline);
        if (++count > room && count - room > waiting - hidden) {
            oldest = pending;
            waiting = count;
            hidden = room;
        }
    }
    if (!oldest)
        return;
    if (!r->last && (r->responder.complete_ns < deadline || r->responder.undelivered_ns < deadline)) {
        check_again_soon(r);
        return;
    }
    while (pending != oldest && (pending = previous_call(r->side, pending)))
        if (is_uncertain(r, pending))
            RDM1_NOTIFY(&r->state->capture->listeners, overdue, &pending->call.exchange);

    struct rdm1_stall *stall = stall_new(r->state, oldest);
    stall->gap = reply_missing(r, oldest);
    stall->waiting = waiting;
    stall->hidden = hidden;
    stall->until_ns = r->ns;
    stall->proven = true;
    make_late(&r->side->stalls, stall, r->judge);
}

static void review_calls(struct review *r)
{
    struct rdm1_stalls *stalls = &r->side->stalls;

    count_overdue(r);
    if (stalls->hung)
        check_hung(r);
    if (stalls->late && !stalls->late->proven)
        check_undated_hole(r);
    /* After a reconnection, the remaining calls may still be retransmitted. */
    if (rdm1_is_down(r->state) && r->state->later && !r->last)
        return;
    if (!stalls->hung && r->oldest)
        raise_hung(r);
    if (!stalls->hung)
        check_uncertain_calls(r);
    if (stalls->hung)
        r->next_ns = rdm1_is_down(r->state) ? RDM1_NEVER : r->judge->ns + CHECK_INTERVAL;
}

int64_t rdm1_waits_check(struct rdm1_state *state, struct rdm1_judge *judge, int requester)
{
    struct review r = review_of(state, judge, requester, false);

    review_calls(&r);
    return r.next_ns;
}

void rdm1_waits_hole(struct rdm1_state *state, struct rdm1_judge *judge)
{
    const struct rdm1_missing *missing = &judge->event->missing;
    struct rdm1_stalls *stalls = &state->sides[!judge->event->side].stalls;
    struct rdm1_stall *stall = stalls->hung ? stalls->hung : stalls->late;

    if (!stall || missing->messages == 0 || (stall == stalls->late && stall->proven))
        return;
    if (missing->complete_ns < stall->deadline_ns)
        stall->undated += missing->undated;
    else if (stall->undated == 0)
        stall->proven = true;
    /* The packets that revealed the missing range are still to be delivered, and may hold replies. */
    rdm1_deadline_set(state, judge->ns);
}

void rdm1_waits_answered(struct rdm1_state *state, struct rdm1_judge *judge, struct rdm1_pending *pending,
                         enum rdm1_evidence_gap unsure)
{
    const struct rdm1_exchange *exchange = &pending->call.exchange;
    struct rdm1_stalls *stalls = &state->sides[pending->call.side].stalls;
    int64_t limit = stall_time(state), over_lag = exchange->response_ns - state->capture->lag_ns;
    bool late = limit != 0 && exchange->response_ns >= limit && pending->state != RDM1_CALL_LONG_RUNNING;
    struct rdm1_stall **own = is_about(stalls->hung, pending)   ? &stalls->hung
                              : is_about(stalls->late, pending) ? &stalls->late
                                                                : NULL;

    if (!late && !own)
        return;
    if (late && !own && pending->call.nfs.may_take_long && exchange->recovery_ns < limit) {
        rdm1_raise_long_operation(judge, limit);
        return;
    }
    /*
     * Of two merged recordings, the earlier may have stopped just before this reply, so that only the later
     * has it.
     */
    if (state->capture->lag_ns > 0 && ABS(over_lag) < CATCH_UP_TIME)
        unsure = RDM1_REPEATED_PACKETS;
    if (late && own && unsure != RDM1_CERTAIN) {
        (*own)->gap = unsure;
        rdm1_deadline_set(state, judge->ns);
        if ((*own)->proven)
            return;
    }
    if (!late || !rdm1_can_judge(judge, RULE_STALLED_CALL, unsure)) {
        if (own)
            withdraw_stall(own, judge);
        return;
    }
    if (!own && stalls->hung && stalls->hung->oldest.first_frame < exchange->first_frame) {
        stalls->hung->answered++;
        return;
    }

    struct rdm1_stall *stall = own ? g_steal_pointer(own) : stall_new(state, pending);
    follow_call(stall, state, pending);
    stall->reply_frame = judge->frame;
    stall->gap = RDM1_CERTAIN;
    stall->waiting = stall->hidden = 0;
    stall->answered++;
    stall->until_ns = exchange->first_ns + exchange->response_ns;
    stall->proven = true;
    make_late(stalls, stall, judge);
}

void rdm1_waits_resent(struct rdm1_state *old, const struct rdm1_pending *before, struct rdm1_state *state,
                       const struct rdm1_pending *pending)
{
    struct rdm1_stalls *from = &old->sides[before->call.side].stalls,
                       *to = &state->sides[pending->call.side].stalls;

    if (!is_about(from->hung, before) || to->hung)
        return;
    to->hung = g_steal_pointer(&from->hung);
    /* A requester retransmits a call only if it got no reply. */
    to->hung->proven = true;
}

void rdm1_waits_unknown_end(struct rdm1_state *state, struct rdm1_judge *judge, int requester)
{
    struct review r = review_of(state, judge, requester, false);
    struct rdm1_coverage *coverage = &state->capture->coverage;

    for (const GList *link = r.side->pending.head; link && stall_time(state) != 0; link = link->next) {
        const struct rdm1_pending *pending = link->data;
        if (!awaits_reply(pending) || is_overdue(&r, pending) || reply_in_hole(&r, pending))
            continue;
        coverage->still_waiting++;
        coverage->limits[RDM1_UNKNOWN_END].calls++;
        rdm1_coverage_limit(coverage, RDM1_UNKNOWN_END, pending->call.exchange.call_frame, RULE_HUNG_CALL,
                            NULL);
    }
}

void rdm1_waits_finish(struct rdm1_state *state, struct rdm1_judge *judge, int requester)
{
    struct review r = review_of(state, judge, requester, true);

    review_calls(&r);
    close_stall(&r.side->stalls.late, judge);
    close_stall(&r.side->stalls.hung, judge);
    for (GList *link = r.side->pending.head; link; link = link->next) {
        struct rdm1_pending *pending = link->data;
        judge->call = &pending->call;
        if (is_overdue(&r, pending))
            rdm1_can_judge(judge, RULE_HUNG_CALL, reply_missing(&r, pending));
    }
    judge->call = NULL;
}
