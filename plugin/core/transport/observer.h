/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a front end that shows packets is told of each one at once, however long its events are held. */
#ifndef RDM1_TRANSPORT_OBSERVER_H
#define RDM1_TRANSPORT_OBSERVER_H

#include "core/event/event.h"
#include "core/net/packet.h"

enum rdm1_part {
    RDM1_PART_OF_FRAME,
    RDM1_PART_SKIPPED,  /* in no frame that can be decoded */
    RDM1_PART_HELD,     /* until the bytes before it arrive, or are known to be lost */
    RDM1_PART_REPEATED, /* a retransmission */
};

/* Any function may be NULL. */
struct rdm1_observer {
    void *(*send)(void *context, const struct rdm1_event *event);
    /* Bytes of an RDM1 stream that are no whole frame by themselves. */
    void (*part)(void *context, enum rdm1_part part, const uint8_t *bytes, uint32_t size);
    void (*private_data)(void *context, const struct rdm1_private_data *data);
    /* This packet, or an earlier one, belongs to the connection, and `side` sent it. */
    void (*member)(void *context, struct rdm1_connection *connection, uint32_t frame, int side);
    /* This packet, or an earlier one, belongs to the exchange with this XID. */
    void (*serves)(void *context, uint32_t frame, uint32_t xid);
    /* The current packet was sent before, in frame `original`; 0 when the capture does not show where. */
    void (*resent)(void *context, uint32_t original);
    /* The capture has not shown the PSN before that of the current packet. */
    void (*psn_gap)(void *context);
    /* The current packet shows its flow to be RDM1; false leaves the flow alone. */
    bool (*claim)(void *context, const struct rdm1_packet *packet);
    void *context;
};

#endif
