/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A simulated client and server on any transport, whose packets go into the capture. A function that sends
 * returns the frame number of its last packet. Each peer ACKs at once, unless `silent` is set.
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
    /* Errors of an iWARP Terminate: layer, type and code. */
    INVALID_STAG = 0x1100,
    NO_BUFFER = 0x1202,
    TOO_LONG_FOR_BUFFER = 0x1205,
    /* Reasons of a REJ. */
    TIMED_OUT = 4,
    NO_LISTENER = 8,
    STALE_CONNECTION = 10,
    CONSUMER_REJECT = 28,
};

struct peer {
    uint32_t host, port; /* `port` is the QP number on RoCE and InfiniBand */
    uint32_t id;         /* the connection manager's communication ID */
    uint32_t next;       /* the next PSN or TCP sequence number to send */
    uint32_t received;   /* the next one that is expected from the other peer */
    uint32_t dscp;
    uint32_t rnr_retries; /* the RNR retry count in this peer's REQ or REP */
    struct bytes private_data;

    uint32_t ip_id;
    GQueue unacknowledged;
    uint32_t numbers[3], stream_start; /* iWARP: the MSN of each queue, and where the FPDUs start */
    GByteArray *corked;
};

/* A test may change any of these before the peers connect, and the flags at any time. */
struct peers {
    enum rdm1_transport transport;
    struct peer end[2];
    uint32_t service; /* the port that the REQ asks for */
    uint32_t mtu, mss, retries, responder_resources;
    bool ipv6, markers;
    bool silent;
    bool marked;  /* packets carry a congestion mark */
    bool corking; /* stream bytes wait for uncork */

    uint32_t first_frame; /* of the latest message or RDMA operation */
    uint32_t read_psn;
};

/* Each new pair has ports of its own, on the same two hosts. */
struct peers *peers_new(enum rdm1_transport transport);
/* The request is a SYN or a REQ. On iWARP, accepting includes the MPA exchange. */
uint32_t request_connection(struct peers *p);
void accept_connection(struct peers *p);
/* Sends a REJ. On iWARP it sends a reset for NO_LISTENER, and otherwise an MPA reject. */
uint32_t reject_connection(struct peers *p, int side, uint32_t reason);
struct peers *set_up(struct peers *p);
/* Return a new, connected pair. With `granted`, a first exchange has also granted GRANT credits. */
struct peers *connected(enum rdm1_transport transport);
struct peers *granted(enum rdm1_transport transport);

/* The arguments are those of CALL and REPLY. */
#define call(p, ...) send_message(p, CLIENT, CALL(__VA_ARGS__))
#define reply(p, ...) send_message(p, SERVER, REPLY(__VA_ARGS__))
void exchange(struct peers *p, uint32_t xid);
uint32_t send_message(struct peers *p, int side, struct bytes body);
/* The server sends these. `at` counts from OFFSET. */
uint32_t send_with_invalidate(struct peers *p, struct bytes body, uint32_t handle);
uint32_t rdma_write(struct peers *p, uint32_t handle, uint32_t at, struct bytes data);
uint32_t read_request(struct peers *p, uint32_t handle, uint32_t at, uint32_t length);
/* Sends the client's response to the latest RDMA Read request. */
uint32_t read_response(struct peers *p, struct bytes data);
uint32_t rdma_read(struct peers *p, uint32_t handle, uint32_t at, struct bytes data);

/* `side` receives all that the other has sent. `acknowledge` also sends an ACK. */
void receive(struct peers *p, int side);
uint32_t acknowledge(struct peers *p, int side);
/* Retransmits the side's oldest `count` packets that the other has not received. */
uint32_t resend(struct peers *p, int side, uint32_t count);
#define ALL UINT32_MAX
/* Send a NAK or a Terminate for the first packet that `side` has not received. */
uint32_t nak(struct peers *p, int side, uint32_t syndrome);
uint32_t terminate(struct peers *p, int side, uint32_t error);
/* Sends a CNP, or a TCP segment with ECE. */
uint32_t notify_congestion(struct peers *p, int side);

/*
 * Send a FIN or a DREQ; `disconnect` also sends the answer. Both return the frame number of the first packet.
 */
uint32_t half_close(struct peers *p, int side);
void answer_close(struct peers *p, int side);
uint32_t disconnect(struct peers *p, int side);

/* Send single packets and raw stream bytes. */
uint32_t send_segment(struct peers *p, int side, uint32_t flags, struct bytes payload);
uint32_t send_bytes(struct peers *p, int side, struct bytes bytes);
uint32_t uncork(struct peers *p, int side);
uint32_t send_fpdu(struct peers *p, int side, struct bytes ulpdu);
uint32_t send_bth(struct peers *p, int side, uint32_t opcode, uint32_t psn, struct bytes payload);
uint32_t send_mad(struct peers *p, int side, uint32_t attribute, struct bytes body);

#endif
