/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A captured packet, with the offset of each of its headers. */
#ifndef RDM1_EDIT_PARSED_H
#define RDM1_EDIT_PARSED_H

#include "core/net/link.h"
#include "core/net/unwrap.h"

enum {
    ETHERNET_HEADER_SIZE = 14,
    IPV4_HEADER_SIZE = 20,
    IPV6_HEADER_SIZE = 40, /* also the size of a GRH */
    LRH_SIZE = 8,
    BTH_SIZE = 12,
    UDP_HEADER_SIZE = 8,
    TCP_HEADER_SIZE = 20,
};

struct parsed {
    struct rdm1_span bytes;
    uint32_t link_type;
    enum rdm1_header_kind result;
    struct rdm1_packet packet; /* the payload is whatever follows the last header, for any `result` */
    struct rdm1_trail trail;
};

static inline void parse_packet(struct parsed *parsed, uint32_t link_type, struct rdm1_span bytes)
{
    parsed->bytes = bytes;
    parsed->link_type = link_type;
    parsed->result = rdm1_unwrap_with_trail(&parsed->packet, link_type, bytes, &parsed->trail);
}

/* Returns the offset of header `index`. For an index of trail.count, it returns the offset of the payload. */
static inline uint32_t parsed_at(const struct parsed *parsed, uint32_t index)
{
    return (uint32_t)(parsed->trail.headers[index].rest.bytes - parsed->bytes.bytes);
}

static inline uint32_t parsed_payload_at(const struct parsed *parsed)
{
    return parsed_at(parsed, parsed->trail.count);
}

/* Sets *at to the offset of the last IP header before header `index`. Returns false if there is none. */
bool parsed_ip_before(const struct parsed *parsed, uint32_t index, uint32_t *at);
/* Returns the packet's link type or, for an ERF record, the link type of its contents. */
uint32_t parsed_link(const struct parsed *parsed);
/* Returns the EtherType at the end of the last header, or 0 if that header has none. */
uint16_t parsed_last_ethertype(const struct parsed *parsed);

#endif
