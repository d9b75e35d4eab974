/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stand-in device's handling of the peer's packets. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "standin.h"

void put_packet(const struct identifier *id, struct packet packet, const void *bytes)
{
    send(id->wire, &packet, sizeof packet, MSG_NOSIGNAL | (packet.length > 0 ? MSG_MORE : 0));
    if (packet.length > 0)
        send(id->wire, bytes, packet.length, MSG_NOSIGNAL);
}

static bool take_bytes(const struct identifier *id, void *bytes, size_t size)
{
    return size == 0 || recv(id->wire, bytes, size, MSG_WAITALL) == (ssize_t)size;
}

/* The peer sees a NAK or a Terminate, and disconnects. */
static void break_connection(struct identifier *id)
{
    fail_queue_pair(id);
    shutdown(id->wire, SHUT_RDWR);
}

static void take_send(struct identifier *id, const struct packet *packet, const uint8_t *bytes)
{
    /* RoCE answers with an RNR NAK, and the peer retransmits. */
    while (id->receive_count == 0 && !id->failed && !device_is("iwarp"))
        pthread_cond_wait(&posted, &lock);
    if (id->failed)
        return;
    if (id->receive_count == 0) {
        raise_async_event(IBV_EVENT_QP_FATAL);
        break_connection(id);
        return;
    }

    struct receive receive = id->receives[id->first_receive++ % id->capacity.max_recv_wr];
    /* A region from ibv_reg_mr cannot be invalidated. */
    enum ibv_wc_status status = packet->length > receive.buffer.length ? IBV_WC_LOC_LEN_ERR
                                : packet->kind == WIRE_SEND_INVALIDATE ? IBV_WC_REM_INV_REQ_ERR
                                                                       : IBV_WC_SUCCESS;
    uint8_t *buffer =
        find_memory(receive.buffer.lkey, false, receive.buffer.addr, packet->length, IBV_ACCESS_LOCAL_WRITE);

    id->receive_count--;
    if (status == IBV_WC_SUCCESS && !buffer)
        mistake(EFAULT, "a receive buffer was deregistered while it was posted");
    else if (status == IBV_WC_SUCCESS)
        memcpy(buffer, bytes, packet->length);
    complete(id, receive.id, IBV_WC_RECV, status, packet->length);
    if (status != IBV_WC_SUCCESS)
        break_connection(id);
}

static void take_transfer(struct identifier *id, const struct packet *packet, const uint8_t *bytes)
{
    bool write = packet->kind == WIRE_WRITE;
    uint8_t *memory = find_memory(packet->key, true, packet->offset, packet->length,
                                  write ? IBV_ACCESS_REMOTE_WRITE : IBV_ACCESS_REMOTE_READ);

    if (!memory) {
        raise_async_event(IBV_EVENT_QP_ACCESS_ERR);
        break_connection(id);
    } else if (write) {
        memcpy(memory, bytes, packet->length);
    } else {
        put_packet(id, (struct packet){.kind = WIRE_READ_RESPONSE, .length = packet->length}, memory);
    }
}

static void take_packet(struct identifier *id, const struct packet *packet, const uint8_t *bytes)
{
    switch (packet->kind) {
    case WIRE_ACCEPT:
        id->state = ESTABLISHED;
        raise_cm_event(id, RDMA_CM_EVENT_ESTABLISHED, 0, bytes, packet->length);
        break;
    case WIRE_REJECT:
        id->state = ROUTE_RESOLVED;
        raise_cm_event(id, RDMA_CM_EVENT_REJECTED, device_is("iwarp") ? -ECONNRESET : (int)packet->key, NULL,
                       0);
        break;
    case WIRE_SEND:
    case WIRE_SEND_INVALIDATE:
        take_send(id, packet, bytes);
        break;
    case WIRE_UNPLUG:
        raise_async_event(IBV_EVENT_DEVICE_FATAL);
        break_connection(id);
        break;
    default:
        take_transfer(id, packet, bytes);
    }
}

/*
 * When an iWARP connection closes, the queue pair is flushed. On RoCE its state is unchanged until
 * rdma_disconnect.
 */
static void take_close(struct identifier *id)
{
    if (id->state == CONNECTING)
        raise_cm_event(id, RDMA_CM_EVENT_REJECTED, -ECONNRESET, NULL, 0);
    if (id->state != ESTABLISHED)
        return;
    if (device_is("iwarp"))
        fail_queue_pair(id);
    id->state = ENDED;
    raise_cm_event(id, RDMA_CM_EVENT_DISCONNECTED, 0, NULL, 0);
}

void *run_device(void *identifier)
{
    struct identifier *id = identifier;
    struct packet packet;
    sigset_t all;

    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    for (bool open = true; open && take_bytes(id, &packet, sizeof packet);) {
        size_t size = packet.kind == WIRE_READ ? 0 : packet.length;
        uint8_t *bytes = malloc(size + 1);

        open = take_bytes(id, bytes, size);
        pthread_mutex_lock(&lock);
        if (open && !id->failed)
            take_packet(id, &packet, bytes);
        pthread_mutex_unlock(&lock);
        free(bytes);
    }
    pthread_mutex_lock(&lock);
    take_close(id);
    pthread_mutex_unlock(&lock);
    return NULL;
}
