/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The headers between a link layer and a transport. Each reader removes one header from the front of `rest`
 * and returns the kind of the next, so that nothing is searched for or guessed.
 */
#ifndef RDM1_NET_HEADER_H
#define RDM1_NET_HEADER_H

#include "packet.h"

enum rdm1_header_kind {
    RDM1_NEXT_NOTHING, /* ARP, ICMP, or a header that is cut or damaged */
    RDM1_NEXT_UNKNOWN, /* an unknown protocol, which could be a tunnel */
    RDM1_NEXT_PAYLOAD, /* the transport's payload; the packet is filled in */
    RDM1_NEXT_PAUSE,   /* a MAC control frame; only the packet's payload and marks are filled in */
    RDM1_NEXT_FRAGMENT,
    RDM1_NEXT_ETHERNET,
    RDM1_NEXT_TAG,
    RDM1_NEXT_LONG_TAG,
    RDM1_NEXT_BACKBONE_TAG,
    RDM1_NEXT_LLC,
    RDM1_NEXT_PPPOE,
    RDM1_NEXT_MPLS,
    RDM1_NEXT_IP,
    RDM1_NEXT_IPV6_OPTIONS,
    RDM1_NEXT_IPV6_FRAGMENT,
    RDM1_NEXT_AUTHENTICATION,
    RDM1_NEXT_GRE,
    RDM1_NEXT_ERSPAN,
    RDM1_NEXT_SPECTRUM,
    RDM1_NEXT_VXLAN,
    RDM1_NEXT_GENEVE,
    RDM1_NEXT_TCP,
    RDM1_NEXT_UDP,
    RDM1_NEXT_LRH,
    RDM1_NEXT_GRH,
    RDM1_NEXT_BTH,
};

struct rdm1_fragment {
    uint32_t offset;
    uint8_t protocol;
    bool more;
};

struct rdm1_headers {
    struct rdm1_span rest;
    struct rdm1_packet *packet;
    struct rdm1_fragment fragment; /* valid with RDM1_NEXT_FRAGMENT */
};

/* Consumes and returns the next `size` bytes. Returns NULL if they were not all captured. */
static inline const uint8_t *rdm1_take(struct rdm1_headers *h, uint32_t size)
{
    const uint8_t *bytes = h->rest.bytes;

    if (h->rest.captured < size)
        return NULL;
    h->rest = (struct rdm1_span){bytes + size, h->rest.captured - size, h->rest.length - size};
    return bytes;
}

/*
 * Applies a header's length field to the rest. That overrides the capture's length, because a trailer may
 * follow, and because a mirror port that cuts a packet gives the cut length as the wire length.
 */
static inline void rdm1_declare_length(struct rdm1_headers *h, uint32_t length)
{
    h->rest.length = length;
    h->rest.captured = MIN(h->rest.captured, length);
}

#endif
