/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The active end of a reliable RDMA connection, set up through librdmacm. It sends and receives messages, and
 * lets the peer read and write registered memory. It knows nothing of RPC. Deadlines are
 * g_get_monotonic_time's.
 */
#ifndef RDM1_VERBS_CONNECTION_H
#define RDM1_VERBS_CONNECTION_H

#include <netinet/in.h>

#include "core/base/endpoint.h"

enum {
    /* The most private data that an InfiniBand REP carries. iWARP's can be longer, and is cut to this. */
    VERBS_MAX_PRIVATE_DATA = 196
};

enum verbs_result {
    VERBS_DONE,
    VERBS_TIMED_OUT,
    VERBS_CANCELLED,

    /* Set-up has failed. */
    VERBS_NO_ROUTE,           /* in this host's IP routing table */
    VERBS_NO_DEVICE_ON_ROUTE, /* the route leaves by a network interface without an RDMA device */
    VERBS_NO_HOST,            /* nothing answers ARP or neighbour discovery */
    VERBS_NO_PATH,            /* the fabric's path to the host is not known */
    VERBS_NO_ANSWER,          /* to the connection request */
    VERBS_NO_LISTENER,
    VERBS_TURNED_DOWN,   /* by the program that listens */
    VERBS_REJECTED,      /* by the peer's connection manager; `code` is InfiniBand's reason */
    VERBS_SET_UP_FAILED, /* `code` is an errno */

    /* The connection has ended. */
    VERBS_DISCONNECTED,
    VERBS_RETRIES_EXCEEDED,
    VERBS_NO_RECEIVE_POSTED, /* by the peer, for one of this end's Sends */
    VERBS_SEND_REFUSED,      /* `name` is the completion's status */
    VERBS_OVERSIZED,         /* the peer's Send does not fit a receive buffer */
    VERBS_ACCESS_VIOLATION,  /* the peer's RDMA Read or Write lies outside the memory that it may use */
    VERBS_BAD_OPERATION,     /* the device has refused another operation of the peer's; `name` says how */

    /* This host has failed. */
    VERBS_LOCKED_MEMORY_LIMIT, /* `name` is the call, and `code` its errno */
    VERBS_CALL_FAILED,         /* likewise */
    VERBS_DEVICE_FAILED,       /* `name` says how */
};

/* The details of the latest result. */
struct verbs_failure {
    enum verbs_result result;
    const char *name; /* static */
    int code;
};

struct verbs_request {
    const struct sockaddr *address;
    const uint8_t *private_data;
    uint8_t private_data_size;
    uint32_t sends, send_size;       /* the number of buffers, and the size of each */
    uint32_t receives, receive_size; /* likewise; all are posted before the request is sent */
    int cancel_fd;                   /* once it is readable, every wait ends with VERBS_CANCELLED; or -1 */
};

/* What an established connection runs on, and what the peer has said in its reply. */
struct verbs_terms {
    const char *device;
    uint8_t port;
    enum rdm1_transport transport;
    struct sockaddr_storage local;
    uint8_t private_data[VERBS_MAX_PRIVATE_DATA];
    size_t private_data_size;
};

/* What this host lacks for any connection, in a new string; NULL if it has the libraries and a device. */
char *verbs_connection_lacks(void);

/* Returns a connection even when it fails, for verbs_connection_failure and verbs_connection_close. */
struct verbs_connection *verbs_connection_open(const struct verbs_request *request, int64_t deadline,
                                               enum verbs_result *result);
/* Disconnects, deregisters all memory, and frees the connection. */
void verbs_connection_close(struct verbs_connection *connection);

const struct verbs_terms *verbs_connection_terms(const struct verbs_connection *connection);
struct verbs_failure verbs_connection_failure(const struct verbs_connection *connection);

/* Waits for a free send buffer for each message, and then posts them all in one call. */
enum verbs_result verbs_connection_send(struct verbs_connection *connection, GByteArray *const *messages,
                                        size_t count, int64_t deadline);
/*
 * Messages that came before the connection ended are still delivered. The bytes last until the next receive.
 */
enum verbs_result verbs_connection_receive(struct verbs_connection *connection, const uint8_t **bytes,
                                           size_t *size, int64_t deadline);
/* Waits until a receive, or with `to_send` a send of one message, would not have to wait. */
enum verbs_result verbs_connection_wait(struct verbs_connection *connection, bool to_send, int64_t deadline);

/* Lets the peer write the memory, or else read it. The peer names it by the rkey and its address here. */
enum verbs_result verbs_connection_register(struct verbs_connection *connection, void *memory, size_t size,
                                            bool writable, uint32_t *rkey);
void verbs_connection_deregister(struct verbs_connection *connection, uint32_t rkey);

#endif
