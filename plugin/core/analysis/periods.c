/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "periods.h"

#include "calls.h"

static enum rdm1_end end_of(const struct rdm1_state *state, int side)
{
    return side == state->client ? RDM1_CLIENT : RDM1_SERVER;
}

static const struct rdm1_path *path_of(const struct rdm1_state *state)
{
    return &state->link_state->link.path;
}

/* Converts the time at which a packet of `side` passes the tap to the link's time. */
static int64_t link_time(const struct rdm1_state *state, int side, int64_t ns)
{
    return side == state->client ? ns - rdm1_path_to(path_of(state), RDM1_CLIENT) : ns;
}

static void add(const struct rdm1_state *state, enum rdm1_period kind, int64_t from_ns, int64_t to_ns)
{
    if (from_ns != to_ns)
        RDM1_NOTIFY(&state->capture->listeners, period, &state->link_state->link, kind, from_ns, to_ns);
}

static void add_forward(const struct rdm1_state *state, enum rdm1_period kind, int64_t from_ns, int64_t to_ns)
{
    if (from_ns < to_ns)
        add(state, kind, from_ns, to_ns);
}

static void flush_transfer(struct rdm1_state *state)
{
    add_forward(state, RDM1_PERIOD_TRANSFER, state->transfer.from_ns, state->transfer.to_ns);
    state->transfer.from_ns = state->transfer.to_ns;
}

static void cover(struct rdm1_covered *covered, int64_t from_ns, int64_t to_ns)
{
    covered->ns += MAX(to_ns - MAX(from_ns, covered->until_ns), 0);
    covered->until_ns = MAX(covered->until_ns, to_ns);
}

/*
 * Adds a transfer period. Each packet adds a short one, so adjacent periods are merged before the listeners
 * get them.
 */
static void add_transfer(struct rdm1_state *state, int64_t from_ns, int64_t to_ns)
{
    if (from_ns >= to_ns)
        return;
    cover(&state->transfers, from_ns, to_ns);
    if (from_ns > state->transfer.to_ns || to_ns < state->transfer.from_ns) {
        flush_transfer(state);
        state->transfer.from_ns = state->transfer.to_ns = from_ns;
    }
    state->transfer.from_ns = MIN(state->transfer.from_ns, from_ns);
    state->transfer.to_ns = MAX(state->transfer.to_ns, to_ns);
}

static void set_window(struct rdm1_state *state, enum rdm1_window window, uint64_t key, uint32_t size,
                       int64_t ns)
{
    struct rdm1_link_state *link = state->link_state;

    if (rdm1_window_set(&link->windows[window], key, size))
        RDM1_NOTIFY(&state->capture->listeners, window, &link->link, window, ns, link->windows[window].size);
}

/* The round trip is the least wait, so one wait that a step of the clock has shortened would spoil it for
 * good. */
static bool spans_clock_step(const struct rdm1_state *state, int64_t since_ns)
{
    return since_ns <= state->capture->step_ns && state->capture->step_ns != 0;
}

void rdm1_periods_acked(struct rdm1_state *state, const struct rdm1_event *event)
{
    struct rdm1_unacknowledged *packets = &state->sides[!event->side].unacknowledged_packets;

    if (!rdm1_path_covers(packets, event->acked))
        return;

    struct rdm1_link_state *link = state->link_state;
    enum rdm1_end receiver = end_of(state, event->side);
    int64_t queued_until_ns = state->queues[!receiver].until_ns;
    struct rdm1_ack_wait wait =
        spans_clock_step(state, rdm1_path_nth(packets, 0)->first_ns)
            ? (struct rdm1_ack_wait){0}
            : rdm1_path_acked(&link->link.path, receiver, packets, event, link->bytes);
    int64_t arrived_ns = link_time(state, event->side, event->ns);
    add_transfer(state, arrived_ns - wait.queued_ns, arrived_ns);
    if (wait.queued_ns > 0)
        cover(&state->queues[!receiver], arrived_ns - wait.queued_ns, arrived_ns);
    /*
     * A call waits until its reply has arrived in sequence, which is no sooner than the packets queued ahead
     * of that reply.
     */
    for (const struct rdm1_sent *sent; (sent = rdm1_path_next_acked(packets, event->acked));)
        if (sent->reply != 0)
            add_forward(state, sent->reply - 1U, sent->ns,
                        MIN(arrived_ns, wait.resent ? state->sides[!event->side].recovery.resent_ns
                                                    : MAX(sent->ns + wait.queued_ns, queued_until_ns)));
}

static void take_resend(struct rdm1_state *state, const struct rdm1_event *event)
{
    struct rdm1_side *side = &state->sides[event->side];
    const struct rdm1_resend *resend = &event->resend;
    const struct rdm1_operation *op = rdm1_operations_at(&side->operations, resend->position);
    int64_t ns = link_time(state, event->side, event->ns);

    side->unacknowledged_packets.resent_end = MAX(side->unacknowledged_packets.resent_end, resend->end);
    /* Retransmitting an ACKed packet delays nothing, unless it is an RDMA Read whose response was lost. */
    if (resend->end <= side->recovery.acked && !(op && op->kind == RDM1_EVENT_READ))
        return;
    add_forward(state, RDM1_PERIOD_RECOVERY, ns - resend->waited_ns,
                ns + (event->side == state->client ? rdm1_path_round_trip(path_of(state)) : 0));
}

/* Ends the call's wait at `ns`, a time at the tap, since nothing shows that it waited longer. */
static void stop_call(struct rdm1_state *state, struct rdm1_pending *pending, int64_t ns)
{
    struct rdm1_wait *wait = &pending->wait;

    if (!wait->open)
        return;
    wait->open = false;
    wait->from_ns = MAX(wait->from_ns, ns);
    add(state, rdm1_wait_period(&pending->wait), RDM1_NEVER, wait->from_ns);
    if (wait->on_path_ns > wait->from_ns) {
        add(state, RDM1_PERIOD_ROUND_TRIP, wait->on_path_ns, wait->from_ns);
        wait->on_path_ns = wait->from_ns;
    }
}

void rdm1_periods_hole(struct rdm1_state *state, const struct rdm1_event *event, int64_t from_ns)
{
    if (event->side == state->client) {
        add_forward(state, RDM1_PERIOD_UNSEEN_CALL, link_time(state, event->side, from_ns), event->ns);
        state->calls_unseen_ns = event->ns;
        return;
    }
    for (GList *link = state->sides[state->client].pending.tail; link; link = link->prev) {
        struct rdm1_pending *pending = link->data;
        if (pending->wait.hidden_ns != 0)
            break;
        if (pending->wait.open && rdm1_calls_reply_hidden(state, pending) != RDM1_CERTAIN) {
            stop_call(state, pending, from_ns);
            pending->wait.hidden_ns = MAX(event->ns, pending->wait.from_ns);
            add(state, RDM1_PERIOD_UNSEEN_CALL, pending->wait.from_ns, pending->wait.hidden_ns);
        }
    }
}

void rdm1_periods_end_omission(struct rdm1_state *state, int64_t ns)
{
    if (state->link_state) {
        add_forward(state, RDM1_PERIOD_UNSEEN_CALL, state->omitted_since_ns, ns);
        state->calls_unseen_ns = ns;
    }
    state->omitted_since_ns = 0;
}

void rdm1_periods_event(struct rdm1_state *state, const struct rdm1_event *event)
{
    struct rdm1_link_state *link = state->link_state;

    if (event->kind == RDM1_EVENT_MISSING) {
        if (event->missing.messages > 0 && event->missing.gap != RDM1_NO_TRACE)
            rdm1_periods_hole(
                state, event,
                MIN(event->missing.complete_ns != 0 ? event->missing.complete_ns : event->ns, event->ns));
    } else if (event->kind == RDM1_EVENT_RESEND) {
        take_resend(state, event);
    } else if (event->end > event->position && state->connection->transport != RDM1_UDP) {
        rdm1_path_sent(&state->sides[event->side].unacknowledged_packets, event, &link->bytes)->reply =
            state->replied;
        if (event->overdue_ns + event->delay_ns > 0)
            add_forward(state, RDM1_PERIOD_RECOVERY,
                        link_time(state, event->side, event->ns - event->overdue_ns),
                        link_time(state, event->side, event->ns + event->delay_ns));
    } else if (event->kind == RDM1_EVENT_READ_RESPONSE) {
        link->bytes += event->transfer.data.length;
    }
    state->replied = 0;
}

/*
 * The time that the path alone costs a call: one round trip, and another if the responder must fetch Read
 * chunks.
 */
static int64_t time_on_path(const struct rdm1_state *state, const struct rdm1_pending *pending)
{
    const struct rdm1_path *path = path_of(state);
    /* An unknown round trip to the client is accounted for after the reply, in end_wait. */
    int64_t round_trip = rdm1_path_to(path, RDM1_CLIENT) +
                         (path->least_ns[RDM1_SERVER] != RDM1_NEVER ? path->least_ns[RDM1_SERVER] : 0);

    return MAX(round_trip, 0) * (pending->timing.fetches ? 2 : 1);
}

void rdm1_periods_call(struct rdm1_state *state, struct rdm1_pending *pending, const struct rdm1_event *event)
{
    const struct rdm1_nfs_call *nfs = &pending->call.nfs;
    struct rdm1_wait *wait = &pending->wait;

    if (event->side != state->client)
        return;
    state->credits_asked = event->send.message->credit;
    wait->counts = true;
    wait->transfer_ns = state->transfers.ns;
    /* A COMPOUND that was cut before its first operation is assumed to belong to the session in use. */
    wait->slotted =
        nfs->has_sequence || (rdm1_nfs_is_compound(&nfs->procedure) && nfs->end.how == RDM1_NFS_CUT &&
                              state->link_state->windows[RDM1_WINDOW_SLOTS].size > 0);
    wait->from_ns = wait->sent_ns = link_time(state, event->side, event->ns);
    /* If the capture may never show the reply, the call's period is added only when the reply comes. */
    if (rdm1_calls_reply_hidden(state, pending) != RDM1_CERTAIN || rdm1_is_down(state))
        return;
    wait->open = true;
    add(state, rdm1_wait_period(&pending->wait), wait->from_ns, RDM1_NEVER);
    if (!rdm1_path_is_known(path_of(state)))
        return;
    wait->on_path_ns = wait->sent_ns + time_on_path(state, pending);
    add(state, RDM1_PERIOD_ROUND_TRIP, wait->sent_ns, wait->on_path_ns);
}

/* Adds the time since the last packet of the same RDMA Reads or Writes. A reply ends the Writes. */
static void time_transfer(struct rdm1_state *state, struct rdm1_transferred *until,
                          const struct rdm1_event *event)
{
    const struct rdm1_path *path = path_of(state);
    int64_t ns = event->ns + event->delay_ns;

    /*
     * The call's second round trip is counted before the Read data, so the data's times are shifted by that
     * much.
     */
    if (event->kind == RDM1_EVENT_READ) {
        until->read_ns = MAX(until->read_ns, ns + rdm1_path_round_trip(path));
    } else if (event->kind == RDM1_EVENT_READ_RESPONSE) {
        ns += rdm1_path_to(path, RDM1_SERVER);
        add_transfer(state, until->read_ns != 0 ? until->read_ns : ns, ns);
        until->read_ns = ns;
    } else {
        /*
         * The packets of one RDMA Write are posted together, and usually so are all the Writes and the reply.
         */
        if (until->written_ns != 0 && ((event->kind == RDM1_EVENT_WRITE && event->transfer.continues) ||
                                       !rdm1_window_passed(until->written_ns, ns)))
            add_transfer(state, until->written_ns, ns);
        until->written_ns = ns;
    }
}

void rdm1_periods_transfer(struct rdm1_state *state, struct rdm1_pending *pending,
                           const struct rdm1_event *event)
{
    struct rdm1_wait *wait = &pending->wait;
    const bool first_write = wait->transferred.written_ns == 0;

    if (!wait->counts)
        return;
    time_transfer(state, &wait->transferred, event);
    if (event->kind == RDM1_EVENT_READ || event->kind == RDM1_EVENT_READ_RESPONSE) {
        wait->client_queue_ns = state->queues[RDM1_CLIENT].ns;
        return;
    }

    /* If this call's data follows that of earlier calls without a pause, it was queued behind that data. */
    int64_t busy_ns = state->transfers.ns - wait->transfer_ns;
    if (first_write && pending->number >= state->answered &&
        busy_ns > (event->ns + event->delay_ns - pending->sent_ns) / 4 * 3)
        pending->timing.queued_ns = MAX(pending->timing.queued_ns, busy_ns);
}

void rdm1_periods_unmatched_transfer(struct rdm1_state *state, const struct rdm1_event *event)
{
    if (state->link_state)
        time_transfer(state, &state->unmatched, event);
}

/* The credits that the client can use: Linux clamps a grant to the number that it requested. */
static uint32_t usable_credits(const struct rdm1_state *state, uint32_t grant)
{
    uint32_t asked = state->credits_asked;

    return asked > 0 && state->totals->requesters[state->client].max_inflight <= asked ? MIN(asked, grant)
                                                                                       : grant;
}

static void end_wait(struct rdm1_state *state, struct rdm1_pending *pending, int64_t ns)
{
    const struct rdm1_path *path = path_of(state);
    struct rdm1_wait *wait = &pending->wait;

    if (wait->hidden_ns != 0)
        add(state, RDM1_PERIOD_UNSEEN_CALL, wait->hidden_ns, wait->from_ns);
    if (wait->open)
        stop_call(state, pending, ns);
    else
        add_forward(state, rdm1_wait_period(&pending->wait), wait->from_ns, ns);
    if (!path->known[RDM1_CLIENT] && path->least_ns[RDM1_CLIENT] != RDM1_NEVER)
        add_forward(state, RDM1_PERIOD_UNSEEN_CALL, ns, ns + path->least_ns[RDM1_CLIENT]);
    if (wait->on_path_ns == 0)
        add_forward(state, rdm1_path_is_known(path) ? RDM1_PERIOD_ROUND_TRIP : RDM1_PERIOD_UNKNOWN_PATH,
                    wait->sent_ns, MIN(wait->sent_ns + time_on_path(state, pending), ns));
}

void rdm1_periods_reply(struct rdm1_state *state, struct rdm1_pending *pending,
                        const struct rdm1_event *event, const struct rdm1_nfs_reply *reply)
{
    int64_t ns = event->ns + event->delay_ns;

    if (!state->link_state || event->side == state->client)
        return;
    if (!rdm1_is_down(state))
        set_window(state, RDM1_WINDOW_CREDITS, state->connection->id,
                   usable_credits(state, event->send.message->credit), ns);
    if (state->unmatched.written_ns != 0) {
        time_transfer(state, &state->unmatched, event);
        state->unmatched.written_ns = 0;
    }
    if (!pending) {
        if (state->calls_unseen_ns != 0)
            add_forward(state, RDM1_PERIOD_UNSEEN_CALL, state->calls_unseen_ns, ns);
        return;
    }
    state->session = pending->call.nfs.has_sequence ? pending->call.nfs.session : state->session;
    if (reply->has_sequence)
        set_window(state, RDM1_WINDOW_SLOTS, state->session,
                   MIN(MIN(reply->highest_slot, reply->target_highest_slot), INT32_MAX) + 1, ns);
    /* The reply bounds the round trip to the server, even if there is no ACK to time. */
    if (pending->call.exchange.recovery_ns == 0 && !spans_clock_step(state, pending->sent_ns))
        rdm1_path_sample(&state->link_state->link.path, RDM1_SERVER, ns - pending->sent_ns, false);
    if (pending->wait.transferred.written_ns != 0)
        rdm1_periods_transfer(state, pending, event);
    /* No ACK shows when Read data arrived, but that data shared a queue with the client's other packets. */
    if (pending->wait.transferred.read_ns != 0)
        pending->timing.queued_ns += state->queues[RDM1_CLIENT].ns - pending->wait.client_queue_ns;
    /* If the call's chunks are not known, any transfer during its wait may have been its own. */
    if (pending->call.offer_unknown && pending->wait.counts)
        pending->timing.queued_ns =
            MAX(pending->timing.queued_ns, state->transfers.ns - pending->wait.transfer_ns);
    flush_transfer(state);
    end_wait(state, pending, ns);
    state->answered = MAX(state->answered, pending->number + 1);
    state->replied = (uint8_t)(rdm1_wait_period(&pending->wait) + 1);
}

void rdm1_periods_resent(struct rdm1_state *old, struct rdm1_pending *before,
                         const struct rdm1_pending *pending)
{
    int64_t ns = link_time(old, old->client, pending->sent_ns);

    if (!before->wait.counts)
        return;
    stop_call(old, before, ns);
    add_forward(old, rdm1_wait_period(&before->wait), before->wait.from_ns, ns);
    add_forward(old, RDM1_PERIOD_RECOVERY, before->wait.from_ns, ns);
    set_window(old, RDM1_WINDOW_CREDITS, old->connection->id, 0, ns);
}

void rdm1_periods_down(struct rdm1_state *state)
{
    if (!state->link_state)
        return;
    flush_transfer(state);
    for (GList *link = state->sides[state->client].pending.head; link; link = link->next)
        stop_call(state, link->data, state->down_ns);
    /* A sender whose last retransmission was never acknowledged was still trying to recover. */
    for (int side = 0; side < 2; side++)
        if (state->sides[side].unacknowledged_packets.resent_end > state->sides[side].recovery.acked &&
            state->connection->seen[!side])
            add_forward(state, RDM1_PERIOD_RECOVERY,
                        link_time(state, side, state->sides[side].recovery.resent_ns), state->down_ns);
    set_window(state, RDM1_WINDOW_CREDITS, state->connection->id, 0, state->down_ns);
}
