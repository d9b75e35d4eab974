/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "socket.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "link/endpoint/deadline.h"

enum link_result socket_error(struct link *link, const char *call)
{
    link->error = errno;
    link->failed_call = call;
    switch (link->error) {
    case ECONNREFUSED:
    case ECONNRESET:
    case ECONNABORTED:
    case EHOSTUNREACH:
    case ENETUNREACH:
    case ENOTCONN:
    case EPIPE:
    case ETIMEDOUT:
        return LINK_PEER_GONE;
    default:
        return LINK_FAILED;
    }
}

void socket_close(struct link *link)
{
    if (link->fd >= 0)
        close(link->fd);
    link->fd = -1;
}

enum link_result socket_abandon(struct link *link, const char *call)
{
    enum link_result result = socket_error(link, call);

    socket_close(link);
    return result;
}

static bool apply_buffer(int fd, int option, int requested, int *confirmed)
{
    socklen_t size = sizeof *confirmed;

    if (requested > 0 && setsockopt(fd, SOL_SOCKET, option, &requested, sizeof requested) != 0)
        return false;
    if (getsockopt(fd, SOL_SOCKET, option, confirmed, &size) != 0)
        return false;
    *confirmed /= 2; /* Linux doubles the request for its own bookkeeping: socket(7) */
    return true;
}

enum link_result socket_apply_buffers(struct link *link)
{
    if (!apply_buffer(link->fd, SO_RCVBUF, link->config.rcvbuf, &link->rcvbuf))
        return socket_abandon(link, "SO_RCVBUF");
    if (!apply_buffer(link->fd, SO_SNDBUF, link->config.sndbuf, &link->sndbuf))
        return socket_abandon(link, "SO_SNDBUF");
    return LINK_OK;
}

/* The buffer sizes are set before the socket connects, because the TCP handshake fixes the window scale. */
enum link_result socket_create(struct link *link, int type)
{
    link->fd = socket(link->config.address.any.sa_family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    return link->fd < 0 ? socket_abandon(link, "socket") : socket_apply_buffers(link);
}

enum link_result socket_learn_local(struct link *link)
{
    socklen_t size = sizeof link->local;

    if (getsockname(link->fd, &link->local.any, &size) != 0)
        return socket_abandon(link, "getsockname");
    return LINK_OK;
}

enum link_result socket_bind(struct link *link)
{
    if (bind(link->fd, &link->config.address.any, socket_address_size(&link->config.address)) != 0)
        return socket_abandon(link, "bind");
    return socket_learn_local(link);
}

enum link_result socket_wait_any(struct link *link, const struct pollfd *fds, size_t count, int64_t deadline)
{
    struct pollfd all[3] = {{link->config.cancel_fd ? *link->config.cancel_fd : -1, POLLIN, 0}};

    memcpy(all + 1, fds, count * sizeof *fds);
    for (;;) {
        int64_t left = deadline - deadline_first(clock_now(), deadline);
        struct timespec wait = {left / SECOND_NS, left % SECOND_NS};
        int ready = ppoll(all, count + 1, &wait, NULL);

        if (ready >= 0)
            return all[0].revents ? LINK_CANCELLED : ready > 0 ? LINK_OK : LINK_TIMEOUT;
        if (errno != EINTR)
            return socket_error(link, "poll");
    }
}

enum link_result socket_wait(struct link *link, int fd, short events, int64_t deadline)
{
    return socket_wait_any(link, &(struct pollfd){fd, events, 0}, 1, deadline);
}

enum link_result socket_pause(struct link *link, int64_t deadline)
{
    enum link_result result =
        socket_wait(link, -1, 0, deadline_first(deadline_in(SOCKET_RETRY_MS), deadline));

    return result == LINK_TIMEOUT && clock_now() < deadline ? LINK_OK : result;
}

/*
 * Handles a failed system call, and waits if the call would have blocked. LINK_OK means that the caller
 * should retry.
 */
static enum link_result recover(struct link *link, const char *call, int fd, short events, int64_t deadline)
{
    if (errno != EAGAIN && errno != EINTR)
        return socket_error(link, call);
    return clock_now() >= deadline ? LINK_TIMEOUT : socket_wait(link, fd, events, deadline);
}

enum link_result socket_send_message(struct link *link, int fd, const struct msghdr *message, size_t *sent,
                                     int64_t deadline)
{
    enum link_result result = LINK_OK;

    while (result == LINK_OK) {
        link->sent_at = clock_now();
        ssize_t count = sendmsg(fd, message, MSG_NOSIGNAL);
        if (count >= 0) {
            *sent = (size_t)count;
            break;
        }
        result = recover(link, "send", fd, POLLOUT, deadline);
    }
    return result;
}

enum link_result socket_send(struct link *link, const struct iovec parts[2], size_t *sent, int64_t deadline)
{
    struct msghdr message = {.msg_iov = (struct iovec *)parts, .msg_iovlen = 2};

    return socket_send_message(link, link->fd, &message, sent, deadline);
}

enum link_result socket_receive(struct link *link, uint8_t *buffer, size_t room, size_t *size,
                                int64_t deadline)
{
    enum link_result result = LINK_OK;

    while (result == LINK_OK) {
        ssize_t count = recv(link->fd, buffer, room, link_is_stream(link) ? 0 : MSG_TRUNC);
        if (count == 0 && link_is_stream(link)) {
            link->error = 0;
            return LINK_PEER_GONE;
        }
        if (count >= 0) {
            *size = (size_t)count;
            return *size > room ? LINK_TOO_LARGE : LINK_OK;
        }
        result = recover(link, "receive", link->fd, POLLIN, deadline);
    }
    return result;
}
