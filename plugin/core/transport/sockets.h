/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the connection of a TCP segment or UDP datagram, and detects a new connection on the same ports. */
#ifndef RDM1_TRANSPORT_SOCKETS_H
#define RDM1_TRANSPORT_SOCKETS_H

#include "context.h"

enum {
    /*
     * The most TCP flows that are tracked while not recognised as RDM1 or iWARP. Forgetting one loses only
     * its handshake.
     */
    RDM1_MAX_OTHER_SOCKETS = 16384,
};

struct rdm1_sockets *rdm1_sockets_new(struct rdm1_context *context);
/* Every flow must have been freed first. */
void rdm1_sockets_free(struct rdm1_sockets *sockets);
/* Ends the connection attempts. Call it at the end of the capture, before the flows end. */
void rdm1_sockets_finish(struct rdm1_sockets *sockets);

/* Handles a packet. With `forced`, the user has said that it is RDM1. Returns whether its flow is RDM1. */
bool rdm1_sockets_packet(struct rdm1_sockets *sockets, struct rdm1_packet *packet, bool forced);
/*
 * Call this when an omission follows the current packet. If the packet is part of a TCP handshake, its
 * connection is opened as RDM1: an excerpt has no unrelated traffic, and always keeps the MPA exchange that
 * opens iWARP.
 */
void rdm1_sockets_open_latest(struct rdm1_sockets *sockets);

#endif
