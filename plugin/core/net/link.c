/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "link.h"

#include "core/codec/xdr.h"

enum {
    ERF_SIZE = 16,
    ERF_EXTENSION_SIZE = 8,
    ERF_MORE = 0x80,
    ERF_ETHERNET_PAD = 2,
    MAX_ETHERNET_LENGTH = 1500,
};

/*
 * The link types: each header's size, and either the offset of its EtherType or the kind of header that
 * follows.
 */
static const struct link {
    uint16_t type;
    uint8_t size;
    int8_t ethertype_at;
    uint8_t next;
    uint8_t source_at; /* the offset of the sender's MAC address, or 0 */
} links[] = {
    {RDM1_LINK_ETHERNET, 14, .ethertype_at = 12, .source_at = 6},
    {RDM1_LINK_SLL, 16, .ethertype_at = 14, .source_at = 6},
    {RDM1_LINK_SLL2, 20, .ethertype_at = 0, .source_at = 12},
    {RDM1_LINK_IPOIB, 44, .ethertype_at = 40},
    {RDM1_LINK_RAW, 0, -1, .next = RDM1_NEXT_IP},
    {RDM1_LINK_IPV4, 0, -1, .next = RDM1_NEXT_IP},
    {RDM1_LINK_IPV6, 0, -1, .next = RDM1_NEXT_IP},
    {RDM1_LINK_NULL, 4, -1, .next = RDM1_NEXT_IP},
    {RDM1_LINK_LOOP, 4, -1, .next = RDM1_NEXT_IP},
    {RDM1_LINK_INFINIBAND, 0, -1, .next = RDM1_NEXT_LRH},
};

static const struct link *link_of(uint32_t link_type)
{
    for (const struct link *link = links; link < links + G_N_ELEMENTS(links); link++)
        if (link->type == link_type)
            return link;
    return NULL;
}

bool rdm1_link_type_known(uint32_t link_type)
{
    return link_type == RDM1_LINK_ERF || link_of(link_type);
}

enum rdm1_link_type rdm1_erf_link_type(uint8_t type)
{
    switch (type & ~ERF_MORE) {
    case 2:  /* Ethernet */
    case 11: /* and its three coloured forms */
    case 16:
    case 20:
        return RDM1_LINK_ETHERNET;
    case 21:
        return RDM1_LINK_INFINIBAND;
    case 22:
    case 23:
        return RDM1_LINK_RAW;
    default:
        return RDM1_LINK_UNKNOWN;
    }
}

uint32_t rdm1_erf_loss(uint8_t type, uint16_t counter)
{
    /* The coloured Ethernet types use the loss counter's field for the colour. */
    return (type & ~ERF_MORE) == 2 || ((type & ~ERF_MORE) >= 21 && (type & ~ERF_MORE) <= 23) ? counter : 0;
}

uint32_t rdm1_link_loss(uint32_t link_type, struct rdm1_span bytes)
{
    return link_type == RDM1_LINK_ERF && bytes.captured >= ERF_SIZE
               ? rdm1_erf_loss(bytes.bytes[8], xdr_load16(bytes.bytes + 12))
               : 0;
}

static enum rdm1_link_type read_erf(struct rdm1_headers *h)
{
    const uint8_t *erf = rdm1_take(h, ERF_SIZE);

    if (!erf)
        return RDM1_LINK_UNKNOWN;

    enum rdm1_link_type inner = rdm1_erf_link_type(erf[8]);
    for (const uint8_t *type = erf + 8; *type & ERF_MORE;)
        if (!(type = rdm1_take(h, ERF_EXTENSION_SIZE)))
            return RDM1_LINK_UNKNOWN;
    if (inner == RDM1_LINK_ETHERNET && !rdm1_take(h, ERF_ETHERNET_PAD))
        return RDM1_LINK_UNKNOWN;
    rdm1_declare_length(h, xdr_load16(erf + 14));
    return inner;
}

static inline enum rdm1_header_kind read_link(struct rdm1_headers *h, const struct link *link)
{
    const uint8_t *p = rdm1_take(h, link->size);

    if (!p)
        return RDM1_NEXT_NOTHING;
    if (link->source_at > 0)
        memcpy(h->packet->marks.mac, p + link->source_at, sizeof h->packet->marks.mac);
    return link->ethertype_at < 0 ? link->next : rdm1_after_ethertype(xdr_load16(p + link->ethertype_at));
}

enum rdm1_header_kind rdm1_read_link(struct rdm1_headers *h, uint32_t link_type)
{
    /* Most captures are Ethernet. Its own branch spares the search, and makes its offsets constants. */
    if (link_type == links[0].type)
        return read_link(h, &links[0]);

    const struct link *link = link_of(link_type == RDM1_LINK_ERF ? read_erf(h) : link_type);
    return link ? read_link(h, link) : RDM1_NEXT_UNKNOWN;
}

enum rdm1_header_kind rdm1_after_ethertype(uint16_t type)
{
    switch (type) {
    case 0x0800:
    case 0x86dd:
        return RDM1_NEXT_IP;
    case 0x8100: /* VLAN */
    case 0x88a8:
    case 0x9100:
        return RDM1_NEXT_TAG;
    case 0x893f: /* a port extender's (IEEE 802.1BR) */
        return RDM1_NEXT_LONG_TAG;
    case 0x88e7: /* IEEE 802.1ah */
        return RDM1_NEXT_BACKBONE_TAG;
    case 0x8847:
    case 0x8848:
        return RDM1_NEXT_MPLS;
    case 0x8864:
        return RDM1_NEXT_PPPOE;
    case 0x8915: /* RoCE v1 */
        return RDM1_NEXT_GRH;
    case 0x6558: /* Ethernet in a tunnel */
        return RDM1_NEXT_ETHERNET;
    case 0x88be:
    case 0x22eb:
        return RDM1_NEXT_ERSPAN;
    case 0x8949:
        return RDM1_NEXT_SPECTRUM;
    case 0x8808:
        return RDM1_NEXT_PAUSE;
    case 0x0806: /* ARP */
    case 0x8809: /* LACP */
    case 0x88cc: /* LLDP */
    case 0x88f7: /* PTP */
        return RDM1_NEXT_NOTHING;
    default:
        return type <= MAX_ETHERNET_LENGTH ? RDM1_NEXT_LLC : RDM1_NEXT_UNKNOWN;
    }
}

enum rdm1_header_kind rdm1_read_ethertype(struct rdm1_headers *h, uint32_t size)
{
    const uint8_t *p = rdm1_take(h, size);

    return p ? rdm1_after_ethertype(xdr_load16(p + size - 2)) : RDM1_NEXT_NOTHING;
}

enum rdm1_header_kind rdm1_read_ethernet(struct rdm1_headers *h)
{
    h->packet->marks = RDM1_NO_MARKS;
    return rdm1_read_link(h, RDM1_LINK_ETHERNET);
}

enum rdm1_header_kind rdm1_read_vlan_tag(struct rdm1_headers *h)
{
    if (h->rest.captured > 0)
        h->packet->marks.priority = h->rest.bytes[0] >> 5;
    return rdm1_read_ethertype(h, 4);
}

enum rdm1_header_kind rdm1_read_llc(struct rdm1_headers *h)
{
    static const uint8_t snap[] = {0xaa, 0xaa, 3, 0, 0, 0};

    if (h->rest.captured < sizeof snap || memcmp(h->rest.bytes, snap, sizeof snap) != 0)
        return RDM1_NEXT_NOTHING;
    return rdm1_read_ethertype(h, sizeof snap + 2);
}

enum rdm1_header_kind rdm1_read_pppoe(struct rdm1_headers *h)
{
    const uint8_t *p = rdm1_take(h, 8);

    return p && (xdr_load16(p + 6) == 0x21 || xdr_load16(p + 6) == 0x57) ? RDM1_NEXT_IP : RDM1_NEXT_NOTHING;
}

/* Nothing names the protocol after the last label, but by RFC 4928 its first four bits identify it. */
enum rdm1_header_kind rdm1_read_mpls(struct rdm1_headers *h)
{
    const uint8_t *label = rdm1_take(h, 4);

    if (!label || h->rest.captured == 0)
        return RDM1_NEXT_NOTHING;
    if (!(label[2] & 1))
        return RDM1_NEXT_MPLS;
    switch (h->rest.bytes[0] >> 4) {
    case 4:
    case 6:
        return RDM1_NEXT_IP;
    case 0: /* a pseudowire's control word */
        return rdm1_take(h, 4) ? RDM1_NEXT_ETHERNET : RDM1_NEXT_NOTHING;
    default:
        return RDM1_NEXT_UNKNOWN;
    }
}
