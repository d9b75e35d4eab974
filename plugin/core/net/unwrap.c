/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unwrap.h"

#include "ib.h"
#include "ip.h"
#include "link.h"
#include "tunnel.h"

__attribute__((always_inline)) static inline enum rdm1_header_kind read_header(struct rdm1_headers *h,
                                                                               enum rdm1_header_kind kind)
{
    switch (kind) {
    case RDM1_NEXT_ETHERNET:
        return rdm1_read_ethernet(h);
    case RDM1_NEXT_TAG:
        return rdm1_read_vlan_tag(h);
    case RDM1_NEXT_LONG_TAG:
        return rdm1_read_ethertype(h, 8);
    case RDM1_NEXT_BACKBONE_TAG:
        return rdm1_read_ethertype(h, 18);
    case RDM1_NEXT_LLC:
        return rdm1_read_llc(h);
    case RDM1_NEXT_PPPOE:
        return rdm1_read_pppoe(h);
    case RDM1_NEXT_MPLS:
        return rdm1_read_mpls(h);
    case RDM1_NEXT_IP:
        return rdm1_read_ip(h);
    case RDM1_NEXT_IPV6_OPTIONS:
        return rdm1_read_extension(h, 8);
    case RDM1_NEXT_IPV6_FRAGMENT:
        return rdm1_read_ipv6_fragment(h);
    case RDM1_NEXT_AUTHENTICATION:
        return rdm1_read_extension(h, 4);
    case RDM1_NEXT_GRE:
        return rdm1_read_gre(h);
    case RDM1_NEXT_ERSPAN:
        return rdm1_read_erspan(h);
    case RDM1_NEXT_SPECTRUM: /* an NVIDIA Spectrum switch's mirror */
        return rdm1_take(h, 22) ? RDM1_NEXT_ETHERNET : RDM1_NEXT_NOTHING;
    case RDM1_NEXT_VXLAN:
        return rdm1_read_vxlan(h);
    case RDM1_NEXT_GENEVE:
        return rdm1_read_geneve(h);
    case RDM1_NEXT_TCP:
        return rdm1_read_tcp(h);
    case RDM1_NEXT_UDP:
        return rdm1_read_udp(h);
    case RDM1_NEXT_LRH:
        return rdm1_read_lrh(h);
    case RDM1_NEXT_GRH:
        return rdm1_read_grh(h);
    case RDM1_NEXT_BTH:
        return rdm1_read_bth(h);
    default:
        return kind;
    }
}

__attribute__((always_inline)) static inline enum rdm1_header_kind
read_and_note(struct rdm1_headers *h, enum rdm1_header_kind kind, struct rdm1_trail *trail)
{
    if (trail)
        trail->headers[trail->count++] = (struct rdm1_trail_entry){kind, h->rest};
    return read_header(h, kind);
}

/* Reads the headers from `next` on, of which `count` have come before. */
static enum rdm1_header_kind read_rest(struct rdm1_headers *h, enum rdm1_header_kind next, int count,
                                       struct rdm1_fragments *fragments, struct rdm1_trail *trail)
{
    for (; next >= RDM1_NEXT_FRAGMENT; count++) {
        if (count == RDM1_MAX_HEADERS)
            return RDM1_NEXT_NOTHING;
        if (next != RDM1_NEXT_FRAGMENT)
            next = read_and_note(h, next, trail);
        else if (fragments && rdm1_fragments_add(fragments, h))
            next = rdm1_after_ip_protocol(h->fragment.protocol);
        else
            break;
    }
    return next;
}

/* At most one of `fragments` and `trail` is given. */
__attribute__((always_inline)) static inline enum rdm1_header_kind
unwrap(struct rdm1_packet *packet, uint32_t link_type, struct rdm1_span bytes,
       struct rdm1_fragments *fragments, struct rdm1_trail *trail)
{
    static const enum rdm1_header_kind usual[] = {RDM1_NEXT_IP, RDM1_NEXT_TCP, RDM1_NEXT_UDP, RDM1_NEXT_BTH};
    struct rdm1_headers h = {.rest = {bytes.bytes, bytes.captured, MAX(bytes.captured, bytes.length)},
                             .packet = packet};
    int count = 0;

    packet->ip_id = 0;
    packet->marked = false;
    packet->marks = RDM1_NO_MARKS;

    /* The compiler unrolls this loop, and so reads nearly every packet without a jump table. */
    enum rdm1_header_kind next = rdm1_read_link(&h, link_type);
#pragma GCC unroll 4
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        if (next == usual[i]) {
            next = read_and_note(&h, usual[i], trail);
            count++;
        }
    }
    if (next >= RDM1_NEXT_FRAGMENT) {
        struct rdm1_headers other = h; /* so that `h` can stay in registers */

        next = read_rest(&other, next, count, fragments, trail);
        h = other;
    }
    if (trail) {
        trail->headers[trail->count] = (struct rdm1_trail_entry){next, h.rest};
        trail->fragment = h.fragment;
    }
    packet->payload = h.rest;
    return next;
}

enum rdm1_header_kind rdm1_unwrap(struct rdm1_packet *packet, uint32_t link_type, struct rdm1_span bytes,
                                  struct rdm1_fragments *fragments)
{
    return unwrap(packet, link_type, bytes, fragments, NULL);
}

enum rdm1_header_kind rdm1_unwrap_with_trail(struct rdm1_packet *packet, uint32_t link_type,
                                             struct rdm1_span bytes, struct rdm1_trail *trail)
{
    trail->count = 0;
    return unwrap(packet, link_type, bytes, NULL, trail);
}

bool rdm1_unwrap_roce(struct rdm1_packet *packet)
{
    struct rdm1_headers h = {.rest = packet->payload, .packet = packet};

    if (rdm1_read_bth(&h) != RDM1_NEXT_PAYLOAD)
        return false;
    packet->payload = h.rest;
    return true;
}
