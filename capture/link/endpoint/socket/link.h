/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A point-to-point link whose messages travel as RDM1 frames. It never allocates, never waits longer than
 * it is told to, and promises no order, uniqueness or delivery. A link belongs to one thread at a time.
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

/* A transport. It moves bytes, gets only validated arguments, and returns by the deadline (deadline.h). */
struct link_ops {
    size_t max_datagram; /* 0 for a stream */
    /* Optional: binds, so that links can be opened with this one as their config.listener. */
    enum link_result (*listen)(struct link *link);
    /* Leaves nothing to close when it fails. */
    enum link_result (*open)(struct link *link, int64_t deadline);
    /* OK means at least one byte of a stream, or the whole datagram. */
    enum link_result (*send)(struct link *link, const struct iovec parts[2], size_t *sent, int64_t deadline);
    enum link_result (*receive)(struct link *link, uint8_t *buffer, size_t room, size_t *size,
                                int64_t deadline);
    /* Optional: tells the peer that nothing more will be sent. */
    void (*finish)(struct link *link);
    /* Optional: makes the close that follows a reset. */
    void (*abort)(struct link *link);
    void (*close)(struct link *link);
};

extern const struct link_ops link_tcp, link_udp;

struct link_config {
    const struct link_ops *ops;
    void *context; /* for ops of the caller's own */
    enum link_role role;
    union link_address address;
    const struct link *listener; /* optional, from link_listen: accept there instead of binding */
    int connect_timeout_ms;
    int rcvbuf, sndbuf; /* socket buffer bytes; 0 leaves the system's choice */
    /* The link's until it is closed. Each holds the largest message and its 8-byte prefix. */
    uint8_t *receive_buffer, *send_buffer;
    size_t buffer_size;
    const int *cancel_fd; /* optional: once it is readable, every wait ends with LINK_CANCELLED */
};

/* The caller's storage. The caller may set the tap and read the rest. */
struct link {
    struct link_config config;
    enum {
        LINK_CLOSED,
        LINK_LISTENING,
        LINK_OPEN
    } state;
    int fd;
    union link_address local, peer;
    int rcvbuf, sndbuf; /* confirmed, in the units of the request; they can be below it */
    const char *failed_call;
    int error; /* errno; 0 when the peer closed in good order */

    /* Without a handshake, the first send goes on looking for the peer until this deadline; then 0. */
    int64_t seeking_until;
    int64_t sent_at; /* when the transport was last handed bytes that it took */
    int64_t received_at;
    bool sent_end, received_end;
    size_t received_start, received_tapped, received_stop, unsent_start, unsent_stop;

    /* Sees every byte as it crosses the transport. `parts` is NULL for an event without bytes. */
    void (*tap)(void *context, enum link_event event, const struct iovec parts[2], int64_t when);
    void *tap_context;
    /*
     * For a stream: the tap sees each received frame when link_receive reaches it, and at the close what it
     * never reached. The order of events then does not depend on how many frames one read returned.
     */
    bool tap_by_frame;
};

/* Accepts one peer, or keeps trying to connect, for at most config->connect_timeout_ms. */
enum link_result link_open(struct link *link, const struct link_config *config);
/* Binds for many peers, without waiting. It needs no buffers. */
enum link_result link_listen(struct link *listener, const struct link_config *config);
/* Drops what is unsent. */
enum link_result link_close(struct link *link);
/* Closes, and resets a stream: the peer can send no more. */
enum link_result link_abort(struct link *link);

/* A timeout of 0 does what can be done at once; there is none that means "for ever". */
enum link_result link_send(struct link *link, const void *message, size_t size, int timeout_ms);
/* *message lies in the receive buffer, until the next receive. */
enum link_result link_receive(struct link *link, const uint8_t **message, size_t *size, int timeout_ms);
/* Sends what LINK_UNFINISHED left. */
enum link_result link_flush(struct link *link, int timeout_ms);
/* Ends the sending half of a stream. */
enum link_result link_finish(struct link *link);

/* The same without the framing: a piece of the stream, or one datagram. */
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

/* After a receive that timed out or found the peer gone: the bytes of an incomplete frame. */
static inline size_t link_unread(const struct link *link)
{
    return link->received_stop - link->received_start;
}

#endif
