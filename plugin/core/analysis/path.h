/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Times one side's packets against their acknowledgements. The least wait is the round trip between the tap
 * and the receiver, and what a packet waits beyond that is spent in a queue.
 */
#ifndef RDM1_ANALYSIS_PATH_H
#define RDM1_ANALYSIS_PATH_H

#include "core/event/event.h"
#include "link.h"

enum {
    /* Beyond this many, the oldest packet that has not been acknowledged is not timed. */
    RDM1_MAX_TIMED = 1024
};

/* A packet that asks for an acknowledgement, with those before it that did not. */
struct rdm1_sent {
    int64_t end;
    int64_t first_ns, ns;
    uint64_t bytes_before, bytes; /* of the link's count, before its first packet and after its last */
    bool asks_ack;
    uint8_t reply; /* 0, or 1 more than the enum rdm1_period of the call that it answers */
};

struct rdm1_unacknowledged {
    struct rdm1_sent *ring;
    uint32_t size, first, count;
    int64_t resent_end; /* packets up to here have been sent twice, so an ACK may be for either sending */
};

/* What an acknowledgement says of the packets that it covers. */
struct rdm1_ack_wait {
    int64_t queued_ns; /* how much longer than the path needs the latest packet waited, or is still waiting */
    bool resent;
};

/* The event takes a position. `bytes` counts all that the link has carried, and is increased. */
struct rdm1_sent *rdm1_path_sent(struct rdm1_unacknowledged *packets, const struct rdm1_event *event,
                                 uint64_t *bytes);
/* The event, from `receiver`, acknowledges some of the packets. Afterwards take those with
 * rdm1_path_next_acked. */
struct rdm1_ack_wait rdm1_path_acked(struct rdm1_path *path, enum rdm1_end receiver,
                                     const struct rdm1_unacknowledged *packets,
                                     const struct rdm1_event *event, uint64_t bytes);
/* The receiver answered something `ns` after it passed the tap. If `at_once`, no work or queue lay between.
 */
void rdm1_path_sample(struct rdm1_path *path, enum rdm1_end receiver, int64_t ns, bool at_once);

static inline struct rdm1_sent *rdm1_path_nth(const struct rdm1_unacknowledged *packets, uint32_t index)
{
    return &packets->ring[(packets->first + index) & (packets->size - 1)];
}

static inline bool rdm1_path_covers(const struct rdm1_unacknowledged *packets, int64_t acked)
{
    return packets->count > 0 && rdm1_path_nth(packets, 0)->end <= acked;
}

/* Takes the oldest packet off if it lies before `acked`. What it returns lasts until the next is sent. */
static inline const struct rdm1_sent *rdm1_path_next_acked(struct rdm1_unacknowledged *packets, int64_t acked)
{
    if (!rdm1_path_covers(packets, acked))
        return NULL;
    packets->count--;
    return &packets->ring[packets->first++ & (packets->size - 1)];
}

#endif
