/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Synthesises IP packets for the bytes that cross one link, for the recording. */
#ifndef RDM1_LINK_FLOW_H
#define RDM1_LINK_FLOW_H

#include "file/writer.h"
#include "link/endpoint/socket/link.h"

/* Receives each synthesised packet. Its time is from the monotonic clock. */
typedef void flow_packet_handler(void *context, uint32_t interface, const struct rdm1_captured *packet);

/*
 * Installs the tap of an open link, and synthesises the TCP handshake. Free the flow after the link is
 * closed.
 */
struct flow *flow_new(struct link *link, flow_packet_handler *take, void *context, uint32_t interface);
void flow_free(struct flow *flow);

#endif
