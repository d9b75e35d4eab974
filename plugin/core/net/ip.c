/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ip.h"

#include "core/codec/frame.h"
#include "core/codec/xdr.h"
#include "tunnel.h"

enum {
    IPV4_SIZE = 20,
    IPV4_MORE_FRAGMENTS = 0x2000,
    IPV4_OFFSET = 0x1fff,
    IPV6_SIZE = 40,
    EXTENSION_SIZE = 8,
    CONGESTION_EXPERIENCED = 3,
    TCP_SIZE = 20,
    /* The TCP header is needed up to the window field. A snap length may cut the rest. */
    TCP_NEEDED = 16,
    UDP_SIZE = 8,
};

enum rdm1_header_kind rdm1_after_ip_protocol(uint8_t protocol)
{
    switch (protocol) {
    case 6:
        return RDM1_NEXT_TCP;
    case 17:
        return RDM1_NEXT_UDP;
    case 4:
    case 41:
        return RDM1_NEXT_IP;
    case 47:
        return RDM1_NEXT_GRE;
    case 137:
        return RDM1_NEXT_MPLS;
    case 143:
        return RDM1_NEXT_ETHERNET;
    case 0:  /* hop by hop */
    case 43: /* routing */
    case 60: /* destination */
        return RDM1_NEXT_IPV6_OPTIONS;
    case 44:
        return RDM1_NEXT_IPV6_FRAGMENT;
    case 51:
        return RDM1_NEXT_AUTHENTICATION;
    case 1: /* ICMP only quotes a packet that has been seen already */
    case 2:
    case 58:
        return RDM1_NEXT_NOTHING;
    default:
        return RDM1_NEXT_UNKNOWN;
    }
}

static enum rdm1_header_kind after_fragment(struct rdm1_headers *h, struct rdm1_fragment fragment)
{
    h->fragment = fragment;
    return fragment.more || fragment.offset > 0 ? RDM1_NEXT_FRAGMENT
                                                : rdm1_after_ip_protocol(fragment.protocol);
}

/* In both IPv4 and IPv6, segmentation offload leaves a length of 0, which is ignored. */
static enum rdm1_header_kind read_ipv4(struct rdm1_headers *h)
{
    uint32_t size = (h->rest.bytes[0] & 0xfU) * 4;
    const uint8_t *p = size >= IPV4_SIZE ? rdm1_take(h, size) : NULL;
    struct rdm1_packet *packet = h->packet;

    if (!p)
        return RDM1_NEXT_NOTHING;

    uint32_t length = xdr_load16(p + 2), fragment = xdr_load16(p + 6);
    if (length != 0)
        rdm1_declare_length(h, length - MIN(length, size));
    rdm1_endpoint_set(&packet->ends.end[0], RDM1_IPV4, p + 12);
    rdm1_endpoint_set(&packet->ends.end[1], RDM1_IPV4, p + 16);
    packet->ip_id = xdr_load16(p + 4);
    packet->marks.dscp = p[1] >> 2;
    packet->marked = (p[1] & 3) == CONGESTION_EXPERIENCED;
    return after_fragment(
        h, (struct rdm1_fragment){(fragment & IPV4_OFFSET) * 8, p[9], fragment & IPV4_MORE_FRAGMENTS});
}

static enum rdm1_header_kind read_ipv6(struct rdm1_headers *h)
{
    const uint8_t *p = rdm1_take(h, IPV6_SIZE);
    struct rdm1_packet *packet = h->packet;

    if (!p)
        return RDM1_NEXT_NOTHING;
    if (xdr_load16(p + 4) != 0)
        rdm1_declare_length(h, xdr_load16(p + 4));
    rdm1_endpoint_set(&packet->ends.end[0], RDM1_IPV6, p + 8);
    rdm1_endpoint_set(&packet->ends.end[1], RDM1_IPV6, p + 24);
    packet->ip_id = 0;
    packet->marks.dscp = (uint8_t)(xdr_load16(p) >> 6 & 0x3f);
    packet->marked = (p[1] >> 4 & 3) == CONGESTION_EXPERIENCED;
    return rdm1_after_ip_protocol(p[6]);
}

enum rdm1_header_kind rdm1_read_ip(struct rdm1_headers *h)
{
    unsigned version = h->rest.captured > 0 ? h->rest.bytes[0] >> 4 : 0;

    return version == 4 ? read_ipv4(h) : version == 6 ? read_ipv6(h) : RDM1_NEXT_NOTHING;
}

enum rdm1_header_kind rdm1_read_extension(struct rdm1_headers *h, uint32_t unit)
{
    const uint8_t *p = rdm1_take(h, EXTENSION_SIZE);

    return p && rdm1_take(h, p[1] * unit) ? rdm1_after_ip_protocol(p[0]) : RDM1_NEXT_NOTHING;
}

enum rdm1_header_kind rdm1_read_ipv6_fragment(struct rdm1_headers *h)
{
    const uint8_t *p = rdm1_take(h, EXTENSION_SIZE);

    if (!p)
        return RDM1_NEXT_NOTHING;
    h->packet->ip_id = xdr_load32(p + 4);
    return after_fragment(h, (struct rdm1_fragment){xdr_load16(p + 2) & ~7U, p[0], p[3] & 1});
}

static void read_ports(struct rdm1_packet *packet, const uint8_t *p, enum rdm1_transport transport)
{
    packet->transport = transport;
    packet->ends.end[0].port = xdr_load16(p);
    packet->ends.end[1].port = xdr_load16(p + 2);
}

enum rdm1_header_kind rdm1_read_tcp(struct rdm1_headers *h)
{
    const uint8_t *p = h->rest.bytes;
    uint32_t size = h->rest.captured >= TCP_NEEDED ? (uint32_t)(p[12] >> 4) * 4 : 0;

    if (size < TCP_SIZE || size > h->rest.length)
        return RDM1_NEXT_NOTHING;
    read_ports(h->packet, p, RDM1_TCP);
    h->packet->tcp = (struct rdm1_tcp){xdr_load32(p + 4), xdr_load32(p + 8), p[13], xdr_load16(p + 14) == 0};
    h->rest = rdm1_span_after(h->rest, size);
    return RDM1_NEXT_PAYLOAD;
}

enum rdm1_header_kind rdm1_read_udp(struct rdm1_headers *h)
{
    const uint8_t *p = rdm1_take(h, UDP_SIZE);

    if (!p)
        return RDM1_NEXT_NOTHING;
    read_ports(h->packet, p, RDM1_UDP);
    if (xdr_load16(p + 4) >= UDP_SIZE)
        rdm1_declare_length(h, xdr_load16(p + 4) - (uint32_t)UDP_SIZE);
    /* RDM1 has no port of its own, so it may be using a tunnel's port. */
    if (h->rest.captured >= XDR_WORD && xdr_load32(h->rest.bytes) == RDM1_MAGIC)
        return RDM1_NEXT_PAYLOAD;
    return rdm1_after_udp_port(h->packet->ends.end[1].port);
}
