/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Socket helpers for the TCP and UDP transports. Every socket is non-blocking. */
#ifndef RDM1_LINK_SOCKET_H
#define RDM1_LINK_SOCKET_H

#include <poll.h>

#include "link.h"

enum {
    /* The pause between two attempts to reach a peer that does not listen yet. */
    SOCKET_RETRY_MS = 20,
    /* The largest UDP payload over IPv4; IPv6 would allow 20 bytes more. */
    SOCKET_MAX_DATAGRAM = 65507,
};

/*
 * Stores errno and the system call's name in the link. Returns LINK_PEER_GONE or LINK_FAILED, depending on
 * errno.
 */
enum link_result socket_error(struct link *link, const char *call);

/* Each of these functions closes link->fd on failure. */
enum link_result socket_abandon(struct link *link, const char *call);
enum link_result socket_create(struct link *link, int type);
enum link_result socket_apply_buffers(struct link *link);
enum link_result socket_bind(struct link *link);
enum link_result socket_learn_local(struct link *link);

/* Waits for one of at most two descriptors. A negative descriptor is ignored. */
enum link_result socket_wait_any(struct link *link, const struct pollfd *fds, size_t count, int64_t deadline);
enum link_result socket_wait(struct link *link, int fd, short events, int64_t deadline);
/* Waits before the next attempt to connect. Returns LINK_TIMEOUT when the deadline leaves no time for one. */
enum link_result socket_pause(struct link *link, int64_t deadline);

enum link_result socket_send_message(struct link *link, int fd, const struct msghdr *message, size_t *sent,
                                     int64_t deadline);
enum link_result socket_send(struct link *link, const struct iovec parts[2], size_t *sent, int64_t deadline);
enum link_result socket_receive(struct link *link, uint8_t *buffer, size_t room, size_t *size,
                                int64_t deadline);
void socket_close(struct link *link);

#endif
