/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Times one side's packets against their ACKs. The shortest wait is the round trip between the tap and the
 * receiver; any longer wait was spent in a queue.
 */
#ifndef RDM1_ANALYSIS_PATH_H
#define RDM1_ANALYSIS_PATH_H

#include "core/event/event.h"
#include "link.h"

enum {
    /* With more unacknowledged packets than this, the oldest is not timed. */
    RDM1_MAX_TIMED = 1024
};

/* A packet that requests an ACK, together with the packets before it that did not. */
struct rdm1_sent {
    int64_t end;
    int64_t first_ns, ns;
    /* The link's byte count before the first of these packets, and after the last. */
    uint64_t bytes_before, bytes;
    bool asks_ack;
    uint8_t reply; /* for a reply, 1 more than the enum rdm1_period of its call; otherwise 0 */
};

struct rdm1_unacknowledged {
    struct rdm1_sent *ring;
    uint32_t size, first, count;
    /* Packets before this position were retransmitted, so their ACKs cannot be timed (Karn's rule). */
    int64_t resent_end;
};

/* The timing that one ACK gives. */
struct rdm1_ack_wait {
    /* How much longer than the round trip the latest packet waited, or has waited so far. */
    int64_t queued_ns;
    bool resent;
};

/* Records an event that occupies positions. `bytes` is the link's byte count, which is increased. */
struct rdm1_sent *rdm1_path_sent(struct rdm1_unacknowledged *packets, const struct rdm1_event *event,
                                 uint64_t *bytes);
/*
 * Times the ACK in `event`, which is from `receiver`. Afterwards remove the ACKed packets with
 * rdm1_path_next_acked.
 */
struct rdm1_ack_wait rdm1_path_acked(struct rdm1_path *path, enum rdm1_end receiver,
                                     const struct rdm1_unacknowledged *packets,
                                     const struct rdm1_event *event, uint64_t bytes);
/*
 * Adds a sample: `receiver` answered `ns` after a packet passed the tap. `at_once` says that no work or queue
 * delayed it.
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

/*
 * Removes and returns the oldest packet if it lies before `acked`. The result is valid until the next
 * rdm1_path_sent.
 */
static inline const struct rdm1_sent *rdm1_path_next_acked(struct rdm1_unacknowledged *packets, int64_t acked)
{
    if (!rdm1_path_covers(packets, acked))
        return NULL;
    packets->count--;
    return &packets->ring[packets->first++ & (packets->size - 1)];
}

#endif
