/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "drops.h"

static void widen(struct rdm1_drop_span *span, const struct rdm1_drop_span *other)
{
    span->from_ns = MIN(span->from_ns, other->from_ns);
    span->to_ns = MAX(span->to_ns, other->to_ns);
    span->packets = MIN(span->packets + other->packets, RDM1_ANY_NUMBER);
    if (span->gap != RDM1_MISSING_TIME)
        span->gap = other->gap;
}

void rdm1_drops_add(struct rdm1_drops *drops, struct rdm1_drop_span span)
{
    if (!drops->spans)
        drops->spans = g_array_new(FALSE, FALSE, sizeof span);
    if (drops->spans->len == RDM1_MAX_DROP_SPANS) {
        struct rdm1_drop_span *oldest = &g_array_index(drops->spans, struct rdm1_drop_span, 0);
        widen(oldest + 1, oldest);
        g_array_remove_index(drops->spans, 0);
    }
    span.packets = MIN(span.packets, RDM1_ANY_NUMBER);
    g_array_append_val(drops->spans, span);
}

void rdm1_drops_clear(struct rdm1_drops *drops)
{
    g_clear_pointer(&drops->spans, g_array_unref);
}

struct rdm1_drop_span rdm1_drops_between(const struct rdm1_drops *drops, int64_t from_ns, int64_t to_ns)
{
    struct rdm1_drop_span sum = {from_ns, to_ns, 0, RDM1_CERTAIN};

    for (guint i = 0; drops->spans && from_ns < to_ns && i < drops->spans->len; i++) {
        const struct rdm1_drop_span *span = &g_array_index(drops->spans, struct rdm1_drop_span, i);
        if (span->from_ns < to_ns && span->to_ns > from_ns)
            widen(&sum, span);
    }
    return sum;
}

enum rdm1_evidence_gap rdm1_drops_hide_replies(const struct rdm1_drops *drops, enum rdm1_transport transport,
                                               uint64_t calls, int64_t from_ns, int64_t to_ns)
{
    struct rdm1_drop_span sum = rdm1_drops_between(drops, from_ns, to_ns);
    /* One TCP segment can hold many replies. */
    uint64_t packets = rdm1_has_queue_pairs(transport) ? calls : 1;

    return sum.packets > packets ? sum.gap : RDM1_CERTAIN;
}
