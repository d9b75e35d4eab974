/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns what crosses one link into the IP packets that could have carried it. */
#ifndef RDM1_LINK_FLOW_H
#define RDM1_LINK_FLOW_H

#include "file/writer.h"
#include "link/endpoint/socket/link.h"

/* Takes each packet, whose time is from the monotonic clock. */
typedef void flow_taker(void *context, uint32_t interface, const struct pcapng_packet *packet);

/* Sets the open link's tap, and makes up the TCP handshake. Free the flow after the link is closed. */
struct flow *flow_new(struct link *link, flow_taker *take, void *context, uint32_t interface);
void flow_free(struct flow *flow);

#endif
