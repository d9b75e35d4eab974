/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The endpoint for RDM1 over TCP or UDP: a link with its buffers and its recording. serve, bridge and ping
 * --fault exist only for RDM1, and use the link directly too.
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
    struct recording *recording; /* the flow's */
    uint32_t exposed;            /* how many segments have been made up */
};

extern const struct endpoint_ops socket_endpoint;

/* The endpoint must be of this kind. */
static inline struct connection *connection_of(struct endpoint *endpoint)
{
    return (struct connection *)endpoint;
}

/* For link_listen on the config's first address. */
struct link_config connection_listener_config(const struct endpoint_config *config);
/*
 * Opens a closed connection with the listener's next peer. After a failure, only endpoint_cause is left to
 * do.
 */
enum link_result connection_accept(struct connection *connection, const struct link *listener,
                                   int timeout_ms);

/* The timeout for a send that is not meant to wait: 0, unless the send must first find a UDP peer. */
int connection_send_timeout(const struct connection *connection);
/* For poll, which ignores the entry if neither event is wanted. */
struct pollfd connection_events(const struct connection *connection, bool read, bool write);

/* Prints, once for each kind of socket buffer, that the kernel gave less than was asked for. */
void connection_report_buffers(const struct link *link);
/* The cause of a result of the link's, in a new string. */
char *connection_cause(const struct link *link, enum link_result result);

#endif
