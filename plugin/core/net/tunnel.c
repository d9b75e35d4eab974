/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "tunnel.h"

#include "core/codec/xdr.h"
#include "link.h"

enum {
    GRE_CHECKSUM = 0x8000,
    GRE_KEY = 0x2000,
    GRE_SEQUENCE = 0x1000,
    GRE_ROUTING_OR_VERSION = 0x4007,
    ERSPAN_1_OR_2 = 0x88be,
    VXLAN_NEXT_PROTOCOL = 0x04,
};

enum rdm1_header_kind rdm1_read_gre(struct rdm1_headers *h)
{
    const uint8_t *p = rdm1_take(h, 4);

    if (!p)
        return RDM1_NEXT_NOTHING;

    unsigned flags = xdr_load16(p);
    if (flags & GRE_ROUTING_OR_VERSION)
        return RDM1_NEXT_UNKNOWN;
    if (!rdm1_take(h, 4 * (uint32_t)__builtin_popcount(flags & (GRE_CHECKSUM | GRE_KEY | GRE_SEQUENCE))))
        return RDM1_NEXT_NOTHING;
    /*
     * ERSPAN type I has no header, and only the lack of a GRE sequence number distinguishes it from type II.
     */
    if (xdr_load16(p + 2) == ERSPAN_1_OR_2 && !(flags & GRE_SEQUENCE))
        return RDM1_NEXT_ETHERNET;
    return rdm1_after_ethertype(xdr_load16(p + 2));
}

enum rdm1_header_kind rdm1_read_erspan(struct rdm1_headers *h)
{
    const uint8_t *p = rdm1_take(h, 8);

    if (!p || p[0] >> 4 != 2)
        return p ? RDM1_NEXT_ETHERNET : RDM1_NEXT_NOTHING;

    /* Type III continues with the frame type, and a flag for a subheader. */
    p = rdm1_take(h, 4);
    if (!p || !rdm1_take(h, p[3] & 1 ? 8 : 0))
        return RDM1_NEXT_NOTHING;
    return (p[2] >> 2 & 0x1f) == 2 ? RDM1_NEXT_IP : RDM1_NEXT_ETHERNET;
}

enum rdm1_header_kind rdm1_read_vxlan(struct rdm1_headers *h)
{
    static const uint8_t protocols[] = {RDM1_NEXT_UNKNOWN,  RDM1_NEXT_IP,      RDM1_NEXT_IP,
                                        RDM1_NEXT_ETHERNET, RDM1_NEXT_UNKNOWN, RDM1_NEXT_MPLS};
    const uint8_t *p = rdm1_take(h, 8);

    if (!p || !(p[0] & VXLAN_NEXT_PROTOCOL))
        return p ? RDM1_NEXT_ETHERNET : RDM1_NEXT_NOTHING;
    return p[3] < sizeof protocols ? protocols[p[3]] : RDM1_NEXT_UNKNOWN;
}

enum rdm1_header_kind rdm1_read_geneve(struct rdm1_headers *h)
{
    const uint8_t *p = rdm1_take(h, 8);

    if (!p || !rdm1_take(h, (p[0] & 0x3fU) * 4))
        return RDM1_NEXT_NOTHING;
    return rdm1_after_ethertype(xdr_load16(p + 2));
}

enum rdm1_header_kind rdm1_after_udp_port(uint32_t port)
{
    switch (port) {
    case 4791:
        return RDM1_NEXT_BTH;
    case 4789:
    case 4790:
    case 8472: /* Linux's default */
        return RDM1_NEXT_VXLAN;
    case 6081:
        return RDM1_NEXT_GENEVE;
    case 4754:
        return RDM1_NEXT_GRE;
    case 6635:
        return RDM1_NEXT_MPLS;
    default:
        return RDM1_NEXT_PAYLOAD;
    }
}
