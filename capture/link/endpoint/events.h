/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Turns an endpoint's messages into the events that the transport layer would produce from a capture, and
 * passes them to the analysis. Each function does nothing unless it is called between events_begin and
 * events_end.
 */
#ifndef RDM1_LINK_ENDPOINT_EVENTS_H
#define RDM1_LINK_ENDPOINT_EVENTS_H

#include "core/event/event.h"

/* The two sides of the connection, as numbered in the events. */
enum endpoint_side {
    ENDPOINT_LOCAL,
    ENDPOINT_PEER
};

struct endpoint_events {
    struct rdm1_event_sink sink;
    struct rdm1_connection *connection; /* NULL while no sink observes the endpoint */
    int64_t positions[2];               /* how many messages each side has sent */
    /*
     * The frame number of the latest packet, counted over all the endpoint's connections. If `recorded` is
     * set, the recording advances it, so that a finding's frame number matches the file. Otherwise each event
     * counts as one packet.
     */
    uint32_t frame;
    bool recorded;
};

/* Takes over the reference to `connection`. */
void events_begin(struct endpoint_events *events, const struct rdm1_event_sink *sink,
                  struct rdm1_connection *connection);
/*
 * `encoding` is the connection's encoding. `later_messages` counts the messages that followed this one in the
 * same write.
 */
void events_message(struct endpoint_events *events, enum endpoint_side side, const struct rdm1_send *send,
                    enum rdm1_encoding encoding, uint32_t later_messages);
/* Signals that the peer has sent bytes that are not an RDM1 frame. */
void events_junk(struct endpoint_events *events, const struct rdm1_junk *junk);
void events_peer_closed(struct endpoint_events *events, const struct rdm1_close *close);
void events_end(struct endpoint_events *events);

#endif
