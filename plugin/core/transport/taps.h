/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Allows for a connection that several taps have recorded, with clocks that differ by less than the order
 * window. If each direction has its own tap, an ACK may be captured before its packet. If a direction has
 * two, a packet that the earlier tap lacks is captured after packets that followed it.
 */
#ifndef RDM1_TRANSPORT_TAPS_H
#define RDM1_TRANSPORT_TAPS_H

#include "order.h"

struct rdm1_taps {
    struct rdm1_tapped_side {
        /* A request of this side, whose ACK will show how far the peer's tap has caught up. */
        struct rdm1_witness {
            int64_t end;    /* RDM1_NO_POSITION if there is none */
            int64_t acked;  /* the peer's position that the request ACKs */
            int64_t ack_ns; /* when the request's own ACK was captured, or RDM1_NEVER */
        } witness;
        /* How far this side was ACKed at the last two checkpoints, which are the later tap's lag apart. */
        int64_t acked[2], checkpoint_ns;
        bool has_lagging_copy;
    } sides[2];
    int64_t given_up_ns; /* when a request last came that the capture had been taken to lack */
};

void rdm1_taps_init(struct rdm1_taps *taps);

/* Whether the capture has shown a sign of several taps. Until then, only a repeated request is of
 * interest. */
static inline bool rdm1_taps_differ(const struct rdm1_order *order)
{
    return order->skewed || order->context->copy_age_ns > 0;
}

/* Call this before `side`'s sequencer gets the request. It may lower the request's `acked`. */
void rdm1_taps_request(struct rdm1_taps *taps, struct rdm1_order *order, int side, struct rdm1_run *run);
/* Call this before the peer's sequencer gets an ACK from `side`. `sequencer` is that of `side`. */
void rdm1_taps_ack(struct rdm1_taps *taps, struct rdm1_order *order, int side,
                   struct rdm1_sequencer *sequencer, int64_t position);

#endif
