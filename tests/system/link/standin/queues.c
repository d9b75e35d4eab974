/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Completion queues and their channels, and the two queues of a queue pair. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "standin.h"

struct ibv_comp_channel *ibv_create_comp_channel(struct ibv_context *context)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;

    struct channel *channel = malloc(sizeof *channel);
    *channel = (struct channel){{context, ends[0], 0}, ends[1]};
    objects++;
    return &channel->channel;
}

int ibv_destroy_comp_channel(struct ibv_comp_channel *channel)
{
    if (channel->refcnt > 0)
        return mistake(EBUSY, "the channel has a completion queue");
    close(channel->fd);
    close(((struct channel *)channel)->write_end);
    free(channel);
    objects--;
    return 0;
}

struct ibv_cq *ibv_create_cq(struct ibv_context *context, int cqe, void *cq_context,
                             struct ibv_comp_channel *channel, int comp_vector)
{
    struct completions *cq = malloc(sizeof *cq);

    (void)comp_vector;
    *cq = (struct completions){{context, channel, cq_context, .cqe = cqe},
                               .entries = calloc((size_t)cqe, sizeof *cq->entries)};
    channel->refcnt++;
    objects++;
    return &cq->cq;
}

int ibv_destroy_cq(struct ibv_cq *cq)
{
    struct completions *own = (struct completions *)cq;

    if (own->user || own->unacknowledged > 0)
        return mistake(EBUSY, "the completion queue has a queue pair, or an event that was not acknowledged");
    cq->channel->refcnt--;
    free(own->entries);
    free(own);
    objects--;
    return 0;
}

int ibv_get_cq_event(struct ibv_comp_channel *channel, struct ibv_cq **cq, void **cq_context)
{
    if (read(channel->fd, cq, sizeof(void *)) < 0)
        return -1;
    *cq_context = (*cq)->cq_context;
    ((struct completions *)*cq)->unacknowledged++;
    return 0;
}

void ibv_ack_cq_events(struct ibv_cq *cq, unsigned int nevents)
{
    ((struct completions *)cq)->unacknowledged -= nevents;
}

const char *ibv_wc_status_str(enum ibv_wc_status status)
{
    return status == IBV_WC_REM_INV_REQ_ERR ? "remote invalid request error" : "local error";
}

int req_notify_cq(struct ibv_cq *cq, int solicited_only)
{
    pthread_mutex_lock(&lock);
    ((struct completions *)cq)->armed = !solicited_only;
    pthread_mutex_unlock(&lock);
    return 0;
}

void complete(struct identifier *id, uint64_t wr_id, enum ibv_wc_opcode opcode, enum ibv_wc_status status,
              uint32_t length)
{
    struct completions *cq = (struct completions *)(opcode == IBV_WC_SEND ? id->qp.send_cq : id->qp.recv_cq);

    if (cq->count == (uint32_t)cq->cq.cqe) {
        mistake(ENOSPC, "the completion queue has overrun");
        return;
    }
    cq->entries[(cq->first + cq->count++) % (uint32_t)cq->cq.cqe] =
        (struct ibv_wc){wr_id, status, opcode, .byte_len = length};
    /* Only the first completion after the request raises an event. */
    if (cq->armed && write(((struct channel *)cq->cq.channel)->write_end, &cq, sizeof(void *)) < 0)
        abort();
    cq->armed = false;
}

int poll_cq(struct ibv_cq *cq, int most, struct ibv_wc *completions)
{
    struct completions *own = (struct completions *)cq;
    int count = 0;

    pthread_mutex_lock(&lock);
    for (; count < most && own->count > 0; count++, own->count--) {
        completions[count] = own->entries[own->first];
        own->first = (own->first + 1) % (uint32_t)cq->cqe;
        own->user->sends -= completions[count].opcode == IBV_WC_SEND;
        /* A failed completion has no valid opcode. */
        if (completions[count].status != IBV_WC_SUCCESS)
            completions[count].opcode = IBV_WC_BIND_MW;
    }
    pthread_mutex_unlock(&lock);
    return count;
}

void fail_queue_pair(struct identifier *id)
{
    id->failed = true;
    for (; id->receive_count > 0; id->receive_count--)
        complete(id, id->receives[id->first_receive++ % id->capacity.max_recv_wr].id, IBV_WC_RECV,
                 IBV_WC_WR_FLUSH_ERR, 0);
    pthread_cond_broadcast(&posted);
}

static int post_one_receive(struct identifier *id, const struct ibv_recv_wr *request)
{
    const struct ibv_sge *buffer = request->sg_list;

    if (id->failed && device_is("iwarp"))
        return ENOTCONN;
    if (request->num_sge != 1 ||
        !find_memory(buffer->lkey, false, buffer->addr, buffer->length, IBV_ACCESS_LOCAL_WRITE))
        return mistake(EINVAL, "a receive buffer is not registered for writing");
    if (id->receive_count == id->capacity.max_recv_wr)
        return mistake(ENOMEM, "the receive queue is full");
    id->receives[(id->first_receive + id->receive_count++) % id->capacity.max_recv_wr] =
        (struct receive){request->wr_id, *buffer};
    if (id->failed)
        fail_queue_pair(id);
    pthread_cond_broadcast(&posted);
    return 0;
}

int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *request, struct ibv_recv_wr **refused)
{
    int number = 0;

    pthread_mutex_lock(&lock);
    while (request && (number = post_one_receive(qp->qp_context, request)) == 0)
        request = request->next;
    *refused = request;
    pthread_mutex_unlock(&lock);
    return number;
}

static int post_one_send(struct identifier *id, const struct ibv_send_wr *request)
{
    const struct ibv_sge *buffer = request->sg_list;
    const uint8_t *bytes =
        request->num_sge == 1 ? find_memory(buffer->lkey, false, buffer->addr, buffer->length, 0) : NULL;

    if (id->failed && device_is("iwarp"))
        return ENOTCONN;
    if (id->state < ESTABLISHED || request->opcode != IBV_WR_SEND || !bytes)
        return mistake(EINVAL, "a Send comes before the connection, or is not from registered memory");
    if (id->sends == id->capacity.max_send_wr)
        return mistake(ENOMEM, "the send queue is full");
    id->sends++;
    if (!id->failed)
        put_packet(id, (struct packet){.kind = WIRE_SEND, .length = buffer->length}, bytes);
    complete(id, request->wr_id, IBV_WC_SEND, id->failed ? IBV_WC_WR_FLUSH_ERR : IBV_WC_SUCCESS, 0);
    return 0;
}

int post_send(struct ibv_qp *qp, struct ibv_send_wr *request, struct ibv_send_wr **refused)
{
    int number = 0;

    pthread_mutex_lock(&lock);
    while (request && (number = post_one_send(qp->qp_context, request)) == 0)
        request = request->next;
    *refused = request;
    pthread_mutex_unlock(&lock);
    return number;
}

/*
 * librdmacm creates the queue pair. These three functions exist only because the loader resolves them for
 * sniffers.
 */
struct ibv_qp *ibv_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *qp_init_attr)
{
    (void)pd;
    (void)qp_init_attr;
    mistake(EOPNOTSUPP, "ibv_create_qp");
    return NULL;
}

int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask)
{
    (void)qp;
    (void)attr;
    (void)attr_mask;
    return mistake(EOPNOTSUPP, "ibv_modify_qp");
}

int ibv_destroy_qp(struct ibv_qp *qp)
{
    (void)qp;
    return mistake(EOPNOTSUPP, "ibv_destroy_qp");
}
