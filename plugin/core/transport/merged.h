/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Recordings of two vantage points that were merged, by clocks that differ by more than the window for
 * copies. Every packet then comes again after a lag. That is taken to be so only once a packet has come again
 * that no sender would repeat; from then on, the later recording's packets are passed over.
 */
#ifndef RDM1_TRANSPORT_MERGED_H
#define RDM1_TRANSPORT_MERGED_H

#include "context.h"

/* What one direction of a connection has shown of that. */
struct rdm1_merged_signs {
    int64_t repeat_age_ns; /* of its latest packet without an IP id that came again after its ACK */
    /* How far it had been acknowledged at the last two checkpoints, which lie a window apart. */
    int64_t acked[2], checkpoint_ns;
    uint32_t stale_acks;
};

#define RDM1_NO_MERGED_SIGNS ((struct rdm1_merged_signs){.acked = {RDM1_NO_POSITION, RDM1_NO_POSITION}})

/* Sets the packet's `copy`. Returns whether it is the later recording's. */
bool rdm1_merged_check(struct rdm1_context *context, struct rdm1_packet *packet);

/* Each of the next four is for a packet of `connection`, and returns whether to pass over it. */

/* A REQ or a SYN, of a connection that has long been set up or has ended. */
bool rdm1_merged_request(struct rdm1_context *context, struct rdm1_connection *connection,
                         const struct rdm1_packet *packet);
/* A packet that has been acknowledged already. */
bool rdm1_merged_repeat(struct rdm1_context *context, struct rdm1_connection *connection,
                        struct rdm1_merged_signs *own, const struct rdm1_merged_signs *other,
                        const struct rdm1_packet *packet);
/* A packet that has come before. It counts once one of the other direction has come again after the same
 * time. */
bool rdm1_merged_in_both_directions(struct rdm1_context *context, struct rdm1_connection *connection,
                                    struct rdm1_merged_signs *own, const struct rdm1_merged_signs *other,
                                    const struct rdm1_packet *packet);
/* It acknowledges up to `position` of the direction `own`, which has been acknowledged up to `acked`. */
bool rdm1_merged_ack(struct rdm1_context *context, struct rdm1_connection *connection,
                     struct rdm1_merged_signs *own, const struct rdm1_merged_signs *other, int64_t position,
                     int64_t acked);

#endif
