/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The active end of a reliable RDMA connection, set up through librdmacm. It sends and receives messages, and
 * lets the peer read and write registered memory. It knows nothing of RPC. Deadlines are values of
 * g_get_monotonic_time.
 */
#ifndef RDM1_VERBS_CONNECTION_H
#define RDM1_VERBS_CONNECTION_H

#include <netinet/in.h>

#include "core/base/endpoint.h"

enum {
    /*
     * The most private data that an InfiniBand REP carries. Longer private data from iWARP is truncated to
     * this size.
     */
    VERBS_MAX_PRIVATE_DATA = 196
};

enum verbs_result {
    VERBS_DONE,
    VERBS_TIMED_OUT,
    VERBS_CANCELLED,

    /* The set-up has failed. */
    VERBS_NO_ROUTE,           /* this host's IP routing table has no route */
    VERBS_NO_DEVICE_ON_ROUTE, /* the route leaves by a network interface without an RDMA device */
    VERBS_NO_HOST,            /* nothing answers ARP or neighbour discovery */
    VERBS_NO_PATH,            /* route resolution found no path through the fabric */
    VERBS_NO_ANSWER,          /* the connection request got no answer */
    VERBS_NO_LISTENER,
    VERBS_CONSUMER_REJECTED, /* the listening program rejected the connection */
    VERBS_REJECTED,          /* the peer's connection manager sent a REJ; `code` is its reason */
    VERBS_SET_UP_FAILED,     /* `code` is an errno */

    /* The connection has ended. */
    VERBS_DISCONNECTED,
    VERBS_RETRIES_EXCEEDED,
    VERBS_NO_RECEIVE_POSTED, /* RNR retries were exhausted for a local Send */
    VERBS_SEND_REFUSED,      /* `name` is the completion's status */
    VERBS_OVERSIZED,         /* the peer's Send does not fit a receive buffer */
    VERBS_ACCESS_VIOLATION,  /* the peer's RDMA Read or Write is outside the memory that it may access */
    VERBS_BAD_OPERATION,     /* the device has refused another operation of the peer; `name` is the reason */

    /* A local failure. */
    VERBS_LOCKED_MEMORY_LIMIT, /* `name` is the library call, and `code` its errno */
    VERBS_CALL_FAILED,         /* `name` is the library call, and `code` its errno */
    VERBS_DEVICE_FAILED,       /* `name` describes the failure */
};

/* The details of a result. */
struct verbs_failure {
    enum verbs_result result;
    const char *name; /* a static string */
    int code;
};

struct verbs_request {
    const struct sockaddr *address;
    const uint8_t *private_data;
    uint8_t private_data_size;
    uint32_t sends, send_size; /* the number of send buffers, and the size of each */
    /* The same for receive buffers, which are all posted before connecting. */
    uint32_t receives, receive_size;
    int cancel_fd; /* once it is readable, every wait ends with VERBS_CANCELLED; or -1 */
};

/* The local port of an established connection, and the private data of the peer's reply. */
struct verbs_connection_info {
    const char *device;
    uint8_t port;
    enum rdm1_transport transport;
    struct sockaddr_storage local;
    uint8_t private_data[VERBS_MAX_PRIVATE_DATA];
    size_t private_data_size;
};

/*
 * Returns a new string that says why this host cannot open an RDMA connection, or NULL if it has the
 * libraries and a device.
 */
char *verbs_connection_unavailable_reason(void);

/*
 * Connects, and sets *result. It returns a connection even on failure, for verbs_connection_failure and
 * verbs_connection_close.
 */
struct verbs_connection *verbs_connection_open(const struct verbs_request *request, int64_t deadline,
                                               enum verbs_result *result);
/* Disconnects, deregisters all memory, and frees the connection. */
void verbs_connection_close(struct verbs_connection *connection);

const struct verbs_connection_info *verbs_connection_info(const struct verbs_connection *connection);
struct verbs_failure verbs_connection_failure(const struct verbs_connection *connection);

/* Waits for a free send buffer for each message, and then posts them all in one call. */
enum verbs_result verbs_connection_send(struct verbs_connection *connection, GByteArray *const *messages,
                                        size_t count, int64_t deadline);
/*
 * Receives one message, whose bytes are valid until the next receive. Messages that arrived before the
 * connection ended are still delivered.
 */
enum verbs_result verbs_connection_receive(struct verbs_connection *connection, const uint8_t **bytes,
                                           size_t *size, int64_t deadline);
/* Waits until a receive, or with `to_send` a send of one message, would not block. */
enum verbs_result verbs_connection_wait(struct verbs_connection *connection, bool to_send, int64_t deadline);

/*
 * Registers memory for the peer's RDMA Writes if `writable`, and otherwise for its RDMA Reads. The peer
 * addresses the memory by *rkey and the local virtual address.
 */
enum verbs_result verbs_connection_register(struct verbs_connection *connection, void *memory, size_t size,
                                            bool writable, uint32_t *rkey);
void verbs_connection_deregister(struct verbs_connection *connection, uint32_t rkey);

#endif
