/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A connection: its two ends, and the parameters of its set-up. The struct is small and has a reference
 * count, so that findings and reports can keep it after all other state is freed. A side is 0 or 1, an index
 * into `ends`.
 */
#ifndef RDM1_EVENT_CONNECTION_H
#define RDM1_EVENT_CONNECTION_H

#include "core/base/clock.h"
#include "core/base/endpoint.h"
#include "core/codec/message.h"
#include "core/codec/private_data.h"

enum {
    RDM1_NO_SIDE = -1,
    RDM1_RPC_PORT = 20049, /* RFC 8267 section 9 */
    RDM1_UNLIMITED_RNR_RETRIES = 7,
    /* The retry count that Linux requests, which is assumed if the set-up was not captured. */
    RDM1_DEFAULT_RETRIES = 6,
};

enum rdm1_presence {
    RDM1_NOT_CAPTURED,
    RDM1_CUT_OFF,
    RDM1_ABSENT,
    RDM1_PRESENT
};

struct rdm1_set_up {
    uint32_t frame;    /* the frame of the first REQ or SYN; 0 if none was captured */
    uint32_t requests; /* the number of times that the request was sent */
    int64_t first_ns, last_ns;
    bool answered;
    uint8_t retries, rnr_retries[2];
    int64_t ack_timeout_ns;
    bool ack_timeout_known; /* the REQ gave the ACK timeout */
    uint32_t
        /* The RDMA Reads that each side serves at once (responder resources, IRD); 0 if not known. */
        max_reads[2];
    uint32_t port;     /* the port in the REQ's service ID, or 0 */
    uint32_t path_mtu; /* the path MTU in the REQ, or 0 */
    uint32_t port_mtu; /* the active MTU of the port on which the request was recorded, or 0 */
    enum rdm1_presence private_data[2];
    /* The round trip from the tap to each side, from TCP's handshake; RDM1_NEVER if that does not give it. */
    int64_t round_trip_ns[2];
    struct rdm1_private_data announced[2]; /* each side's private data, with `bytes` set to NULL */
};

/* How complete a transport's view of one side's packets is. */
struct rdm1_progress {
    /* The time of the latest packet to show that the side had sent nothing that the capture lacks; or 0. */
    int64_t complete_ns;
    /* A message sent at or after this time may still be held, or lie in an open hole; or RDM1_NEVER. */
    int64_t undelivered_ns;
};

struct rdm1_connection {
    uint32_t id; /* counted from 1; 0 until the connection is known to be for RPC-over-RDMA */
    uint32_t first_frame;
    enum rdm1_transport transport;
    struct rdm1_ends ends;
    int client; /* the side that connected, or else the first requester */
    bool start_seen;
    bool start_cut; /* the capture cut a packet that may have been part of the set-up */
    bool seen[2];   /* the capture has a packet from that side */
    bool has_holes; /* a packet has come after a hole, which either the capture or the network made */
    enum rdm1_encoding encoding;
    uint32_t encoding_frame;
    struct rdm1_set_up set_up;
    struct rdm1_marks marks[2]; /* from each side's latest packet other than a bare ACK */
    /*
     * Set if this turned out to be one direction of another connection, whose sides are numbered the other
     * way round.
     */
    struct rdm1_connection *merged_into;
    /* The transport flow that produces the connection's events; NULL after the last event. */
    void *source;
    struct rdm1_progress (*progress)(const void *source, int side);
    /* Private to the event sink. It is freed with g_free. */
    void *sink_data;
};

struct rdm1_connection *rdm1_connection_new(enum rdm1_transport transport, const struct rdm1_ends *ends);
/* These two accept NULL. */
struct rdm1_connection *rdm1_connection_ref(struct rdm1_connection *connection);
void rdm1_connection_unref(struct rdm1_connection *connection);

/*
 * The connection that this one was merged into, or else this one. Converts *side too, unless `side` is NULL.
 */
static inline const struct rdm1_connection *rdm1_connection_resolve(const struct rdm1_connection *connection,
                                                                    int *side)
{
    if (connection->merged_into && side)
        *side = !*side;
    return connection->merged_into ? connection->merged_into : connection;
}

/* Merges two connections that were each one direction, sent by their side 0. */
void rdm1_connection_merge(struct rdm1_connection *kept, struct rdm1_connection *other);

/* Formats one end as "192.0.2.1:2049". Returns `text`. */
const char *rdm1_connection_end(const struct rdm1_connection *connection, int side,
                                char text[RDM1_ENDPOINT_TEXT_SIZE]);

/*
 * Notes a REQ or SYN from side `client`. A `copy`, which the capture duplicated, does not count as a
 * retransmission.
 */
void rdm1_connection_requested(struct rdm1_connection *connection, int client, uint32_t frame, int64_t ns,
                               bool copy);

#endif
