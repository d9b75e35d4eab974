/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "headers_only.h"

#include "checksums.h"
#include "file/erf.h"

enum {
    ICMP_PROTOCOL = 1,
    ICMPV6_PROTOCOL = 58,
    /* ICMP's own header, and a quoted UDP header and BTH, or a TCP header without its options. */
    ICMP_HEADERS_SIZE = 8 + UDP_HEADER_SIZE + BTH_SIZE,
    ERF_AT_RECORD_LENGTH = 10,
};

/*
 * For a packet that is not TCP, UDP or InfiniBand transport: returns the number of bytes to keep after its
 * last known header.
 */
static uint32_t other_size(const struct parsed *p)
{
    const uint32_t count = p->trail.count;

    /*
     * Keep pause frames whole, and also ARP, LLDP and the other EtherTypes that the engine knows to carry no
     * payload protocol.
     */
    if (p->result == RDM1_NEXT_PAUSE || (p->result == RDM1_NEXT_NOTHING && parsed_last_ethertype(p) != 0))
        return UINT32_MAX;
    if (p->result != RDM1_NEXT_NOTHING || count == 0)
        return 0;
    /* The last header is malformed, or the snap length has truncated it. */
    if (parsed_at(p, count - 1) == parsed_payload_at(p))
        return p->trail.headers[count - 1].kind == RDM1_NEXT_LLC ? 0 : TCP_HEADER_SIZE;
    if (p->trail.headers[count - 1].kind != RDM1_NEXT_IP)
        return 0;

    const uint8_t *ip = p->trail.headers[count - 1].rest.bytes;
    if (ip[0] >> 4 == 4)
        return ip[9] == ICMP_PROTOCOL ? ICMP_HEADERS_SIZE + IPV4_HEADER_SIZE : 0;
    return ip[6] == ICMPV6_PROTOCOL ? ICMP_HEADERS_SIZE + IPV6_HEADER_SIZE : 0;
}

/* Returns the number of bytes to keep after the packet's last header. */
static uint32_t kept_size(const struct parsed *p, const struct contents *contents)
{
    const struct rdm1_packet *packet = &p->packet;

    if (contents->origin == CONTENTS_OF_PARTIAL_DATAGRAM)
        return p->trail.fragment.offset == 0 ? UDP_HEADER_SIZE : 0;
    if (p->result != RDM1_NEXT_PAYLOAD && p->result != RDM1_NEXT_FRAGMENT)
        return other_size(p);
    /* Keep CM messages, ACKs and congestion notifications whole. */
    if (p->result == RDM1_NEXT_PAYLOAD && rdm1_has_queue_pairs(packet->transport) &&
        packet->ib.kind > RDM1_IB_READ_RESPONSE)
        return UINT32_MAX;
    return contents->size;
}

static struct rdm1_span cut(void *context G_GNUC_UNUSED, const struct parsed *p,
                            const struct contents *contents, GByteArray *scratch)
{
    const struct rdm1_span payload = p->packet.payload;
    const uint32_t at = parsed_payload_at(p), kept = kept_size(p, contents);
    /* A packet that keeps all its payload keeps its trailers too. */
    const uint32_t size = kept >= payload.captured ? p->bytes.captured : at + kept;
    const bool zeroed = contents->size > 0 && memcmp(contents->bytes, payload.bytes, contents->size) != 0;
    const bool in_erf = p->link_type == RDM1_LINK_ERF && size < p->bytes.captured && size >= ERF_HEADER_SIZE;

    if (!zeroed && !in_erf)
        return (struct rdm1_span){p->bytes.bytes, size, p->bytes.length};

    uint8_t *out = memcpy(g_byte_array_set_size(scratch, size)->data, p->bytes.bytes, size);
    if (in_erf) {
        out[ERF_AT_RECORD_LENGTH] = (uint8_t)(size >> 8);
        out[ERF_AT_RECORD_LENGTH + 1] = (uint8_t)size;
    }
    if (zeroed) {
        memcpy(out + at, contents->bytes, contents->size);
        /* InfiniBand's padding may hold the bytes that follow the data. */
        if (p->result == RDM1_NEXT_PAYLOAD)
            memset(out + at + contents->size, 0, size - at - contents->size);
        checksums_recompute(p, out, size);
    }
    return (struct rdm1_span){out, size, p->bytes.length};
}

struct editor *headers_only_new(const struct editor_sink *sink)
{
    static const struct edit edit = {
        .fields.kept = HEADER_FIELDS,
        .packet = cut,
        .max_wait_ns = HEADERS_ONLY_MAX_WAIT,
        .max_held_bytes = HEADERS_ONLY_MAX_HELD_BYTES,
    };

    return editor_new(&edit, sink);
}
