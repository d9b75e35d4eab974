/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The headers that mirror ports and overlay networks put around a packet. */
#ifndef RDM1_NET_TUNNEL_H
#define RDM1_NET_TUNNEL_H

#include "header.h"

enum rdm1_header_kind rdm1_read_gre(struct rdm1_headers *h);
enum rdm1_header_kind rdm1_read_erspan(struct rdm1_headers *h);
enum rdm1_header_kind rdm1_read_vxlan(struct rdm1_headers *h);
enum rdm1_header_kind rdm1_read_geneve(struct rdm1_headers *h);
/*
 * The kind of header in a datagram to this UDP port. RDM1_NEXT_PAYLOAD unless the port is RoCE's or a
 * tunnel's.
 */
enum rdm1_header_kind rdm1_after_udp_port(uint32_t port);

#endif
