/* SPDX-License-Identifier: GPL-2.0-or-later */
/* IPv4, IPv6 and its extension headers, TCP and UDP. */
#ifndef RDM1_NET_IP_H
#define RDM1_NET_IP_H

#include "header.h"

enum rdm1_header_kind rdm1_read_ip(struct rdm1_headers *h);
enum rdm1_header_kind rdm1_after_ip_protocol(uint8_t protocol);
/*
 * Reads an extension header whose second byte gives its size beyond the first 8 bytes, in units of `unit`
 * bytes.
 */
enum rdm1_header_kind rdm1_read_extension(struct rdm1_headers *h, uint32_t unit);
enum rdm1_header_kind rdm1_read_ipv6_fragment(struct rdm1_headers *h);
enum rdm1_header_kind rdm1_read_tcp(struct rdm1_headers *h);
enum rdm1_header_kind rdm1_read_udp(struct rdm1_headers *h);

#endif
