/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Who a connection's ends are, and what they agreed when they set it up. It is small and counted, so that
 * findings and reports can hold it after all else about the connection is gone. A side is 0 or 1, an index
 * into its ends.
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
    /* What Linux asks for, and so what is assumed without the set-up. */
    RDM1_DEFAULT_RETRIES = 6,
};

enum rdm1_presence {
    RDM1_NOT_CAPTURED,
    RDM1_CUT_OFF,
    RDM1_ABSENT,
    RDM1_PRESENT
};

struct rdm1_set_up {
    uint32_t frame;    /* of the first request; 0 when none was captured */
    uint32_t requests; /* how often it was sent */
    int64_t first_ns, last_ns;
    bool answered;
    uint8_t retries, rnr_retries[2];
    int64_t ack_timeout_ns;
    bool ack_timeout_known; /* the REQ gave it */
    uint32_t
        max_reads[2];  /* RDMA Reads that each side serves at once (responder resources, IRD); 0: unknown */
    uint32_t port;     /* that a REQ asks for, or 0 */
    uint32_t path_mtu; /* that the request asks for, or 0 */
    uint32_t port_mtu; /* of the port on which the request was recorded, or 0 */
    enum rdm1_presence private_data[2];
    /* From the tap to each side and back, by TCP's handshake; RDM1_NEVER when that does not tell. */
    int64_t round_trip_ns[2];
    struct rdm1_private_data announced[2]; /* whose `bytes` are gone */
};

/* How far a transport has got with one side's packets. */
struct rdm1_progress {
    /* A packet at this time showed that the side had sent nothing beyond what has been seen, or 0. */
    int64_t complete_ns;
    /* From this time on, a message may still be held or lie in a hole that is open; or RDM1_NEVER. */
    int64_t undelivered_ns;
};

struct rdm1_connection {
    uint32_t id; /* from 1; 0 until it is known to carry RPC, or to ask to */
    uint32_t first_frame;
    enum rdm1_transport transport;
    struct rdm1_ends ends;
    int client; /* the side that connected, or failing that the first requester */
    bool start_seen;
    bool start_cut; /* the capture cut a packet that may have set it up */
    bool seen[2];   /* the capture has a packet from that side */
    enum rdm1_encoding encoding;
    uint32_t encoding_frame;
    struct rdm1_set_up set_up;
    struct rdm1_marks marks[2]; /* of each side's latest packet that was not only an acknowledgement */
    /* It turned out to be one direction of this other connection, whose sides are the other way round. */
    struct rdm1_connection *merged_into;
    /* The transport that makes its events, until the connection has no more. */
    void *source;
    struct rdm1_progress (*progress)(const void *source, int side);
    /* For the sink that takes its events. It is released with g_free. */
    void *sink_data;
};

struct rdm1_connection *rdm1_connection_new(enum rdm1_transport transport, const struct rdm1_ends *ends);
/* These two take NULL. */
struct rdm1_connection *rdm1_connection_ref(struct rdm1_connection *connection);
void rdm1_connection_unref(struct rdm1_connection *connection);

/* The connection that it has become part of, or itself. `side` may be NULL. */
static inline const struct rdm1_connection *rdm1_connection_resolve(const struct rdm1_connection *connection,
                                                                    int *side)
{
    if (connection->merged_into && side)
        *side = !*side;
    return connection->merged_into ? connection->merged_into : connection;
}

/* Each was one direction, sent by its side 0. */
void rdm1_connection_merge(struct rdm1_connection *kept, struct rdm1_connection *other);

/* "192.0.2.1:2049". Returns `text`. */
const char *rdm1_connection_end(const struct rdm1_connection *connection, int side,
                                char text[RDM1_ENDPOINT_TEXT_SIZE]);

/* Notes a REQ or SYN from side `client`. A `copy` that the capture made does not count as a repeat. */
void rdm1_connection_requested(struct rdm1_connection *connection, int client, uint32_t frame, int64_t ns,
                               bool copy);

#endif
