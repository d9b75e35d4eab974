/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Validates the arguments, adds and removes the RDM1 framing, and calls the link_ops. This file uses no
 * socket.
 */
#include "link.h"

#include <errno.h>
#include <string.h>

#include "core/codec/frame.h"
#include "link/endpoint/deadline.h"

/* The size of a read: enough for many small frames, while most pages of a large buffer stay untouched. */
enum {
    READ_AHEAD = 64 << 10
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool valid_config(const struct link_config *c, bool for_many)
{
    if (!c || !c->ops || !c->ops->open || !c->ops->send || !c->ops->receive || !c->ops->close)
        return false;
    if (c->address.any.sa_family != AF_INET && c->address.any.sa_family != AF_INET6)
        return false;
    if (c->connect_timeout_ms < 0 || c->rcvbuf < 0 || c->sndbuf < 0)
        return false;
    if (for_many)
        return c->ops->listen && c->role == LINK_LISTEN;
    if (c->role != LINK_LISTEN && c->role != LINK_CONNECT)
        return false;
    if (c->listener && (c->role != LINK_LISTEN || c->listener->state != LINK_LISTENING))
        return false;
    return c->receive_buffer && c->send_buffer && c->receive_buffer != c->send_buffer &&
           c->buffer_size >= RDM1_PREFIX_SIZE && c->buffer_size <= UINT32_MAX;
}

static bool valid_call(const struct link *link, bool has_pointers, int timeout_ms)
{
    return link && link->state == LINK_OPEN && has_pointers && timeout_ms >= 0;
}

static enum link_result start(struct link *link, const struct link_config *config, bool for_many)
{
    if (!link)
        return LINK_INVALID;
    if (!valid_config(config, for_many)) {
        *link = (struct link){.fd = -1};
        return LINK_INVALID;
    }
    *link = (struct link){.config = *config, .fd = -1};

    const struct link_ops *ops = link->config.ops;
    enum link_result result =
        for_many ? ops->listen(link) : ops->open(link, deadline_in(link->config.connect_timeout_ms));
    if (result == LINK_OK)
        link->state = for_many ? LINK_LISTENING : LINK_OPEN;
    return result;
}

enum link_result link_open(struct link *link, const struct link_config *config)
{
    return start(link, config, false);
}

enum link_result link_listen(struct link *listener, const struct link_config *config)
{
    return start(listener, config, true);
}

static void tap(const struct link *link, enum link_event event, const struct iovec parts[2])
{
    if (link->tap)
        link->tap(link->tap_context, event, parts, event == LINK_SENT ? link->sent_at : clock_now());
}

/* Passes the tap the bytes of the receive buffer, up to `stop`, that it has not seen yet. */
static void tap_received(struct link *link, size_t stop)
{
    size_t start = link->received_tapped;

    if (stop <= start)
        return;
    link->received_tapped = stop;
    tap(link, LINK_RECEIVED, (struct iovec[2]){{link->config.receive_buffer + start, stop - start}});
}

static void note_end(struct link *link)
{
    if (link->error == ECONNRESET || link->error == EPIPE) {
        if (!link->sent_end || !link->received_end)
            tap(link, LINK_RECEIVED_RESET, NULL);
        link->sent_end = true;
    } else if (!link->received_end) {
        tap(link, LINK_RECEIVED_END, NULL);
    }
    link->received_end = true;
}

static void note_own_end(struct link *link)
{
    if (!link->sent_end)
        tap(link, LINK_SENT_END, NULL);
    link->sent_end = true;
}

/* Sends both parts, and leaves in `parts` the bytes that were not sent. */
static enum link_result push(struct link *link, struct iovec parts[2], int64_t deadline)
{
    for (;;) {
        size_t sent = 0;

        link->sent_at = clock_now();
        enum link_result result = link->config.ops->send(link, parts, &sent, deadline);
        if (result != LINK_OK)
            return result;

        struct iovec gone[2] = {parts[0], parts[1]};
        for (int i = 0; i < 2; i++) {
            gone[i].iov_len = least(sent, parts[i].iov_len);
            sent -= gone[i].iov_len;
            parts[i].iov_len -= gone[i].iov_len;
            if (gone[i].iov_len > 0)
                parts[i].iov_base = (uint8_t *)parts[i].iov_base + gone[i].iov_len;
        }
        tap(link, LINK_SENT, gone);
        if (parts[0].iov_len + parts[1].iov_len == 0)
            return LINK_OK;
        if (clock_now() >= deadline)
            return LINK_TIMEOUT;
    }
}

static enum link_result flush(struct link *link, int64_t deadline)
{
    if (link_unsent(link) == 0)
        return LINK_OK;

    struct iovec parts[2] = {{link->config.send_buffer + link->unsent_start, link_unsent(link)}};
    enum link_result result = push(link, parts, deadline);
    link->unsent_start = link->unsent_stop - parts[0].iov_len;
    return result;
}

static enum link_result transmit(struct link *link, bool framed, const void *bytes, size_t size,
                                 int timeout_ms)
{
    if (!valid_call(link, bytes || size == 0, timeout_ms))
        return LINK_INVALID;
    if (size > link_max_message(link) + (framed ? 0 : RDM1_PREFIX_SIZE))
        return LINK_TOO_LARGE;

    uint8_t prefix[RDM1_PREFIX_SIZE];
    struct iovec parts[2] = {{prefix, framed ? sizeof prefix : 0}, {(void *)bytes, size}};
    size_t whole = parts[0].iov_len + size;
    int64_t deadline = deadline_in(timeout_ms);
    enum link_result result = flush(link, deadline);

    if (result != LINK_OK || (whole == 0 && link_is_stream(link)))
        return result;
    rdm1_prefix_write(prefix, (uint32_t)size);
    result = push(link, parts, deadline);
    if (result == LINK_OK || parts[0].iov_len + parts[1].iov_len == whole)
        return result;

    link->unsent_start = link->unsent_stop = 0;
    for (int i = 0; i < 2; i++) {
        if (parts[i].iov_len > 0 && parts[i].iov_base)
            memcpy(link->config.send_buffer + link->unsent_stop, parts[i].iov_base, parts[i].iov_len);
        link->unsent_stop += parts[i].iov_len;
    }
    return result == LINK_TIMEOUT ? LINK_UNFINISHED : result;
}

enum link_result link_send(struct link *link, const void *message, size_t size, int timeout_ms)
{
    return transmit(link, true, message, size, timeout_ms);
}

enum link_result link_send_bytes(struct link *link, const void *bytes, size_t size, int timeout_ms)
{
    return transmit(link, false, bytes, size, timeout_ms);
}

enum link_result link_flush(struct link *link, int timeout_ms)
{
    return valid_call(link, true, timeout_ms) ? flush(link, deadline_in(timeout_ms)) : LINK_INVALID;
}

/*
 * Reads once, and appends to the unread bytes. `missing` is the number of bytes that the first RDM1 frame is
 * known to lack.
 */
static enum link_result pull(struct link *link, size_t missing, int64_t deadline)
{
    uint8_t *buffer = link->config.receive_buffer;
    size_t unread = link_unread(link), size = 0;

    tap_received(link, link->received_stop);
    if (link->received_start > 0)
        memmove(buffer, buffer + link->received_start, unread);
    link->received_start = 0;
    link->received_tapped = link->received_stop = unread;

    size_t room = least(link->config.buffer_size - unread, missing > READ_AHEAD ? missing : READ_AHEAD);
    enum link_result result = link->config.ops->receive(link, buffer + unread, room, &size, deadline);
    if (result == LINK_PEER_GONE)
        note_end(link);
    if (result != LINK_OK)
        return result;
    link->received_at = clock_now();
    link->received_stop += size;
    if (!link->tap_by_frame) {
        link->received_tapped = link->received_stop;
        tap(link, LINK_RECEIVED, (struct iovec[2]){{buffer + unread, size}});
    }
    return LINK_OK;
}

static enum link_result refuse(struct link *link, enum link_result result)
{
    tap_received(link, link->received_stop);
    if (!link_is_stream(link))
        link->received_start = link->received_stop;
    return result;
}

enum link_result link_receive(struct link *link, const uint8_t **message, size_t *size, int timeout_ms)
{
    if (!valid_call(link, message && size, timeout_ms))
        return LINK_INVALID;

    int64_t deadline = deadline_in(timeout_ms);
    uint32_t max = (uint32_t)(link->config.buffer_size - RDM1_PREFIX_SIZE);

    for (bool pulled = false;; pulled = true) {
        const uint8_t *front = link->config.receive_buffer + link->received_start;
        size_t unread = link_unread(link);
        uint32_t length = 0;
        enum rdm1_prefix prefix = rdm1_prefix_read(front, unread, max, &length);
        size_t whole = RDM1_PREFIX_SIZE + (size_t)length;

        if (prefix == RDM1_PREFIX_BAD_MAGIC)
            return refuse(link, LINK_BAD_FRAME);
        if (prefix == RDM1_PREFIX_TOO_LONG)
            return refuse(link, LINK_TOO_LARGE);
        if (unread >= whole) {
            *message = front + RDM1_PREFIX_SIZE;
            *size = length;
            link->received_start += whole;
            tap_received(link, link->received_start);
            return LINK_OK;
        }
        if (!link_is_stream(link) && (unread > 0 || pulled))
            return refuse(link, LINK_BAD_FRAME);
        if (pulled && clock_now() >= deadline)
            return LINK_TIMEOUT;

        enum link_result result = pull(link, whole - unread, deadline);
        if (result != LINK_OK)
            return result;
    }
}

enum link_result link_receive_bytes(struct link *link, const uint8_t **bytes, size_t *size, int timeout_ms)
{
    if (!valid_call(link, bytes && size, timeout_ms))
        return LINK_INVALID;

    enum link_result result = link_unread(link) > 0 ? LINK_OK : pull(link, 0, deadline_in(timeout_ms));
    *bytes = link->config.receive_buffer + link->received_start;
    *size = link_unread(link);
    link->received_start = link->received_stop;
    return result;
}

enum link_result link_finish(struct link *link)
{
    if (!valid_call(link, true, 0) || link_unsent(link) > 0)
        return LINK_INVALID;
    if (link->config.ops->finish && !link->sent_end)
        link->config.ops->finish(link);
    note_own_end(link);
    return LINK_OK;
}

enum link_result link_close(struct link *link)
{
    if (!link || link->state == LINK_CLOSED)
        return LINK_INVALID;
    tap_received(link, link->received_stop);
    note_own_end(link);
    link->config.ops->close(link);
    link->state = LINK_CLOSED;
    return LINK_OK;
}

enum link_result link_abort(struct link *link)
{
    if (!valid_call(link, true, 0))
        return LINK_INVALID;
    if (link->config.ops->abort) {
        link->config.ops->abort(link);
        tap_received(link, link->received_stop);
        tap(link, LINK_SENT_RESET, NULL);
        link->sent_end = true;
    }
    return link_close(link);
}

size_t link_max_message(const struct link *link)
{
    size_t frame = link->config.buffer_size;

    return (link_is_stream(link) ? frame : least(frame, link->config.ops->max_datagram)) - RDM1_PREFIX_SIZE;
}
