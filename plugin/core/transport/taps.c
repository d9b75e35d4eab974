/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "taps.h"

#include "merged.h"

void rdm1_taps_init(struct rdm1_taps *taps)
{
    taps->sides[0] = taps->sides[1] = (struct rdm1_tapped_side){
        .witness.end = RDM1_NO_POSITION, .acked = {RDM1_NO_POSITION, RDM1_NO_POSITION}};
}

/*
 * Without an IP ID, a quick retransmission looks like a later tap's copy. So a later tap is assumed only once
 * each direction has had a copy that no NAK asked for. With skewed taps the NAK may be captured late, so none
 * counts.
 */
static void look_for_later_tap(struct rdm1_taps *taps, struct rdm1_order *order, int side,
                               const struct rdm1_run *run)
{
    if (!run->packet->lags || run->position < order->sides[side].sequencer->nak_end || order->skewed)
        return;
    taps->sides[side].has_lagging_copy = true;
    if (taps->sides[!side].has_lagging_copy)
        rdm1_merged_note_lag(order->context, run->packet);
}

/* Whether the request was ACKed already, or fills a hole within the lag, as one would that only the later tap
 * has. */
static bool is_late(const struct rdm1_sequencer *s, const struct rdm1_run *run)
{
    const bool fills_soon = run->position < s->highest && !s->going_back &&
                            s->context->ns - s->hole_ns <= s->context->copy_age_ns;

    return s->context->copy_age_ns > 0 && !run->packet->copy && run->end > s->next &&
           (run->position < s->acked || fills_soon);
}

/*
 * Whether the request seems to be one that the capture was just taken to have lost. That is how it looks
 * where a recording with an earlier clock begins, before any copy has come.
 */
static bool is_given_up(const struct rdm1_order *order, const struct rdm1_sequencer *s,
                        const struct rdm1_run *run)
{
    return rdm1_order_has_recent_loss(order) && !run->packet->copy && !run->packet->may_be_copy &&
           run->end <= MIN(s->next, s->acked) && run->position >= s->nak_end;
}

void rdm1_taps_request(struct rdm1_taps *taps, struct rdm1_order *order, int side, struct rdm1_run *run)
{
    const struct rdm1_context *context = order->context;
    const struct rdm1_sequencer *sequencer = order->sides[side].sequencer;
    struct rdm1_witness *witness = &taps->sides[side].witness;

    if (order->one_way)
        return;
    look_for_later_tap(taps, order, side, run);
    if (is_given_up(order, sequencer, run)) {
        taps->given_up_ns = context->ns;
        rdm1_order_note_later_tap(order, !order->lossy_taps || order->sides[0].queue.events.head ||
                                             order->sides[1].queue.events.head);
    } else if (is_late(sequencer, run)) {
        rdm1_order_note_later_tap(order, order->sides[side].queue.events.head != NULL);
    } else if (context->copy_age_ns == 0 && context->lag_ns == 0 &&
               rdm1_window_passed(taps->given_up_ns, context->ns)) {
        /* No copy has followed, so that request was only a retransmission. */
        order->lossy_taps = false;
    }
    /* Only the ACKs from before the lag certainly precede the request. */
    if (order->lossy_taps)
        run->acked = MIN(run->acked, taps->sides[!side].acked[0]);
    if (order->skewed && witness->end == RDM1_NO_POSITION && run->end > sequencer->highest)
        *witness = (struct rdm1_witness){run->end, run->acked, RDM1_NEVER};
}

/*
 * Whether the tap of the side that sends an ACK has certainly shown all that the witness had ACKed, whatever
 * its clock. It has once it shows the ACK of the witness. A second tap on that direction has until its lag is
 * over.
 */
static bool has_caught_up(struct rdm1_witness *witness, const struct rdm1_context *context, int64_t position)
{
    if (witness->end == RDM1_NO_POSITION || position < witness->end)
        return false;
    witness->ack_ns = MIN(witness->ack_ns, context->ns);
    return context->ns - witness->ack_ns >=
           MIN(MAX(context->copy_age_ns, context->lag_ns), RDM1_ORDER_WINDOW);
}

void rdm1_taps_ack(struct rdm1_taps *taps, struct rdm1_order *order, int side,
                   struct rdm1_sequencer *sequencer, int64_t position)
{
    const struct rdm1_context *context = order->context;
    struct rdm1_tapped_side *peer = &taps->sides[!side];

    if (order->one_way)
        return;
    if (context->ns - peer->checkpoint_ns >
        (context->copy_age_ns > 0 ? context->copy_age_ns : RDM1_ORDER_WINDOW)) {
        peer->acked[0] = peer->acked[1];
        peer->acked[1] = order->sides[!side].sequencer->acked;
        peer->checkpoint_ns = context->ns;
    }
    if (!has_caught_up(&peer->witness, context, position))
        return;
    peer->witness.end = RDM1_NO_POSITION;
    order->sides[side].settled = peer->witness.acked;
    rdm1_sequencer_give_up(sequencer, peer->witness.acked);
}
