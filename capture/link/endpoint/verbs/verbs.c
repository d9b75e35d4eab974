/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "verbs.h"

#include "failure.h"
#include "link/endpoint/deadline.h"

enum {
    /*
     * Far above the announced inline threshold, so that an oversized reply can be reported instead of
     * breaking the connection.
     */
    RECEIVE_SIZE = 16 << 10,
    /*
     * Extra receives for unsolicited messages. With more, ping would exceed the traditional RLIMIT_MEMLOCK of
     * 64 KiB.
     */
    SPARE_RECEIVES = 2,
    /* RFC 8166 section 3.3.3: the inline threshold when a peer announces none. */
    DEFAULT_THRESHOLD = 1024,
    RETRY_MS = 100,
};

/*
 * RFC 8797: the format identifier, version 1, the flags, and the two sizes in KiB less one. The R flag stays
 * clear, because a region from ibv_reg_mr cannot be invalidated remotely.
 */
static const uint8_t private_data[RDM1_PRIVATE_DATA_SIZE] = {
    0xf6, 0xab, 0x0e, 0x18, 1, 0, VERBS_INLINE_SIZE / 1024 - 1, VERBS_INLINE_SIZE / 1024 - 1};

struct queue_pair {
    struct endpoint endpoint;
    struct verbs_connection *connection;
};

static struct verbs_connection *connection_of(const struct endpoint *e)
{
    return ((const struct queue_pair *)e)->connection;
}

/*
 * Converts a deadline for verbs/connection.h, rounding up so that a wait reaches it. Both clocks are
 * CLOCK_MONOTONIC.
 */
static int64_t microseconds(int64_t deadline)
{
    return deadline / 1000 + (deadline % 1000 > 0);
}

static void note_private_data(struct endpoint *e, enum endpoint_side side, const uint8_t *bytes, size_t size)
{
    bool found = rdm1_private_data_find(bytes, size, &e->set_up.announced[side]);

    e->set_up.private_data[side] = found ? RDM1_PRESENT : RDM1_ABSENT;
    e->set_up.announced[side].bytes = NULL;
}

static void note_info(struct endpoint *e, const struct verbs_connection_info *info)
{
    const struct rdm1_private_data *peer = &e->set_up.announced[ENDPOINT_PEER];

    e->transport = info->transport;
    e->encoding = RDM1_XDR;
    memcpy(&e->local, &info->local, sizeof e->local);
    g_snprintf(e->device, sizeof e->device, "%s port %u", info->device, info->port);
    note_private_data(e, ENDPOINT_LOCAL, private_data, sizeof private_data);
    note_private_data(e, ENDPOINT_PEER, info->private_data, info->private_data_size);
    e->max_send = CLAMP(peer->receive_size, DEFAULT_THRESHOLD, VERBS_INLINE_SIZE);
    e->max_receive = CLAMP(peer->send_size, DEFAULT_THRESHOLD, VERBS_INLINE_SIZE);
}

static enum link_result connect_queue_pair(struct endpoint *e, const union link_address *address,
                                           int64_t deadline)
{
    const struct verbs_request request = {.address = &address->any,
                                          .private_data = private_data,
                                          .private_data_size = sizeof private_data,
                                          .sends = e->config.window,
                                          .send_size = VERBS_INLINE_SIZE,
                                          .receives = e->config.window + SPARE_RECEIVES,
                                          .receive_size = RECEIVE_SIZE,
                                          .cancel_fd = e->config.cancel_fd ? *e->config.cancel_fd : -1};
    enum verbs_result result = VERBS_DONE;

    ((struct queue_pair *)e)->connection = verbs_connection_open(&request, microseconds(deadline), &result);
    if (result == VERBS_DONE)
        note_info(e, verbs_connection_info(connection_of(e)));
    /* A step that failed at the deadline may merely have run out of time. */
    if (failure_result(result) == LINK_BROKEN && clock_now() >= deadline)
        return LINK_TIMEOUT;
    return failure_result(result);
}

static enum link_result send_messages(struct endpoint *e, GByteArray *const *messages, size_t count,
                                      int timeout_ms)
{
    for (size_t i = 0; i < count; i++)
        if (messages[i]->len > e->max_send)
            return LINK_TOO_LARGE;
    return failure_result(
        verbs_connection_send(connection_of(e), messages, count, microseconds(deadline_in(timeout_ms))));
}

static enum link_result receive(struct endpoint *e, const uint8_t **bytes, size_t *size, int timeout_ms)
{
    int64_t deadline = timeout_ms > 0 ? microseconds(deadline_in(timeout_ms)) : 0;
    enum link_result result =
        failure_result(verbs_connection_receive(connection_of(e), bytes, size, deadline));

    if (result == LINK_PEER_GONE)
        events_peer_closed(&e->events, &(struct rdm1_close){.reason = RDM1_CLOSED_DISCONNECT});
    return result;
}

static enum link_result wait_for_queues(struct endpoint *e, bool to_send, int64_t deadline)
{
    return failure_result(verbs_connection_wait(connection_of(e), to_send, microseconds(deadline)));
}

static enum link_result expose(struct endpoint *e, void *memory, uint32_t size, enum endpoint_access access,
                               struct rdm1_segment *segment)
{
    *segment = (struct rdm1_segment){.length = size, .offset = (uintptr_t)memory};
    return failure_result(verbs_connection_register(connection_of(e), memory, size,
                                                    access == ENDPOINT_PEER_WRITES, &segment->handle));
}

static void revoke_region(struct endpoint *e, uint32_t handle)
{
    verbs_connection_deregister(connection_of(e), handle);
}

static void close_queue_pair(struct endpoint *e)
{
    g_clear_pointer(&((struct queue_pair *)e)->connection, verbs_connection_close);
}

static char *cause(const struct endpoint *e, enum link_result result)
{
    if (result == LINK_TOO_LARGE)
        return g_strdup_printf("the call is larger than the server's inline threshold of %zu bytes",
                               e->max_send);
    if (result == LINK_OK || result == LINK_CANCELLED)
        return g_strdup(link_result_text(result));
    return failure_describe(verbs_connection_failure(connection_of(e)), RECEIVE_SIZE);
}

const struct endpoint_ops verbs_endpoint = {
    .size = sizeof(struct queue_pair),
    .capabilities = ENDPOINT_MOVES_CHUNKS,
    .retry_ms = RETRY_MS,
    .unavailable_reason = verbs_connection_unavailable_reason,
    .connect = connect_queue_pair,
    .send = send_messages,
    .receive = receive,
    .wait = wait_for_queues,
    .expose = expose,
    .revoke = revoke_region,
    .close = close_queue_pair,
    .cause = cause,
};
