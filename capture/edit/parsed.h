/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A captured packet, and where each of its headers lies. */
#ifndef RDM1_EDIT_PARSED_H
#define RDM1_EDIT_PARSED_H

#include "core/net/link.h"
#include "core/net/unwrap.h"

enum {
    ETHERNET_HEADER_SIZE = 14,
    IPV4_HEADER_SIZE = 20,
    IPV6_HEADER_SIZE = 40, /* and a GRH's */
    LRH_SIZE = 8,
    BTH_SIZE = 12,
    UDP_HEADER_SIZE = 8,
    TCP_HEADER_SIZE = 20,
};

struct parsed {
    struct rdm1_span bytes;
    uint32_t link_type;
    enum rdm1_header_kind result;
    struct rdm1_packet packet; /* its payload is what follows the last header, whatever the result */
    struct rdm1_trail trail;
};

static inline void parse_packet(struct parsed *parsed, uint32_t link_type, struct rdm1_span bytes)
{
    parsed->bytes = bytes;
    parsed->link_type = link_type;
    parsed->result = rdm1_unwrap_with_trail(&parsed->packet, link_type, bytes, &parsed->trail);
}

/* The offset of a header. The trail's `count` gives that of the payload. */
static inline uint32_t parsed_at(const struct parsed *parsed, uint32_t index)
{
    return (uint32_t)(parsed->trail.headers[index].rest.bytes - parsed->bytes.bytes);
}

static inline uint32_t parsed_payload_at(const struct parsed *parsed)
{
    return parsed_at(parsed, parsed->trail.count);
}

/* The offset of the last IP header before header `index`; false if there is none. */
bool parsed_ip_before(const struct parsed *parsed, uint32_t index, uint32_t *at);
/* The link type of what an ERF record holds, or else the packet's own. */
uint32_t parsed_link(const struct parsed *parsed);
/* The EtherType that ends the last header, or 0 if that has none. */
uint16_t parsed_last_ethertype(const struct parsed *parsed);

#endif
