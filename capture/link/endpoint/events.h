/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Gives the engine what an endpoint sends and receives, as the events that a transport would make of a
 * capture. Each function does nothing unless it is called between events_begin and events_end.
 */
#ifndef RDM1_LINK_ENDPOINT_EVENTS_H
#define RDM1_LINK_ENDPOINT_EVENTS_H

#include "core/event/event.h"

/* The sides of the events' connection. */
enum endpoint_side {
    ENDPOINT_LOCAL,
    ENDPOINT_PEER
};

struct endpoint_events {
    struct rdm1_event_sink sink;
    struct rdm1_connection *connection; /* NULL while no sink observes the endpoint */
    int64_t positions[2];               /* how many messages each side has sent */
    /*
     * The latest packet's number, counted over all the endpoint's connections. While `recorded`, the
     * recording counts the packets, so that a finding's number is the one in the file. Otherwise each event
     * is one packet.
     */
    uint32_t frame;
    bool recorded;
};

/* Takes over the reference to `connection`. */
void events_begin(struct endpoint_events *events, const struct rdm1_event_sink *sink,
                  struct rdm1_connection *connection);
/* `encoding` is the connection's. `later_messages` followed this one in the same write. */
void events_message(struct endpoint_events *events, enum endpoint_side side, const struct rdm1_send *send,
                    enum rdm1_encoding encoding, uint32_t later_messages);
/* The peer has sent bytes that are not an RDM1 frame. */
void events_junk(struct endpoint_events *events, const struct rdm1_junk *junk);
void events_peer_closed(struct endpoint_events *events, const struct rdm1_close *close);
void events_end(struct endpoint_events *events);

#endif
