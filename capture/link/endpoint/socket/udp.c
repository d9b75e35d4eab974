/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <errno.h>

#include "link/endpoint/deadline.h"
#include "socket.h"

/* How long to wait for an ICMP Port Unreachable before the first datagram counts as delivered. */
enum {
    REFUSAL_WAIT_MS = 200
};

static enum link_result udp_listen(struct link *link)
{
    enum link_result result = socket_create(link, SOCK_DGRAM);

    return result == LINK_OK ? socket_bind(link) : result;
}

/* The sender of the first datagram becomes the peer. That datagram stays queued for the first receive. */
static enum link_result await_peer(struct link *link, int64_t deadline)
{
    enum link_result result = udp_listen(link);

    while (result == LINK_OK &&
           recvfrom(link->fd, NULL, 0, MSG_PEEK, &link->peer.any, &(socklen_t){sizeof link->peer}) < 0)
        result =
            errno == EAGAIN ? socket_wait(link, link->fd, POLLIN, deadline) : socket_error(link, "receive");
    if (result != LINK_OK)
        socket_close(link);
    return result;
}

static enum link_result udp_open(struct link *link, int64_t deadline)
{
    if (link->config.listener)
        return LINK_INVALID; /* UDP has no accept; see udp_peers.h */

    bool connects = link->config.role == LINK_CONNECT;
    link->peer = link->config.address;
    link->retry_send_until = connects ? deadline : 0;

    enum link_result result = connects ? socket_create(link, SOCK_DGRAM) : await_peer(link, deadline);
    if (result != LINK_OK)
        return result;
    if (connect(link->fd, &link->peer.any, socket_address_size(&link->peer)) != 0)
        return socket_abandon(link, "connect");
    return socket_learn_local(link);
}

static enum link_result await_refusal(struct link *link, int64_t deadline)
{
    int error = 0;

    socket_wait(link, link->fd, POLLIN, deadline_first(deadline_in(REFUSAL_WAIT_MS), deadline));
    if (getsockopt(link->fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error}) != 0)
        return socket_error(link, "SO_ERROR");
    errno = error;
    return error ? socket_error(link, "send") : LINK_OK;
}

/*
 * RDM1 has no handshake, so the first datagram serves as the attempt to connect, and is repeated while it is
 * refused.
 */
static enum link_result udp_send(struct link *link, const struct iovec parts[2], size_t *sent,
                                 int64_t deadline)
{
    while (link->retry_send_until) {
        enum link_result result = socket_send(link, parts, sent, deadline);
        if (result == LINK_OK)
            result = await_refusal(link, deadline);
        if (result == LINK_OK)
            link->retry_send_until = 0;
        if (result != LINK_PEER_GONE)
            return result;
        result = socket_pause(link, deadline_first(deadline, link->retry_send_until));
        if (result != LINK_OK)
            return result == LINK_TIMEOUT && clock_now() >= link->retry_send_until ? LINK_PEER_GONE : result;
    }
    return socket_send(link, parts, sent, deadline);
}

const struct link_ops link_udp = {
    .max_datagram = SOCKET_MAX_DATAGRAM,
    .listen = udp_listen,
    .open = udp_open,
    .send = udp_send,
    .receive = socket_receive,
    .close = socket_close,
};
