/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A client and a server that talk into the capture, over any transport. What sends returns the frame of its
 * last packet. Unless they are `silent`, each acknowledges at once what the other has sent.
 */
#ifndef RDM1_TESTS_PEERS_H
#define RDM1_TESTS_PEERS_H

#include "capture.h"
#include "messages.h"

/* Sets of transports. */
enum {
    TCP = 1 << RDM1_TCP,
    UDP = 1 << RDM1_UDP,
    IWARP = 1 << RDM1_IWARP,
    ROCE = 1 << RDM1_ROCE,
    INFINIBAND = 1 << RDM1_INFINIBAND,
    STREAMS = TCP | IWARP,
    QUEUE_PAIRS = ROCE | INFINIBAND,
    NATIVE = IWARP | QUEUE_PAIRS,
    RELIABLE = TCP | NATIVE,
    EVERY_TRANSPORT = UDP | RELIABLE,
};

enum {
    CLIENT_HOST = 2,
    SERVER_HOST = 1,
    /* The syndromes of NAKs. */
    RNR_NAK = 0x20 | 14,
    SEQUENCE_NAK = 0x60,
    INVALID_REQUEST_NAK = 0x61,
    ACCESS_NAK = 0x62,
    OPERATIONAL_NAK = 0x63,
    /* The layer, type and code of Terminates. */
    INVALID_STAG = 0x1100,
    NO_BUFFER = 0x1202,
    TOO_LONG_FOR_BUFFER = 0x1205,
    /* The reasons of REJs. */
    TIMED_OUT = 4,
    NO_LISTENER = 8,
    STALE_CONNECTION = 10,
    CONSUMER_REJECT = 28,
};

struct peer {
    uint32_t host, port; /* the port is a queue pair where there are those */
    uint32_t id;         /* for the connection manager */
    uint32_t next;       /* its sequence number */
    uint32_t received;   /* all before this number of the other's */
    uint32_t dscp;
    uint32_t rnr_retries; /* that its set-up gives the other */
    struct bytes private_data;

    uint32_t ip_id;
    GQueue unacknowledged;
    uint32_t numbers[3], stream_start; /* iWARP's */
    GByteArray *corked;
};

/* A test may change any of these before the peers connect, and the flags at any time. */
struct peers {
    enum rdm1_transport transport;
    struct peer end[2];
    uint32_t service; /* the port that a REQ asks for */
    uint32_t mtu, mss, retries, responder_resources;
    bool ipv6, markers;
    bool silent;
    bool marked;  /* by a congested switch */
    bool corking; /* stream bytes wait for uncork */

    uint32_t first_frame; /* of the latest message or operation */
    uint32_t read_psn;
};

/* Each pair has ports of its own, on the same two hosts. */
struct peers *peers_new(enum rdm1_transport transport);
/* The request is a SYN or a REQ. MPA's exchange is part of accepting. */
uint32_t request_connection(struct peers *p);
void accept_connection(struct peers *p);
/* A REJ; on iWARP a reset if there is NO_LISTENER, and else an MPA reject. */
uint32_t reject_connection(struct peers *p, int side, uint32_t reason);
struct peers *set_up(struct peers *p);
/* A new pair, set up; and one whose first exchange has granted GRANT credits too. */
struct peers *connected(enum rdm1_transport transport);
struct peers *granted(enum rdm1_transport transport);

/* The arguments are those of CALL and REPLY. */
#define call(p, ...) send_message(p, CLIENT, CALL(__VA_ARGS__))
#define reply(p, ...) send_message(p, SERVER, REPLY(__VA_ARGS__))
void exchange(struct peers *p, uint32_t xid);
uint32_t send_message(struct peers *p, int side, struct bytes body);
/* Each is the server's. `at` counts from OFFSET. */
uint32_t send_with_invalidate(struct peers *p, struct bytes body, uint32_t handle);
uint32_t rdma_write(struct peers *p, uint32_t handle, uint32_t at, struct bytes data);
uint32_t read_request(struct peers *p, uint32_t handle, uint32_t at, uint32_t length);
/* The client's, to the latest request. */
uint32_t read_response(struct peers *p, struct bytes data);
uint32_t rdma_read(struct peers *p, uint32_t handle, uint32_t at, struct bytes data);

/* The side has everything that the other has sent; with `acknowledge`, it says so in a packet of its own. */
void receive(struct peers *p, int side);
uint32_t acknowledge(struct peers *p, int side);
/* Sends the oldest `count` of its packets that the other has not received again. */
uint32_t resend(struct peers *p, int side, uint32_t count);
#define ALL UINT32_MAX
/* A NAK or a Terminate, for the first thing that the side has not received. */
uint32_t nak(struct peers *p, int side, uint32_t syndrome);
uint32_t terminate(struct peers *p, int side, uint32_t error);
/* A CNP, or a segment with ECE. */
uint32_t notify_congestion(struct peers *p, int side);

/* A FIN or a DREQ; with `disconnect`, the other's answer too. Each returns the frame of the first. */
uint32_t half_close(struct peers *p, int side);
uint32_t disconnect(struct peers *p, int side);

/* Single packets and bare stream bytes. */
uint32_t send_segment(struct peers *p, int side, uint32_t flags, struct bytes payload);
uint32_t send_bytes(struct peers *p, int side, struct bytes bytes);
uint32_t uncork(struct peers *p, int side);
uint32_t send_fpdu(struct peers *p, int side, struct bytes ulpdu);
uint32_t send_bth(struct peers *p, int side, uint32_t opcode, uint32_t psn, struct bytes payload);
uint32_t send_mad(struct peers *p, int side, uint32_t attribute, struct bytes body);

#endif
