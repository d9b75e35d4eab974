/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The endpoint for RDM1 over TCP or UDP: a link with its buffers and its recording. serve, bridge and ping
 * --fault support only RDM1, and also use the link directly.
 */
#ifndef RDM1_LINK_ENDPOINT_SOCKET_CONNECTION_H
#define RDM1_LINK_ENDPOINT_SOCKET_CONNECTION_H

#include <poll.h>

#include "link.h"
#include "link/endpoint/endpoint.h"

struct connection {
    struct endpoint endpoint;
    struct link link;
    struct flow *flow;           /* NULL unless the connection is recorded */
    struct recording *recording; /* the recording that `flow` writes to */
    uint32_t exposed;            /* the number of dummy segments returned so far */
};

extern const struct endpoint_ops socket_endpoint;

/* `endpoint` must be a socket_endpoint. */
static inline struct connection *connection_of(struct endpoint *endpoint)
{
    return (struct connection *)endpoint;
}

/* Returns the configuration for link_listen, on the first address of `config`. */
struct link_config connection_listener_config(const struct endpoint_config *config);
/*
 * Accepts the listener's next peer into a closed connection. After a failure there is nothing to close, and
 * endpoint_cause explains the result.
 */
enum link_result connection_accept(struct connection *connection, const struct link *listener,
                                   int timeout_ms);

/*
 * Returns the timeout for a non-blocking send: 0, unless the first UDP datagram must be repeated until the
 * peer listens.
 */
int connection_send_timeout(const struct connection *connection);
/* Returns the connection's entry for poll, which ignores the entry if neither event is wanted. */
struct pollfd connection_events(const struct connection *connection, bool read, bool write);

/*
 * Warns if the kernel granted a smaller socket buffer than requested, at most once for each of the two
 * buffers.
 */
void connection_warn_small_buffers(const struct link *link);
/* Explains a result of the link, in a new string. */
char *connection_cause(const struct link *link, enum link_result result);

#endif
