/* SPDX-License-Identifier: GPL-2.0-or-later */
#include <errno.h>
#include <netinet/tcp.h>

#include "link/endpoint/deadline.h"
#include "socket.h"

static bool enable(const struct link *link, int level, int option)
{
    return setsockopt(link->fd, level, option, &(int){1}, sizeof(int)) == 0;
}

static enum link_result establish(struct link *link)
{
    if (!enable(link, IPPROTO_TCP, TCP_NODELAY) || !enable(link, SOL_SOCKET, SO_KEEPALIVE))
        return socket_abandon(link, "setsockopt");
    return socket_learn_local(link);
}

static enum link_result tcp_listen(struct link *link)
{
    enum link_result result = socket_create(link, SOCK_STREAM);

    if (result != LINK_OK)
        return result;
    if (!enable(link, SOL_SOCKET, SO_REUSEADDR))
        return socket_abandon(link, "SO_REUSEADDR");
    result = socket_bind(link);
    if (result == LINK_OK && listen(link->fd, SOMAXCONN) != 0)
        return socket_abandon(link, "listen");
    return result;
}

static enum link_result accept_from(struct link *link, int listener, int64_t deadline)
{
    for (;;) {
        socklen_t size = sizeof link->peer;

        link->fd = accept4(listener, &link->peer.any, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (link->fd >= 0)
            break;
        if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)
            return socket_error(link, "accept");

        enum link_result result = socket_wait(link, listener, POLLIN, deadline);
        if (result != LINK_OK)
            return result;
    }

    enum link_result result = socket_apply_buffers(link);
    return result == LINK_OK ? establish(link) : result;
}

static enum link_result accept_one(struct link *link, int64_t deadline)
{
    enum link_result result = tcp_listen(link);

    if (result == LINK_OK) {
        struct link listener = *link;
        result = accept_from(link, listener.fd, deadline);
        socket_close(&listener);
    }
    return result;
}

static void tcp_abort(struct link *link)
{
    setsockopt(link->fd, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
}

static enum link_result connect_once(struct link *link, int64_t deadline)
{
    enum link_result result = socket_create(link, SOCK_STREAM);
    int error = 0;

    if (result != LINK_OK)
        return result;
    link->peer = link->config.address;
    if (connect(link->fd, &link->peer.any, socket_address_size(&link->peer)) != 0 && errno != EINPROGRESS)
        return socket_abandon(link, "connect");
    result = socket_wait(link, link->fd, POLLOUT, deadline);
    if (result != LINK_OK) {
        socket_close(link);
        return result;
    }
    if (getsockopt(link->fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error}) != 0)
        return socket_abandon(link, "SO_ERROR");
    /*
     * ECONNRESET and EPIPE mean that the peer accepted and then closed, so the connection counts as
     * established.
     */
    if (error == 0 || error == ECONNRESET || error == EPIPE) {
        result = establish(link);
        if (result != LINK_OK || !socket_address_equal(&link->local, &link->peer))
            return result;
        /*
         * The socket has connected to itself, because the kernel picked the destination port as its source
         * port. A reset frees that port for the listener at once.
         */
        tcp_abort(link);
        error = ECONNREFUSED;
    }
    errno = error;
    return socket_abandon(link, "connect");
}

static enum link_result tcp_open(struct link *link, int64_t deadline)
{
    if (link->config.listener)
        return accept_from(link, link->config.listener->fd, deadline);
    if (link->config.role == LINK_LISTEN)
        return accept_one(link, deadline);
    for (;;) {
        enum link_result result = connect_once(link, deadline);
        if (result != LINK_PEER_GONE || link->config.connect_once)
            return result;
        result = socket_pause(link, deadline);
        if (result != LINK_OK)
            return result;
    }
}

static void tcp_finish(struct link *link)
{
    shutdown(link->fd, SHUT_WR);
}

const struct link_ops link_tcp = {
    .listen = tcp_listen,
    .open = tcp_open,
    .send = socket_send,
    .receive = socket_receive,
    .finish = tcp_finish,
    .abort = tcp_abort,
    .close = socket_close,
};
