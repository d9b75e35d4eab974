/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counts the transmissions of a sender's oldest unacknowledged packet, to find when its retries run out. */
#ifndef RDM1_RULES_RETRIES_H
#define RDM1_RULES_RETRIES_H

#include "core/event/connection.h"

enum {
    /* The retry count in a REQ has three bits. */
    RDM1_MAX_RETRIES = 7
};

struct rdm1_retries {
    uint32_t transmissions; /* in the capture, including the first; 0 when no packet is being retransmitted */
    int64_t first_ns, last_ns;
    /* The intervals between those transmissions that are at least about one ACK timeout apart. */
    int64_t intervals[RDM1_MAX_RETRIES], timed_ns;
    uint32_t interval_count;
};

/* Starts the count for a packet that was first sent at `ns`. */
void rdm1_retries_begin(struct rdm1_retries *retries, int64_t ns);
void rdm1_retries_add(struct rdm1_retries *retries, const struct rdm1_connection *connection, int64_t ns);
/*
 * The time at which the retries run out if no ACK comes, or RDM1_NEVER while some are left. A sender that is
 * `closing` the connection need not wait for its last timeout.
 */
int64_t rdm1_retries_deadline(const struct rdm1_retries *retries, const struct rdm1_connection *connection,
                              bool closing);

#endif
