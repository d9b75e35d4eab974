/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Callbacks for a front end that displays packets. They come while each packet is fed, even if its events are
 * queued.
 */
#ifndef RDM1_TRANSPORT_OBSERVER_H
#define RDM1_TRANSPORT_OBSERVER_H

#include "core/event/event.h"
#include "core/net/packet.h"

enum rdm1_part {
    RDM1_PART_OF_RECORD,
    RDM1_PART_SKIPPED,  /* in no RDM1 frame that can be decoded */
    RDM1_PART_HELD,     /* held until the bytes before them arrive, or are known to be lost */
    RDM1_PART_REPEATED, /* a retransmission */
};

/* Any callback may be NULL. */
struct rdm1_observer {
    void *(*send)(void *context, const struct rdm1_event *event);
    /* Bytes of an RDM1 stream that are not a whole RDM1 frame by themselves. */
    void (*part)(void *context, enum rdm1_part part, const uint8_t *bytes, uint32_t size);
    void (*private_data)(void *context, const struct rdm1_private_data *data);
    /* `frame`, the current one or an earlier one, belongs to the connection, and `side` sent it. */
    void (*member)(void *context, struct rdm1_connection *connection, uint32_t frame, int side);
    /* `frame`, the current one or an earlier one, belongs to the exchange with this XID. */
    void (*serves)(void *context, uint32_t frame, uint32_t xid);
    /*
     * The current packet is a retransmission of frame `original`, which is 0 if the capture lacks the
     * original.
     */
    void (*resent)(void *context, uint32_t original);
    /* The capture lacks the PSN before that of the current packet. */
    void (*psn_gap)(void *context);
    /* The current packet shows its flow to be RDM1. Return false to leave the flow alone. */
    bool (*claim)(void *context, const struct rdm1_packet *packet);
    /* The current packet's flow is not yet recognised, so `member` may be called for the packet later. */
    void (*may_be_member)(void *context);
    void *context;
};

#endif
