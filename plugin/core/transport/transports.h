/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The entry point of the transport layer. It passes each packet to its transport, keeps the clock, and ends
 * flows.
 */
#ifndef RDM1_TRANSPORT_TRANSPORTS_H
#define RDM1_TRANSPORT_TRANSPORTS_H

#include "context.h"

struct rdm1_transports *rdm1_transports_new(const struct rdm1_transport_options *options,
                                            const struct rdm1_event_sink *sink,
                                            const struct rdm1_observer *observer);
/* Frees the transports without sending more events to the sink. */
void rdm1_transports_free(struct rdm1_transports *transports);

struct rdm1_moment {
    uint32_t frame;
    int64_t ns;
    uint32_t port_mtu;   /* the MTU of the packet's interface, or 0 */
    uint32_t file_frame; /* as in struct rdm1_context */
};

/* Advances the clock. Call it before every packet of the capture, whatever the packet holds. */
void rdm1_transports_advance(struct rdm1_transports *transports, const struct rdm1_moment *moment);
/* Whether a packet belongs to an RPC-over-RDMA flow. */
enum rdm1_claim {
    RDM1_UNCLAIMED,
    RDM1_CLAIMED,
    RDM1_CLAIMED_AS_RDM1,
};

/* Handles a packet. A `forced` packet is treated as RDM1, whatever it holds. */
enum rdm1_claim rdm1_transports_packet(struct rdm1_transports *transports, struct rdm1_packet *packet,
                                       bool forced);
/* Ends every flow, at the end of the capture. */
void rdm1_transports_finish(struct rdm1_transports *transports);
/* The first frame with a management datagram that was cut too short to be decoded, or 0. */
uint32_t rdm1_transports_unread_set_up(const struct rdm1_transports *transports);
/* Applies an omission that follows the current packet. */
void rdm1_transports_omit(struct rdm1_transports *transports, const struct rdm1_omission *omission);
/* Fills in the sequence numbers of each side, and leaves the analysis's values unknown. */
enum rdm1_backlog rdm1_transports_sides(const struct rdm1_connection *connection,
                                        struct rdm1_side_state sides[2]);

#endif
