/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Records when the recorder dropped packets. A drop count places the drops only within a span of time. */
#ifndef RDM1_ANALYSIS_DROPS_H
#define RDM1_ANALYSIS_DROPS_H

#include "core/event/event.h"

enum {
    /* With more spans than this, the two oldest are merged. */
    RDM1_MAX_DROP_SPANS = 64
};

/* The packet count for the time between two files, in which any number of packets may have been missed. */
#define RDM1_ANY_NUMBER UINT32_MAX

struct rdm1_drop_span {
    int64_t from_ns, to_ns;
    uint64_t packets;
    enum rdm1_evidence_gap gap;
};

struct rdm1_drops {
    GArray *spans; /* NULL until the first drop */
};

void rdm1_drops_add(struct rdm1_drops *drops, struct rdm1_drop_span span);
void rdm1_drops_clear(struct rdm1_drops *drops);

/*
 * Sums the drops that may lie between two times into one span. Its `gap` is RDM1_CERTAIN if there are none.
 */
struct rdm1_drop_span rdm1_drops_between(const struct rdm1_drops *drops, int64_t from_ns, int64_t to_ns);
/*
 * The gap that could hide the replies to `calls` calls between two times, or RDM1_CERTAIN. The last reply's
 * ACK would reveal the loss, so one more packet must have been dropped.
 */
enum rdm1_evidence_gap rdm1_drops_hide_replies(const struct rdm1_drops *drops, enum rdm1_transport transport,
                                               uint64_t calls, int64_t from_ns, int64_t to_ns);

#endif
