/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "locate.h"

#include <epan/dissectors/packet-tcp.h>
#include <epan/ipproto.h>
#include <wiretap/wtap_opttypes.h>

#include "core/codec/frame.h"
#include "core/codec/xdr.h"
#include "core/excerpt.h"
#include "core/net/unwrap.h"
#include "dissector/interfaces.h"

enum {
    IPV4_SIZE = 20,
    IPV4_SOURCE_AT = 12,
    IPV6_SIZE = 40,
    IPV6_SOURCE_AT = 8,
    TCP_SIZE = 20,
    UDP_SIZE = 8,
    MAX_OUTER_HEADERS = 512,
};

static uint32_t link_type_of(const packet_info *pinfo)
{
    static const uint16_t links[] = {
        [WTAP_ENCAP_ETHERNET] = RDM1_LINK_ETHERNET,
        [WTAP_ENCAP_RAW_IP] = RDM1_LINK_RAW,
        [WTAP_ENCAP_RAW_IP4] = RDM1_LINK_IPV4,
        [WTAP_ENCAP_RAW_IP6] = RDM1_LINK_IPV6,
        [WTAP_ENCAP_NULL] = RDM1_LINK_LOOP,
        [WTAP_ENCAP_LOOP] = RDM1_LINK_LOOP,
        [WTAP_ENCAP_SLL] = RDM1_LINK_SLL,
        [WTAP_ENCAP_SLL2] = RDM1_LINK_SLL2,
        [WTAP_ENCAP_IP_OVER_IB_PCAP] = RDM1_LINK_IPOIB,
        [WTAP_ENCAP_INFINIBAND] = RDM1_LINK_INFINIBAND,
    };

    if (pinfo->rec->rec_type != REC_TYPE_PACKET)
        return RDM1_LINK_UNKNOWN;

    unsigned encapsulation = (unsigned)pinfo->rec->rec_header.packet_header.pkt_encap;
    /* Wireshark has already removed ERF's own headers. */
    if (encapsulation == WTAP_ENCAP_ERF)
        return rdm1_erf_link_type(pinfo->pseudo_header->erf.phdr.type);
    return encapsulation < G_N_ELEMENTS(links) && links[encapsulation] ? links[encapsulation]
                                                                       : RDM1_LINK_UNKNOWN;
}

static compat_option_result take_option(wtap_block_t block _U_, unsigned code, wtap_opttype_e type _U_,
                                        wtap_optval_t *value, void *context)
{
    struct rdm1_captured *captured = context;

    if (code == OPT_PKT_DROPCOUNT)
        captured->dropped = value->uint64val;
    else if (code == OPT_COMMENT && !captured->excerpt &&
             g_str_has_prefix(value->stringval, RDM1_EXCERPT_PREFIX))
        captured->excerpt = value->stringval;
    return true;
}

/* Sets the drop count and the excerpt comment. Most packets have no option, so a walk beats a lookup. */
static void read_options(const packet_info *pinfo, struct rdm1_captured *captured)
{
    const wtap_rec *rec = pinfo->rec;

    if (rec->rec_type != REC_TYPE_PACKET)
        return;
    wtap_block_foreach_option(rec->block, take_option, captured);
    if (rec->rec_header.packet_header.pkt_encap == WTAP_ENCAP_ERF)
        captured->dropped = MAX(captured->dropped, rdm1_erf_loss(pinfo->pseudo_header->erf.phdr.type,
                                                                 pinfo->pseudo_header->erf.phdr.lctr));
}

static struct rdm1_span span_of(tvbuff_t *tvb)
{
    static const uint8_t nothing[1];
    uint32_t captured = tvb ? tvb_captured_length(tvb) : 0;

    return captured > 0 ? (struct rdm1_span){tvb_get_ptr(tvb, 0, (int)captured), captured,
                                             MAX(captured, tvb_reported_length(tvb))}
                        : (struct rdm1_span){nothing, 0, 0};
}

tvbuff_t *locate_source(const packet_info *pinfo, uint8_t number)
{
    const struct data_source *source = g_slist_nth_data(pinfo->data_src, number);

    return source ? get_data_source_tvb(source) : NULL;
}

/*
 * Whether the engine has unwrapped the packet as far as Wireshark has. For InfiniBand, pinfo's ports are QP
 * numbers.
 */
static bool is_innermost(const packet_info *pinfo, const struct rdm1_packet *packet)
{
    return pinfo->ptype == PT_IBQP
               ? packet->transport != RDM1_TCP
               : packet->ends.end[0].port == pinfo->srcport && packet->ends.end[1].port == pinfo->destport;
}

static bool has_addresses(const packet_info *pinfo, struct rdm1_span header)
{
    const address *source = &pinfo->net_src, *destination = &pinfo->net_dst;
    bool v4 = source->type == AT_IPv4;
    const uint8_t *at = header.bytes + (v4 ? IPV4_SOURCE_AT : IPV6_SOURCE_AT);

    return header.captured >= (v4 ? IPV4_SIZE : IPV6_SIZE) && header.bytes[0] >> 4 == (v4 ? 4 : 6) &&
           memcmp(at, source->data, (size_t)source->len) == 0 &&
           memcmp(at + source->len, destination->data, (size_t)source->len) == 0;
}

/*
 * Searches the data sources for the innermost IP header. No dissector records its offset, so it is recognised
 * by its addresses and by the ports that follow it.
 */
static bool find_ip(const packet_info *pinfo, struct located *located)
{
    struct rdm1_packet packet;
    tvbuff_t *tvb = NULL;

    for (uint8_t number = 0; number < UINT8_MAX && (tvb = locate_source(pinfo, number)); number++) {
        struct rdm1_span source = span_of(tvb);
        for (uint32_t at = 0; at < MIN(source.captured, MAX_OUTER_HEADERS); at++) {
            struct rdm1_span header = rdm1_span_after(source, at);
            enum rdm1_header_kind next = has_addresses(pinfo, header)
                                             ? rdm1_unwrap(&packet, RDM1_LINK_RAW, header, NULL)
                                             : RDM1_NEXT_NOTHING;
            if (next != RDM1_NEXT_FRAGMENT && (next != RDM1_NEXT_PAYLOAD || !is_innermost(pinfo, &packet)))
                continue;
            located->captured.bytes = header;
            located->source = source;
            located->source_number = number;
            return true;
        }
    }
    return false;
}

/*
 * Builds IP and transport headers for a payload that has none before it, as inside ESP or in an exported PDU.
 */
static struct rdm1_span with_headers(packet_info *pinfo, const struct handed *handed)
{
    struct rdm1_span payload = span_of(handed->payload);
    bool v4 = pinfo->net_src.type == AT_IPv4;
    uint32_t ip_size = v4 ? IPV4_SIZE : IPV6_SIZE, size = ip_size + (handed->tcp ? TCP_SIZE : UDP_SIZE);
    uint8_t *ip = wmem_alloc0(pinfo->pool, size + payload.captured), *transport = ip + ip_size;
    uint8_t *addresses = ip + (v4 ? IPV4_SOURCE_AT : IPV6_SOURCE_AT);

    /* The length fields stay 0, as with segmentation offload. */
    ip[0] = v4 ? 0x45 : 0x60;
    ip[v4 ? 9 : 6] = handed->tcp ? IP_PROTO_TCP : IP_PROTO_UDP;
    memcpy(addresses, pinfo->net_src.data, (size_t)pinfo->net_src.len);
    memcpy(addresses + pinfo->net_src.len, pinfo->net_dst.data, (size_t)pinfo->net_src.len);
    xdr_store32(transport, pinfo->srcport << 16 | pinfo->destport);
    if (handed->tcp) {
        xdr_store32(transport + 4, handed->tcp->seq);
        xdr_store32(transport + 12, (uint32_t)TCP_SIZE << 26 | UINT16_MAX);
    }
    memcpy(ip + size, payload.bytes, payload.captured);
    return (struct rdm1_span){ip, size + payload.captured, size + payload.length};
}

static bool find_inner(packet_info *pinfo, const struct handed *handed, struct located *located)
{
    if ((pinfo->net_src.type != AT_IPv4 && pinfo->net_src.type != AT_IPv6) ||
        pinfo->net_dst.type != pinfo->net_src.type)
        return false;
    if (find_ip(pinfo, located))
        return true;
    if (!handed || (pinfo->ptype == PT_TCP && !handed->tcp))
        return false;
    located->captured.bytes = with_headers(pinfo, handed);
    return true;
}

void locate(packet_info *pinfo, const struct handed *handed, struct located *located)
{
    struct rdm1_captured *captured = &located->captured;
    struct rdm1_packet *packet = &located->packet;
    const char *description = interface_description(pinfo);

    located->source = span_of(locate_source(pinfo, 0));
    located->source_number = 0;
    *captured = (struct rdm1_captured){located->source,
                                       rdm1_time(pinfo->abs_ts.secs, pinfo->abs_ts.nsecs),
                                       pinfo->num,
                                       link_type_of(pinfo),
                                       pinfo->rec->presence_flags & WTAP_HAS_INTERFACE_ID
                                           ? pinfo->rec->rec_header.packet_header.interface_id
                                           : 0,
                                       .description = description};
    read_options(pinfo, captured);

    enum rdm1_header_kind next = rdm1_unwrap(packet, captured->link_type, captured->bytes, NULL);
    bool datagram = next == RDM1_NEXT_PAYLOAD && packet->transport == RDM1_UDP;
    bool is_rdm1 =
        datagram && packet->payload.captured >= XDR_WORD && xdr_load32(packet->payload.bytes) == RDM1_MAGIC;
    if ((next == RDM1_NEXT_UNKNOWN || (datagram && !is_rdm1 && !is_innermost(pinfo, packet))) &&
        find_inner(pinfo, handed, located)) {
        captured->link_type = RDM1_LINK_RAW;
        next = rdm1_unwrap(packet, RDM1_LINK_RAW, captured->bytes, NULL);
    }
    captured->unwrapped = next == RDM1_NEXT_PAYLOAD ? packet : NULL;
    /* The InfiniBand dissector sets PT_IBQP, even for RoCE on a UDP port of the user's choice. */
    if (pinfo->ptype == PT_IBQP && !is_rdm1)
        captured->hint = RDM1_HINT_ROCE;
    else if (handed && handed->forced)
        captured->hint = RDM1_HINT_RDM1;
}
