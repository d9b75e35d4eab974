/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Detects a capture that merges the recordings of two taps whose clocks differ by more than RDM1_COPY_WINDOW.
 * Every packet then appears again after a lag. That is assumed only once a packet appears again that no
 * sender would retransmit; from then on, the later recording's packets are ignored.
 */
#ifndef RDM1_TRANSPORT_MERGED_H
#define RDM1_TRANSPORT_MERGED_H

#include "context.h"

/* The signs of merged recordings in one direction of a connection. */
struct rdm1_merged_signs {
    /* The age of the latest packet that appeared again, in the cases that need both directions to agree. */
    int64_t repeat_age_ns;
    /* The ACKed position at the last two checkpoints, which are one order window apart. */
    int64_t acked[2], checkpoint_ns;
    uint32_t stale_acks;
};

#define RDM1_NO_MERGED_SIGNS ((struct rdm1_merged_signs){.acked = {RDM1_NO_POSITION, RDM1_NO_POSITION}})

/* Takes the age of a copy for the lag of a second tap. */
void rdm1_merged_note_lag(struct rdm1_context *context, const struct rdm1_packet *copy);
/* Looks for the packet's original. Returns whether the packet is from the later recording. */
bool rdm1_merged_check(struct rdm1_context *context, struct rdm1_packet *packet);

/* Each of the next four examines a packet of `connection`, and returns whether to ignore it. */

/* For a REQ or SYN on a connection that was set up long ago, or has ended. */
bool rdm1_merged_request(struct rdm1_context *context, struct rdm1_connection *connection,
                         const struct rdm1_packet *packet);
/* For a packet that has already been ACKed. */
bool rdm1_merged_repeat(struct rdm1_context *context, struct rdm1_connection *connection,
                        struct rdm1_merged_signs *own, const struct rdm1_merged_signs *other,
                        const struct rdm1_packet *packet);
/*
 * For a packet that has appeared before. This counts only once a packet in the other direction has appeared
 * again after the same lag.
 */
bool rdm1_merged_in_both_directions(struct rdm1_context *context, struct rdm1_connection *connection,
                                    struct rdm1_merged_signs *own, const struct rdm1_merged_signs *other,
                                    const struct rdm1_packet *packet);
/* For an ACK of `position` in the direction `own`, which was already ACKed up to `acked`. */
bool rdm1_merged_ack(struct rdm1_context *context, struct rdm1_connection *connection,
                     struct rdm1_merged_signs *own, const struct rdm1_merged_signs *other, int64_t position,
                     int64_t acked);

#endif
