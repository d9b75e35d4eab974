/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "headers.h"

#include "core/codec/xdr.h"
#include "file/erf.h"

enum {
    MAC_SIZE = 6,
    GID_SIZE = 16,
    ERF_EXTENSION_SIZE = 8,
    /* The lowest MPLS label that has no special meaning. */
    ORDINARY_LABEL = 16,
    RETH_SIZE = 16,
    GRE_SEQUENCE = 0x10,
};

enum tcp_option {
    TCP_END,
    TCP_NOTHING,
    TCP_MSS,
    TCP_WINDOW_SCALE,
    TCP_SACK_PERMITTED,
    TCP_SACK,
    TCP_TIMESTAMPS = 8,
};

void header_keep(const struct header_copy *h, uint32_t at, uint32_t end)
{
    if (at < MIN(end, h->size))
        memcpy(h->out + at, h->in + at, MIN(end, h->size) - at);
}

static void keep_bits(const struct header_copy *h, uint32_t at, uint8_t mask)
{
    if (at < h->size)
        h->out[at] = h->in[at] & mask;
}

void header_replace_address(const struct header_copy *h, uint32_t at, uint32_t size)
{
    if (at + size > h->size)
        return;
    header_keep(h, at, at + size);
    (size == 4          ? addresses_replace_ipv4
     : size == MAC_SIZE ? addresses_replace_mac
     : size == 8        ? addresses_replace_guid
                        : addresses_replace_ipv6)(h->addresses, h->out + at);
}

struct header_copy header_after(const struct header_copy *h, uint32_t at)
{
    at = MIN(at, h->size);
    return (struct header_copy){h->in + at, h->out + at, h->size - at, h->addresses, h->pseudonyms};
}

static void copy_ethernet(const struct header_copy *h, uint32_t at)
{
    header_replace_address(h, at, MAC_SIZE);
    header_replace_address(h, at + MAC_SIZE, MAC_SIZE);
    header_keep(h, at + 2 * MAC_SIZE, at + ETHERNET_HEADER_SIZE);
}

/* Copies an IPv6 header or a GRH. The flow label is removed, because it is a hash of the addresses. */
static void copy_ipv6(const struct header_copy *h)
{
    header_keep(h, 0, 8);
    keep_bits(h, 1, 0xf0);
    keep_bits(h, 2, 0);
    keep_bits(h, 3, 0);
    header_replace_address(h, 8, GID_SIZE);
    header_replace_address(h, 24, GID_SIZE);
}

static void copy_ip(const struct header_copy *h)
{
    if (h->in[0] >> 4 == 6) {
        copy_ipv6(h);
        return;
    }
    header_keep(h, 0, 10);
    header_replace_address(h, 12, 4);
    header_replace_address(h, 16, 4);
}

/*
 * TCP timestamps reveal a host's uptime, and other options may hold addresses or keyed digests, so remove
 * them.
 */
static void copy_tcp(const struct header_copy *h)
{
    header_keep(h, 0, 16);
    for (uint32_t at = TCP_HEADER_SIZE, size; at < h->size && h->in[at] != TCP_END; at += size) {
        const uint8_t kind = h->in[at];

        size = kind == TCP_NOTHING || at + 1 == h->size ? 1 : MAX(h->in[at + 1], 2);
        if (kind <= TCP_SACK && size <= (kind == TCP_SACK ? h->size - at : XDR_WORD))
            header_keep(h, at, at + size);
        else if (kind == TCP_TIMESTAMPS)
            header_keep(h, at, at + 2);
        else
            memset(h->out + at, TCP_NOTHING, MIN(size, h->size - at));
    }
}

/* Copies the BTH and its extended transport headers, except the partition key and immediate data. */
static void copy_bth(const struct header_copy *h, const struct rdm1_ib *ib)
{
    const struct header_copy next = header_after(h, BTH_SIZE);

    header_keep(h, 0, 2);
    header_keep(h, 4, BTH_SIZE);
    if (ib->cut)
        return;
    if (ib->kind >= RDM1_IB_READ_RESPONSE) {
        header_keep(&next, 0, next.size); /* an AETH, or the DETH of QP 1 */
    } else if (next.size >= RETH_SIZE) {
        header_keep(&next, 0, RETH_SIZE);
        pseudonym_of_memory(h->pseudonyms, next.out + 8, next.out);
    } else if (ib->invalidates && next.size >= XDR_WORD) {
        header_keep(&next, 0, XDR_WORD);
        pseudonym_of_memory(h->pseudonyms, next.out, NULL);
    }
}

/*
 * VLAN ids, labels, keys, network identifiers and session numbers identify parts of the user's network, so
 * remove them.
 */
static void copy_tag_or_tunnel(const struct header_copy *h, enum rdm1_header_kind kind)
{
    switch (kind) {
    case RDM1_NEXT_BACKBONE_TAG:
        keep_bits(h, 0, 0xf0);
        copy_ethernet(h, 4);
        break;
    case RDM1_NEXT_TAG:
    case RDM1_NEXT_LONG_TAG:
        keep_bits(h, 0, 0xf0); /* the priority, and drop eligibility */
        header_keep(h, h->size - 2, h->size);
        break;
    case RDM1_NEXT_PPPOE:
        header_keep(h, 0, 2);
        header_keep(h, 4, 8);
        break;
    case RDM1_NEXT_MPLS:
        h->out[1] = ORDINARY_LABEL >> 4;
        keep_bits(h, 2, 0x0f);
        header_keep(h, 3, 4);
        break;
    case RDM1_NEXT_GRE:
        header_keep(h, 0, 4);
        if (h->in[0] & GRE_SEQUENCE)
            header_keep(h, h->size - 4, h->size);
        break;
    case RDM1_NEXT_ERSPAN:
        keep_bits(h, 0, 0xf0);  /* the version */
        keep_bits(h, 2, 0xfc);  /* the class of service, and the truncation flag */
        keep_bits(h, 10, 0xfc); /* in type III, the frame type */
        keep_bits(h, 11, 0x0f); /* in type III, the flags */
        break;
    case RDM1_NEXT_VXLAN:
        keep_bits(h, 0, 0x0c);
        keep_bits(h, 3, h->in[0] & 0x04 ? 0xff : 0);
        break;
    case RDM1_NEXT_GENEVE:
        header_keep(h, 0, 4);
        break;
    default:
        break;
    }
}

static void copy_header(const struct header_copy *h, enum rdm1_header_kind kind,
                        const struct rdm1_packet *packet)
{
    switch (kind) {
    case RDM1_NEXT_ETHERNET:
        copy_ethernet(h, 0);
        break;
    case RDM1_NEXT_IP:
        copy_ip(h);
        break;
    case RDM1_NEXT_GRH:
        copy_ipv6(h);
        break;
    case RDM1_NEXT_IPV6_OPTIONS:
    case RDM1_NEXT_AUTHENTICATION:
        header_keep(h, 0, 2);
        break;
    case RDM1_NEXT_LLC:
    case RDM1_NEXT_IPV6_FRAGMENT:
        header_keep(h, 0, 8);
        break;
    case RDM1_NEXT_TCP:
        copy_tcp(h);
        break;
    case RDM1_NEXT_UDP:
        header_keep(h, 0, 6);
        break;
    case RDM1_NEXT_LRH: {
        const struct header_copy grh = header_after(h, LRH_SIZE);

        header_keep(h, 0, LRH_SIZE);
        copy_ipv6(&grh);
        break;
    }
    case RDM1_NEXT_BTH:
        copy_bth(h, &packet->ib);
        break;
    default:
        copy_tag_or_tunnel(h, kind);
        break;
    }
}

/* Linux's cooked headers hold one address, whose size is in the byte at `size_at`. */
static void copy_cooked(const struct header_copy *h, uint32_t size_at)
{
    header_keep(h, 0, size_at + 1);
    if (h->in[size_at] == MAC_SIZE)
        header_replace_address(h, size_at + 1, MAC_SIZE);
}

static void copy_link(const struct header_copy *h, const struct parsed *p)
{
    /*
     * An ERF extension header may identify the host. Keep only its first byte, which says whether another
     * follows.
     */
    if (p->link_type == RDM1_LINK_ERF) {
        header_keep(h, 0, ERF_HEADER_SIZE);
        for (uint32_t at = ERF_HEADER_SIZE; h->in[at - ERF_EXTENSION_SIZE] & 0x80; at += ERF_EXTENSION_SIZE)
            header_keep(h, at, at + 1);
    }
    switch (parsed_link(p)) {
    case RDM1_LINK_ETHERNET:
        copy_ethernet(h, h->size - ETHERNET_HEADER_SIZE);
        break;
    case RDM1_LINK_SLL:
        copy_cooked(h, 5);
        header_keep(h, 14, 16);
        break;
    case RDM1_LINK_SLL2:
        copy_cooked(h, 11);
        break;
    case RDM1_LINK_IPOIB:
        if (h->in[0] >> 4 == 6)
            copy_ipv6(h);
        header_keep(h, IPV6_HEADER_SIZE, IPV6_HEADER_SIZE + 2);
        break;
    case RDM1_LINK_NULL:
    case RDM1_LINK_LOOP:
        header_keep(h, 0, h->size);
        break;
    default:
        break;
    }
}

void scrub_headers(const struct parsed *p, const struct header_copy *whole)
{
    struct header_copy header = *whole;

    header.size = parsed_at(p, 0);
    copy_link(&header, p);
    for (uint32_t i = 0; i < p->trail.count; i++) {
        header = header_after(whole, parsed_at(p, i));
        header.size = parsed_at(p, i + 1) - parsed_at(p, i);
        copy_header(&header, p->trail.headers[i].kind, &p->packet);
    }
}
