/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "reconnect.h"

#include "calls.h"
#include "periods.h"
#include "waits.h"

/* Continues the exchange of the call `before` in its retransmission `pending`. */
static void join_exchanges(struct rdm1_state *old, struct rdm1_pending *before, struct rdm1_state *state,
                           struct rdm1_pending *pending)
{
    struct rdm1_exchange *exchange = &pending->call.exchange;
    const struct rdm1_exchange *first = &before->call.exchange;

    if (before->state == RDM1_CALL_RESENT || rdm1_calls_reply_hidden(old, before) != RDM1_CERTAIN)
        return;
    before->resent_while_closing = old->close_frame != 0 && before->state != RDM1_CALL_CUT_OFF;
    before->state = RDM1_CALL_RESENT;
    pending->first = rdm1_calls_first_transmission(old, before);
    pending->first.down_ns = MIN(pending->first.down_ns, pending->sent_ns);
    rdm1_connection_ref(pending->first.connection);
    pending->waited_before_ns = rdm1_calls_waited(old, before, pending->sent_ns);
    exchange->first_frame = first->first_frame;
    exchange->recovery_ns += MAX(exchange->first_ns - first->first_ns, 0);
    exchange->first_ns = MIN(exchange->first_ns, first->first_ns);
    rdm1_periods_resent(old, before, pending);
    rdm1_waits_resent(old, before, state, pending);
}

/* The XID alone is not enough: clients on one host, and successive test runs, may use the same XIDs. */
static bool is_same_call(struct rdm1_call_signature a, struct rdm1_call_signature b)
{
    return (a.procedure == b.procedure || a.procedure == 0 || b.procedure == 0) &&
           (a.length == b.length || a.length == 0 || b.length == 0);
}

static bool was_sent_on(struct rdm1_state *old, int requester, struct rdm1_state *state,
                        struct rdm1_judge *judge, struct rdm1_pending *pending)
{
    uint32_t xid = pending->call.exchange.xid;
    struct rdm1_pending *before = rdm1_calls_find(old, requester, xid);
    uint32_t frame = before ? before->call.exchange.call_frame : 0;

    if (rdm1_is_down(old) && !old->sides[requester].resend_hidden)
        old->sides[requester].resend_hidden =
            rdm1_hides_message(&state->evidence, pending->call.side, RDM1_NO_POSITION);
    /* A reply that was sent just before the old connection broke may never have been accepted. */
    const struct rdm1_recent_entry *answered =
        !before && rdm1_is_down(old) ? rdm1_recent_find(old->sides[requester].answered, xid) : NULL;
    frame = answered ? answered->value : frame;
    if (frame == 0 || !is_same_call(answered ? answered->signature : before->signature, pending->signature) ||
        !(rdm1_is_down(old) || (state->connection->start_seen && frame < state->connection->first_frame)))
        return false;
    rdm1_find_repeat(judge, RULE_RESENT_CALL, frame,
                     "XID 0x%08x was sent before, in frame %u on connection %u", xid, frame,
                     old->connection->id);
    if (before)
        join_exchanges(old, before, state, pending);
    return true;
}

void rdm1_reconnect_check(struct rdm1_state *state, struct rdm1_judge *judge, struct rdm1_pending *pending)
{
    struct rdm1_side *side = &state->sides[pending->call.side];
    const struct rdm1_endpoint *requester = &state->connection->ends.end[pending->call.side];

    if (pending->number >= RDM1_RESENT_CALLS && !side->resending)
        return;
    side->resending = false;

    struct rdm1_state *old = state->earlier;
    for (int n = 0; old && n < RDM1_RESENT_CONNECTIONS && !side->resending; old = old->earlier, n++)
        for (int s = 0; s < 2 && !side->resending; s++)
            side->resending = rdm1_same_host(&old->connection->ends.end[s], requester) &&
                              was_sent_on(old, s, state, judge, pending);
}
