/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Link types, and the tags and labels that stand before IP. */
#ifndef RDM1_NET_LINK_H
#define RDM1_NET_LINK_H

#include "header.h"

/* The link types' numbers in pcap and pcapng. */
enum rdm1_link_type {
    RDM1_LINK_NULL = 0,
    RDM1_LINK_ETHERNET = 1,
    RDM1_LINK_RAW = 101,
    RDM1_LINK_LOOP = 108,
    RDM1_LINK_SLL = 113,
    RDM1_LINK_ERF = 197,
    RDM1_LINK_IPV4 = 228,
    RDM1_LINK_IPV6 = 229,
    RDM1_LINK_IPOIB = 242,
    RDM1_LINK_INFINIBAND = 247,
    RDM1_LINK_SLL2 = 276,
    RDM1_LINK_UNKNOWN = 0xffff,
};

bool rdm1_link_type_known(uint32_t link_type);
/* The link type of the packet in an ERF record of this type. */
enum rdm1_link_type rdm1_erf_link_type(uint8_t type);
/* The number of packets lost before an ERF record with this type and this loss counter. */
uint32_t rdm1_erf_loss(uint8_t type, uint16_t counter);
/* As rdm1_erf_loss, from a packet's bytes. Returns 0 for a link type other than ERF. */
uint32_t rdm1_link_loss(uint32_t link_type, struct rdm1_span bytes);

enum rdm1_header_kind rdm1_read_link(struct rdm1_headers *h, uint32_t link_type);
enum rdm1_header_kind rdm1_after_ethertype(uint16_t type);
/* Reads a header of `size` bytes that ends in an EtherType: Ethernet's own, or a tag. */
enum rdm1_header_kind rdm1_read_ethertype(struct rdm1_headers *h, uint32_t size);
enum rdm1_header_kind rdm1_read_ethernet(struct rdm1_headers *h);
enum rdm1_header_kind rdm1_read_vlan_tag(struct rdm1_headers *h);
enum rdm1_header_kind rdm1_read_llc(struct rdm1_headers *h);
enum rdm1_header_kind rdm1_read_pppoe(struct rdm1_headers *h);
enum rdm1_header_kind rdm1_read_mpls(struct rdm1_headers *h);

#endif
