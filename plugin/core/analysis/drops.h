/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When the recorder dropped packets. A count says only that it happened within a span of time. */
#ifndef RDM1_ANALYSIS_DROPS_H
#define RDM1_ANALYSIS_DROPS_H

#include "core/event/event.h"

enum {
    /* Beyond this many, the two oldest spans become one. */
    RDM1_MAX_DROP_SPANS = 64
};

/* For the time between two files, in which any number of packets may have gone by. */
#define RDM1_ANY_NUMBER UINT32_MAX

struct rdm1_drop_span {
    int64_t from_ns, to_ns;
    uint64_t packets;
    enum rdm1_evidence_gap gap;
};

struct rdm1_drops {
    GArray *spans; /* NULL until there is one */
};

void rdm1_drops_add(struct rdm1_drops *drops, struct rdm1_drop_span span);
void rdm1_drops_clear(struct rdm1_drops *drops);

/* All that may have been dropped between two times, as one span. Its `gap` is RDM1_CERTAIN when nothing was.
 */
struct rdm1_drop_span rdm1_drops_between(const struct rdm1_drops *drops, int64_t from_ns, int64_t to_ns);
/*
 * Why the replies to this many calls may all have been dropped between two times without leaving a trace. The
 * ACK of a reply would show that it was sent, so that must have been dropped too.
 */
enum rdm1_evidence_gap rdm1_drops_hide_replies(const struct rdm1_drops *drops, enum rdm1_transport transport,
                                               uint64_t calls, int64_t from_ns, int64_t to_ns);

#endif
