/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "evidence.h"

enum {
    /* After this many replies, a hidden call is presumed to have been answered. */
    REPLIES_TO_SETTLE = 64
};

static void extend(struct rdm1_last_range *range, int64_t end, enum rdm1_evidence_gap gap)
{
    /*
     * A direction that has not appeared yet has an endless missing range, until its first packet gives the
     * real end.
     */
    bool provisional = range->end == INT64_MAX && gap != RDM1_OUT_OF_ORDER &&
                       (range->gap == RDM1_LATE_START || range->gap == RDM1_ONE_DIRECTION);

    if (end >= range->end || provisional)
        *range = (struct rdm1_last_range){end, gap};
}

void rdm1_evidence_init(struct rdm1_evidence *evidence, enum rdm1_transport transport)
{
    for (int side = 0; side < 2; side++) {
        struct rdm1_side_evidence *e = &evidence->sides[side];
        *e = (struct rdm1_side_evidence){.message.end = RDM1_NO_POSITION, .operation.end = RDM1_NO_POSITION};
        /* Any UDP datagram may be lost without a trace. */
        if (transport == RDM1_UDP)
            rdm1_evidence_add(evidence, side, INT64_MAX,
                              &(struct rdm1_missing){RDM1_NO_TRACE, .messages = UINT32_MAX});
    }
}

static uint32_t sum(uint32_t a, uint32_t b)
{
    return a + MIN(b, UINT32_MAX - a);
}

void rdm1_evidence_add(struct rdm1_evidence *evidence, int side, int64_t end,
                       const struct rdm1_missing *missing)
{
    struct rdm1_side_evidence *e = &evidence->sides[side];

    if (missing->operations || missing->messages > 0)
        extend(&e->operation, end, missing->gap);
    if (missing->messages == 0)
        return;
    if (end > e->message.end) {
        e->earlier_message_end = e->message.end;
        e->message_start = missing->count > 0 ? end - (int64_t)missing->count : RDM1_NO_POSITION;
    } else {
        e->earlier_message_end = MAX(e->earlier_message_end, end);
    }
    extend(&e->message, end, missing->gap);
    e->total += missing->gap == RDM1_CAPTURE_LOSS ? missing->messages : UINT32_MAX;
    e->hidden = sum(e->hidden, missing->messages);
    e->unsettled = REPLIES_TO_SETTLE;
    /*
     * The number of calls in flight before the capture began is unbounded. It is not counted, or no call
     * could be fully judged.
     */
    if (missing->messages < UINT32_MAX) {
        e->hidden_in_flight = e->replies_since == 0 ? sum(e->hidden_in_flight, missing->messages)
                                                    : MAX(e->hidden_in_flight, missing->messages);
        e->replies_since = 0;
    }
}

void rdm1_evidence_omit(struct rdm1_evidence *evidence, int side, uint32_t calls)
{
    struct rdm1_side_evidence *e = &evidence->sides[side];

    e->hidden = calls;
    e->unsettled = calls > 0 ? REPLIES_TO_SETTLE : e->unsettled;
}

/*
 * The gap behind a side's hidden calls. Unlike a loss, an omission adds no missing range, so hidden calls
 * without a range come from an omission.
 */
static enum rdm1_evidence_gap gap_of_hidden_calls(const struct rdm1_side_evidence *e)
{
    return rdm1_either(e->message.gap, RDM1_LEFT_OUT);
}

void rdm1_evidence_reply(struct rdm1_evidence *evidence, int requester, bool matched)
{
    struct rdm1_side_evidence *e = &evidence->sides[requester];

    e->unsettled -= e->unsettled > 0;
    if (e->hidden == 0)
        return;
    if (!matched) {
        e->hidden -= e->hidden < UINT32_MAX;
        e->hidden_in_flight -= e->hidden_in_flight > 0;
    }
    if (e->hidden_in_flight > 0 && ++e->replies_since >= REPLIES_TO_SETTLE)
        e->hidden_in_flight = 0;
}

enum rdm1_evidence_gap rdm1_hides_message(const struct rdm1_evidence *evidence, int side, int64_t after)
{
    const struct rdm1_last_range *range = &evidence->sides[side].message;

    return range->end > after ? range->gap : RDM1_CERTAIN;
}

bool rdm1_has_sent_no_request(const struct rdm1_evidence *evidence, int side)
{
    const struct rdm1_last_range *range = &evidence->sides[side].message;

    return range->end == INT64_MAX && range->gap == RDM1_LATE_START;
}

enum rdm1_evidence_gap rdm1_hides_message_between(const struct rdm1_evidence *evidence, int side,
                                                  int64_t after, int64_t before)
{
    const struct rdm1_side_evidence *e = &evidence->sides[side];

    return e->message_start < before || e->earlier_message_end > after
               ? rdm1_hides_message(evidence, side, after)
               : RDM1_CERTAIN;
}

enum rdm1_evidence_gap rdm1_hides_operation(const struct rdm1_evidence *evidence, int side, int64_t after)
{
    const struct rdm1_last_range *range = &evidence->sides[side].operation;

    return range->end > after ? range->gap : RDM1_CERTAIN;
}

enum rdm1_evidence_gap rdm1_hides_call(const struct rdm1_evidence *evidence, int side)
{
    return evidence->sides[side].hidden > 0 ? gap_of_hidden_calls(&evidence->sides[side]) : RDM1_CERTAIN;
}

/*
 * This is stricter than rdm1_hides_call: the unmatched reply that accounted for a hidden call may itself have
 * been faulty.
 */
enum rdm1_evidence_gap rdm1_hides_offer(const struct rdm1_evidence *evidence, int side)
{
    return evidence->sides[side].unsettled > 0 ? gap_of_hidden_calls(&evidence->sides[side])
                                               : rdm1_hides_call(evidence, side);
}

enum rdm1_evidence_gap rdm1_hides_calls_in_flight(const struct rdm1_evidence *evidence, int side,
                                                  uint64_t count)
{
    return evidence->sides[side].hidden_in_flight > count ? evidence->sides[side].message.gap : RDM1_CERTAIN;
}

uint64_t rdm1_evidence_mark(const struct rdm1_evidence *evidence, int side, int64_t after)
{
    return evidence->sides[side].total - (rdm1_hides_message(evidence, side, after) ? UINT32_MAX : 0);
}
