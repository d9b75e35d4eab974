/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "omission.h"

#include "calls.h"

void rdm1_omission_sides(const struct rdm1_connection *connection, struct rdm1_side_state sides[2])
{
    const struct rdm1_state *state = rdm1_totals_of(connection) ? rdm1_totals_of(connection)->state : NULL;

    for (int side = 0; state && side < 2; side++)
        rdm1_credits_describe(&state->sides[side].credits, &state->evidence, side, &sides[side]);
}

static void forget_calls_not_kept(struct rdm1_state *state, int requester, const GArray *waiting)
{
    struct rdm1_side *side = &state->sides[requester];

    for (guint i = 0; waiting && i < waiting->len; i++) {
        struct rdm1_pending *pending = rdm1_calls_find(state, requester, g_array_index(waiting, uint32_t, i));
        if (pending)
            pending->reply_is_kept = true;
    }
    while (side->presumed_answered.head)
        rdm1_calls_give_up(state, side->presumed_answered.head->data, RDM1_LEFT_OUT);
    for (GList *link = side->pending.head; link;) {
        struct rdm1_pending *pending = link->data;

        link = link->next;
        if (!pending->reply_is_kept)
            rdm1_calls_give_up(state, pending, RDM1_LEFT_OUT);
    }
}

/* How many of the side's calls in flight the analysis lacks; UINT32_MAX when the omission does not say. */
static uint32_t hidden_calls(const struct rdm1_side *side, const struct rdm1_side_state *values)
{
    uint32_t hidden = values->values[RDM1_SIDE_IN_FLIGHT];

    if (!rdm1_side_knows(values, RDM1_SIDE_IN_FLIGHT))
        return UINT32_MAX;
    for (const GList *link = side->pending.head; link; link = link->next)
        hidden -= MIN(((const struct rdm1_pending *)link->data)->copies, hidden);
    return hidden;
}

void rdm1_omission_take(struct rdm1_state *state, struct rdm1_judge *judge)
{
    const struct rdm1_omission *omission = judge->event->omission;

    for (int side = 0; side < 2; side++) {
        if (omission->packets > 0)
            forget_calls_not_kept(state, side, omission->waiting[side]);

        const uint32_t hidden = hidden_calls(&state->sides[side], &omission->sides[side]);
        rdm1_evidence_omit(&state->evidence, side, hidden);
        rdm1_credits_restore(&state->sides[side].credits, judge, &omission->sides[side], hidden);
    }
    rdm1_coverage_missing(&state->capture->coverage, RDM1_LEFT_OUT, judge->frame, RDM1_IN_ANY_PACKET, NULL);
    if (omission->packets > 0 && state->omitted_since_ns == 0)
        state->omitted_since_ns = judge->ns;
    /* The omission may hold calls that the server carried out. */
    if (state->link_state)
        state->link_state->refused.served = true;
}
