/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A transport that accepts many peers on one UDP socket. link_open waits for a new peer, and meanwhile
 * forwards datagrams to the known peers, so one thread must keep calling it.
 */
#ifndef RDM1_LINK_UDP_PEERS_H
#define RDM1_LINK_UDP_PEERS_H

#include "link.h"

/*
 * A link with these ops needs a listener from link_listen with the same ops, and a struct udp_peers as its
 * context.
 */
extern const struct link_ops udp_peers_ops;

struct udp_peers *udp_peers_new(unsigned limit);
void udp_peers_free(struct udp_peers *peers);

#endif
