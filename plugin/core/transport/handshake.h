/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows a TCP connection from its SYN until it is recognised as RDM1 or iWARP, or is rejected. */
#ifndef RDM1_TRANSPORT_HANDSHAKE_H
#define RDM1_TRANSPORT_HANDSHAKE_H

#include "recognition.h"
#include "stream.h"

enum {
    /* The most segments that are kept for a flow until it is recognised. */
    RDM1_MAX_BACKLOG = 32,
};

struct rdm1_handshake {
    GList link;   /* for its owner's use */
    bool foreign; /* the connection carries another protocol */
    int client;
    uint32_t latest_frame;
    int latest_side;
    bool heard[2], acks[2], reset[2];
    uint32_t acked[2];
    /*
     * When each side sent its SYN, or RDM1_NEVER if it retransmitted it; and when it first ACKed the peer's
     * SYN.
     */
    int64_t syn_ns[2], answer_ns[2];
    struct rdm1_opening openings[2];
    GQueue backlog;
    struct rdm1_early_frames early;
    struct rdm1_connection *asked; /* the connection for a SYN to port 20049, which is numbered at once */
};

enum rdm1_handshake_result {
    RDM1_HANDSHAKE_GOES_ON,
    RDM1_HANDSHAKE_RDM1,
    RDM1_HANDSHAKE_IWARP,
    RDM1_HANDSHAKE_REJECTED, /* a reset answered the SYN of `client` */
};

struct rdm1_handshake *rdm1_handshake_new(void);
void rdm1_handshake_free(struct rdm1_context *context, struct rdm1_handshake *h);

/*
 * Handles a segment. With `forced`, the user has said that it is RDM1. The segment that ends the handshake is
 * not kept: the caller gives it to the stream.
 */
enum rdm1_handshake_result rdm1_handshake_segment(struct rdm1_context *context, struct rdm1_handshake *h,
                                                  int side, const struct rdm1_packet *packet, bool forced);
/* Ends the connection that a SYN requested, because it will never have a stream. */
void rdm1_handshake_end_request(struct rdm1_context *context, struct rdm1_handshake *h, int64_t ns);

/* Tells a new flow its client, its round trips and its first frames. */
void rdm1_handshake_describe(const struct rdm1_handshake *h, struct rdm1_flow *flow);
/* Replays the segments and ACKs from before the current packet into a new stream. */
void rdm1_handshake_replay(const struct rdm1_handshake *h, struct rdm1_stream *stream);

#endif
