/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "omission.h"

enum rdm1_backlog rdm1_flow_sides(const struct rdm1_flow *flow, struct rdm1_side_state sides[2])
{
    enum rdm1_backlog backlog =
        flow->order.open && !flow->order.one_way ? RDM1_NO_BACKLOG : RDM1_HOLDS_EVENTS;

    for (int side = 0; side < 2; side++) {
        const struct rdm1_sequencer *sequencer = &flow->directions[side].sequencer;
        struct rdm1_side_state *state = &sides[side];

        state->known = 0;
        if (sequencer->started)
            rdm1_side_set(state, RDM1_SIDE_NEXT, (uint32_t)sequencer->highest & flow->number_mask);
        if (sequencer->started && sequencer->acked != RDM1_NO_POSITION && !flow->order.one_way)
            rdm1_side_set(state, RDM1_SIDE_ACKED,
                          (uint32_t)MIN(sequencer->acked, sequencer->highest) & flow->number_mask);
        if (sequencer->next < sequencer->highest)
            backlog = RDM1_HOLDS_PACKETS;
        else if (flow->calls->describe(flow, side, state) || flow->order.sides[side].queue.events.head ||
                 (sequencer->started && sequencer->acked > sequencer->highest))
            backlog = MAX(backlog, RDM1_HOLDS_EVENTS);
    }
    return backlog;
}

static void leap(struct rdm1_flow *flow, int side, const struct rdm1_side_state *state)
{
    struct rdm1_direction *d = &flow->directions[side];
    struct rdm1_sequencer *sequencer = &d->sequencer;
    const bool started = sequencer->started;
    const int64_t from = started ? sequencer->highest : MAX(MAX(sequencer->acked, d->base), 0);
    const int64_t position = flow->calls->leap(flow, side, from, state->values[RDM1_SIDE_NEXT]);

    if (!started)
        rdm1_flow_start_late(flow, side, position);
    else if (position == from)
        return;
    flow->calls->restart(flow, side, state);
    rdm1_sequencer_leap(sequencer, position);
    rdm1_order_leap(&flow->order, side, position);
}

/* Applies the last ACK that the peer of `side` sent during the omission. */
static void take_ack(struct rdm1_flow *flow, int side, const struct rdm1_side_state *state)
{
    struct rdm1_sequencer *sequencer = &flow->directions[side].sequencer;
    const uint32_t behind =
        (state->values[RDM1_SIDE_NEXT] - state->values[RDM1_SIDE_ACKED]) & flow->number_mask;

    flow->connection->seen[!side] = true;
    if (!rdm1_flow_acked(flow, !side, sequencer->highest - behind, false))
        return;

    struct rdm1_event event = rdm1_flow_event(flow, !side, RDM1_EVENT_ACK);
    rdm1_order_add(&flow->order, &event);
}

static void pass_over(struct rdm1_flow *flow, const struct rdm1_side_state sides[2])
{
    rdm1_flow_open(flow);
    for (int side = 0; side < 2; side++)
        rdm1_sequencer_abandon(&flow->directions[side].sequencer);
    rdm1_order_drain(&flow->order, RDM1_LEFT_OUT);
    /* Without its peer's queue pair, the flow has only side 0. */
    for (int side = 0; side < (flow->order.one_way ? 1 : 2); side++) {
        if (!rdm1_side_knows(&sides[side], RDM1_SIDE_NEXT) || flow->connection->transport == RDM1_UDP)
            continue;
        leap(flow, side, &sides[side]);
        if (rdm1_side_knows(&sides[side], RDM1_SIDE_ACKED) && !flow->order.one_way)
            take_ack(flow, side, &sides[side]);
    }
}

void rdm1_flow_omit(struct rdm1_flow *flow, int sender, const struct rdm1_omission *omission)
{
    const struct rdm1_event_sink *sink = &flow->context->sink;
    const struct rdm1_omission by_side = {omission->packets,
                                          {omission->sides[sender], omission->sides[!sender]},
                                          {omission->waiting[sender], omission->waiting[!sender]},
                                          omission->encoding};
    struct rdm1_side_state own[2];

    if (omission->packets == 0 && rdm1_flow_sides(flow, own) != RDM1_NO_BACKLOG)
        return;
    /* The message that showed the connection to carry RPC may be among those left out. */
    rdm1_flow_recognise(flow);
    if (omission->packets > 0)
        pass_over(flow, by_side.sides);
    if (flow->connection->encoding == RDM1_UNSETTLED) {
        flow->connection->encoding = omission->encoding;
        flow->connection->encoding_frame = flow->last_frame;
    }

    struct rdm1_event event = rdm1_flow_event(flow, sender, RDM1_EVENT_OMISSION);
    event.acked = RDM1_NO_POSITION;
    event.omission = &by_side;
    sink->take(sink->context, &event, 0);
}
