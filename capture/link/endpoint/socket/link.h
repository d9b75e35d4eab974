/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A point-to-point link whose messages travel as RDM1 frames. It never allocates, never waits beyond its
 * timeout, and does not guarantee order, uniqueness or delivery. Only one thread may use a link at a time.
 */
#ifndef RDM1_LINK_LINK_H
#define RDM1_LINK_LINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/uio.h>

#include "link/endpoint/result.h"
#include "link/endpoint/socket_address.h"

enum link_role {
    LINK_LISTEN,
    LINK_CONNECT
};

enum link_event {
    LINK_SENT,
    LINK_RECEIVED,
    LINK_SENT_END,
    LINK_SENT_RESET,
    LINK_RECEIVED_END,
    LINK_RECEIVED_RESET,
};

struct link;

/*
 * The operations of a transport. They move bytes, receive only validated arguments, and return by the
 * deadline (see deadline.h).
 */
struct link_ops {
    size_t max_datagram; /* the largest datagram; 0 for a stream */
    /* Optional: binds, so that links can be opened with this one as their config.listener. */
    enum link_result (*listen)(struct link *link);
    /* Connects or accepts. After a failure there is nothing to close. */
    enum link_result (*open)(struct link *link, int64_t deadline);
    /*
     * For send and receive, LINK_OK means that at least one byte of a stream, or a whole datagram, was moved.
     */
    enum link_result (*send)(struct link *link, const struct iovec parts[2], size_t *sent, int64_t deadline);
    enum link_result (*receive)(struct link *link, uint8_t *buffer, size_t room, size_t *size,
                                int64_t deadline);
    /* Optional: half-closes the connection. */
    void (*finish)(struct link *link);
    /* Optional: makes the next `close` reset the connection. */
    void (*abort)(struct link *link);
    void (*close)(struct link *link);
};

extern const struct link_ops link_tcp, link_udp;

struct link_config {
    const struct link_ops *ops;
    void *context; /* private data for caller-defined ops */
    enum link_role role;
    union link_address address;
    /* Optional, from link_listen: accept from this listener instead of binding. */
    const struct link *listener;
    int connect_timeout_ms;
    bool connect_once;  /* return LINK_PEER_GONE when nothing listens, instead of trying again */
    int rcvbuf, sndbuf; /* the socket buffer sizes in bytes; 0 keeps the system's default */
    /*
     * The link uses these buffers until it is closed. Each holds the largest message and its 8-byte prefix.
     */
    uint8_t *receive_buffer, *send_buffer;
    size_t buffer_size;
    const int *cancel_fd; /* optional: once it is readable, every wait ends with LINK_CANCELLED */
};

/* The caller allocates this struct. It may set the tap, and read the other members. */
struct link {
    struct link_config config;
    enum {
        LINK_CLOSED,
        LINK_LISTENING,
        LINK_OPEN
    } state;
    int fd;
    union link_address local, peer;
    int rcvbuf, sndbuf; /* the sizes that the kernel granted, which can be less than requested */
    const char *failed_call;
    int error; /* errno; 0 if the peer closed the connection cleanly */

    /*
     * UDP has no handshake, so the first send is repeated while it is refused, until this deadline. It is 0
     * once the peer has been reached.
     */
    int64_t retry_send_until;
    int64_t sent_at; /* when the latest send to the transport began */
    int64_t received_at;
    bool sent_end, received_end;
    size_t received_start, received_tapped, received_stop, unsent_start, unsent_stop;

    /* The tap gets every byte as it crosses the transport. `parts` is NULL for an event without bytes. */
    void (*tap)(void *context, enum link_event event, const struct iovec parts[2], int64_t when);
    void *tap_context;
    /*
     * For a stream: the tap gets each RDM1 frame only when link_receive returns it, and any remaining bytes
     * at the close. The order of events then does not depend on how many RDM1 frames one read returned.
     */
    bool tap_by_frame;
};

/* Accepts one peer, or keeps trying to connect, for at most config->connect_timeout_ms. */
enum link_result link_open(struct link *link, const struct link_config *config);
/* Binds a listener for many peers, without waiting. A listener needs no buffers. */
enum link_result link_listen(struct link *listener, const struct link_config *config);
/* Closes the link, and discards any unsent bytes. */
enum link_result link_close(struct link *link);
/* Closes the link, and resets a stream so that the peer can send no more. */
enum link_result link_abort(struct link *link);

/* Sends one message. Here and below, a timeout of 0 means no waiting, and no timeout is infinite. */
enum link_result link_send(struct link *link, const void *message, size_t size, int timeout_ms);
/* Receives one message. *message points into the receive buffer, and is valid until the next receive. */
enum link_result link_receive(struct link *link, const uint8_t **message, size_t *size, int timeout_ms);
/* Sends the rest of an RDM1 frame after LINK_UNFINISHED. */
enum link_result link_flush(struct link *link, int timeout_ms);
/* Ends the sending half of a stream. */
enum link_result link_finish(struct link *link);

/* Like link_send and link_receive, but without the RDM1 framing: a piece of the stream, or one datagram. */
enum link_result link_send_bytes(struct link *link, const void *bytes, size_t size, int timeout_ms);
enum link_result link_receive_bytes(struct link *link, const uint8_t **bytes, size_t *size, int timeout_ms);

size_t link_max_message(const struct link *link);

static inline bool link_is_stream(const struct link *link)
{
    return link->config.ops->max_datagram == 0;
}

static inline size_t link_unsent(const struct link *link)
{
    return link->unsent_stop - link->unsent_start;
}

/*
 * Returns the number of bytes received of an incomplete RDM1 frame, after a receive that timed out or found
 * the peer gone.
 */
static inline size_t link_unread(const struct link *link)
{
    return link->received_stop - link->received_start;
}

#endif
