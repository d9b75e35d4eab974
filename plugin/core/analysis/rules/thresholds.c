/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "thresholds.h"

uint32_t rdm1_threshold(const struct rdm1_capture_state *capture, const struct rdm1_connection *c, int side)
{
    if (capture->options.inline_threshold != 0 || !rdm1_is_native(c->transport))
        return capture->options.inline_threshold;

    uint32_t send = c->set_up.announced[side].send_size, receive = c->set_up.announced[!side].receive_size;
    /* If only one peer announced its size, that is still an upper bound. */
    return send != 0 && receive != 0 ? MIN(send, receive) : MAX(send, receive);
}

static enum rdm1_evidence_gap private_data_unknown(const struct rdm1_connection *c, int side)
{
    if (!rdm1_is_native(c->transport) || c->set_up.private_data[side] >= RDM1_ABSENT)
        return RDM1_CERTAIN;
    if (c->set_up.private_data[side] == RDM1_CUT_OFF || (c->start_seen && c->start_cut))
        return RDM1_CUT_PACKETS;
    return !c->seen[side] ? RDM1_ONE_DIRECTION : c->start_seen ? RDM1_CAPTURE_LOSS : RDM1_LATE_START;
}

enum rdm1_evidence_gap rdm1_threshold_unknown(const struct rdm1_capture_state *capture,
                                              const struct rdm1_connection *c)
{
    if (capture->options.inline_threshold != 0)
        return RDM1_CERTAIN;
    return rdm1_either(private_data_unknown(c, 0), private_data_unknown(c, 1));
}

void rdm1_thresholds_check(struct rdm1_thresholds *thresholds, struct rdm1_judge *judge)
{
    const struct rdm1_connection *c = judge->connection;
    const enum rdm1_presence *private_data = c->set_up.private_data;
    int side = judge->event->side;
    uint32_t length = judge->event->send.message->length, threshold = rdm1_threshold(judge->capture, c, side);
    char host[RDM1_ENDPOINT_TEXT_SIZE];

    if (threshold != 0 && length > threshold) {
        rdm1_find(judge, RULE_INLINE_TOO_LARGE, 0, 0,
                  "the message has %u bytes, but the inline threshold is %u", length, threshold);
        return;
    }
    if (length <= RDM1_DEFAULT_THRESHOLD || judge->capture->options.inline_threshold != 0 ||
        !rdm1_can_judge(judge, RULE_INLINE_TOO_LARGE, rdm1_threshold_unknown(judge->capture, c)) ||
        thresholds->over_default[side] || (private_data[0] != RDM1_ABSENT && private_data[1] != RDM1_ABSENT))
        return;
    thresholds->over_default[side] = true;
    rdm1_find(
        judge, RULE_OVER_DEFAULT_THRESHOLD, 0, 0,
        "the Send has %u bytes, but the set-up of %s had no private data, which leaves the threshold at %u; "
        "if the peers have agreed on more, give it as the inline threshold",
        length, rdm1_host_text(&c->ends.end[private_data[side] == RDM1_ABSENT ? side : !side], host),
        RDM1_DEFAULT_THRESHOLD);
}

void rdm1_check_invalidate(struct rdm1_judge *judge, const struct rdm1_offer *offer,
                           enum rdm1_evidence_gap unknown)
{
    const struct rdm1_connection *c = judge->connection;
    int requester = !judge->event->side;
    uint32_t handle = judge->event->send.invalidated;

    if (rdm1_can_judge(judge, RULE_BAD_INVALIDATE, private_data_unknown(c, requester)) &&
        !c->set_up.announced[requester].invalidate)
        rdm1_find(judge, RULE_BAD_INVALIDATE, 0, 0,
                  "the reply invalidates handle 0x%08x, but the requester's set-up %s", handle,
                  c->set_up.private_data[requester] == RDM1_ABSENT ? "had no private data to allow that"
                                                                   : "had the R bit clear");
    else if (judge->call && !rdm1_offer_has_handle(offer, handle) &&
             rdm1_can_judge(judge, RULE_BAD_INVALIDATE, unknown))
        rdm1_find(judge, RULE_BAD_INVALIDATE, 0, 0,
                  "the reply invalidates handle 0x%08x, which its call in frame %u did not offer", handle,
                  judge->call->exchange.call_frame);
}
