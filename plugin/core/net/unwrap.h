/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Unwraps a captured packet down to its innermost TCP segment, UDP datagram or InfiniBand packet. */
#ifndef RDM1_NET_UNWRAP_H
#define RDM1_NET_UNWRAP_H

#include "fragments.h"

enum {
    /* The most headers in one packet. Three nested tunnels take fifteen. */
    RDM1_MAX_HEADERS = 48
};

/*
 * Returns RDM1_NEXT_PAYLOAD if it has filled in the packet, whose frame and time the caller sets. Otherwise
 * returns RDM1_NEXT_NOTHING, RDM1_NEXT_UNKNOWN, RDM1_NEXT_PAUSE or RDM1_NEXT_FRAGMENT. With `fragments` it
 * reassembles IP datagrams, and such a payload is valid until the next call.
 */
enum rdm1_header_kind rdm1_unwrap(struct rdm1_packet *packet, uint32_t link_type, struct rdm1_span bytes,
                                  struct rdm1_fragments *fragments);

/* The positions of a packet's headers. Everything before the first entry is the link header. */
struct rdm1_trail {
    uint32_t count;
    /*
     * Each header, with the bytes from its start on. The entry at `count` has the result, and the bytes that
     * were left.
     */
    struct rdm1_trail_entry {
        enum rdm1_header_kind kind;
        struct rdm1_span rest;
    } headers[RDM1_MAX_HEADERS + 1];
    struct rdm1_fragment fragment; /* valid with RDM1_NEXT_FRAGMENT */
};

/* As rdm1_unwrap without `fragments`, for a caller that rewrites headers. */
enum rdm1_header_kind rdm1_unwrap_with_trail(struct rdm1_packet *packet, uint32_t link_type,
                                             struct rdm1_span bytes, struct rdm1_trail *trail);

/* Reads a UDP datagram as RoCE, whatever its port. */
bool rdm1_unwrap_roce(struct rdm1_packet *packet);

#endif
