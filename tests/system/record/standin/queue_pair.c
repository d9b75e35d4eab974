/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Queue pairs, their sniffer flows, and the packets that those mirror. */
#include <errno.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "standin.h"

enum {
    REQUEST_SIZE = 16,
    /* The fill for memory whose contents the caller may not rely on. */
    RUBBISH = 0xdb,
    VENDOR_ERROR = 0x32,
};

static struct completions *cq_of(const struct queue_pair *qp)
{
    return (struct completions *)qp->qp.recv_cq;
}

static const struct channel *channel_of(const struct queue_pair *qp)
{
    return (struct channel *)qp->qp.recv_cq->channel;
}

struct ibv_qp *ibv_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *qp_init_attr)
{
    const struct ibv_qp_init_attr *attr = qp_init_attr;
    const bool raw = attr->qp_type == IBV_QPT_RAW_PACKET;
    struct ibv_device_attr device = {0};
    const int refusal = enter(pd->context, "create_qp");

    read_device(pd->context, &device);
    errno = raw && !capable(CAP_NET_RAW) ? EPERM : refusal;
    if (errno)
        return NULL;
    if ((!raw && attr->qp_type != IBV_QPT_UD) || !attr->send_cq || !attr->recv_cq ||
        attr->cap.max_recv_sge != 1 || !attr->cap.max_recv_wr ||
        attr->cap.max_recv_wr > (uint32_t)device.max_qp_wr) {
        mistake(EINVAL,
                "a queue pair is raw or UD, with both queues and 1 to max_qp_wr receives of one buffer");
        return NULL;
    }
    if (!pin(attr->cap.max_recv_wr * REQUEST_SIZE))
        return NULL;

    struct queue_pair *own = calloc(1, sizeof *own);
    own->qp = (struct ibv_qp){.context = pd->context,
                              .pd = pd,
                              .send_cq = attr->send_cq,
                              .recv_cq = attr->recv_cq,
                              .qp_type = attr->qp_type};
    own->wire = -1;
    own->capacity = attr->cap.max_recv_wr;
    own->receives = calloc(own->capacity, sizeof *own->receives);
    cq_of(own)->qp = own;
    ((struct domain *)pd)->queue_pairs++;
    return &own->qp;
}

int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask)
{
    const bool raw = qp->qp_type == IBV_QPT_RAW_PACKET;
    const int to_init = IBV_QP_STATE | IBV_QP_PORT | (raw ? 0 : IBV_QP_PKEY_INDEX | IBV_QP_QKEY);
    struct queue_pair *own = (struct queue_pair *)qp;
    struct ibv_port_attr port = {0};

    if (enter(qp->context, "modify_qp"))
        return errno;
    if (qp->state == IBV_QPS_RESET && attr->qp_state == IBV_QPS_INIT && attr_mask == to_init) {
        const bool mlx4 = has_flag(qp->context->device, "mlx4");

        if (!read_port(qp->context, attr->port_num, &port))
            return mistake(EINVAL, "no such port");

        const bool ethernet = port.link_layer == IBV_LINK_LAYER_ETHERNET;
        if (ethernet ? !raw : raw && mlx4)
            return mistake(EINVAL, "the wrong type of queue pair for the port's link layer");
        own->port = attr->port_num;
        own->mirrors = ethernet || mlx4 || (raw && has_flag(qp->context->device, "raw_infiniband"));
    } else if (qp->state != IBV_QPS_INIT || attr->qp_state != IBV_QPS_RTR || attr_mask != IBV_QP_STATE) {
        return mistake(EINVAL, "the wrong state, or the wrong mask for it");
    }
    qp->state = attr->qp_state;
    return 0;
}

int ibv_destroy_qp(struct ibv_qp *qp)
{
    struct queue_pair *own = (struct queue_pair *)qp;

    enter(qp->context, "destroy_qp");
    if (own->wire >= 0)
        return mistake(EBUSY, "the queue pair has a flow");
    cq_of(own)->qp = NULL;
    ((struct domain *)qp->pd)->queue_pairs--;
    unpin(own->capacity * REQUEST_SIZE);
    free(own->receives);
    free(own);
    return 0;
}

/* Completes the oldest receive. */
static void finish(struct queue_pair *qp, enum ibv_wc_status status, uint32_t length)
{
    struct ibv_wc completion = {.opcode = IBV_WC_RECV, .byte_len = length};

    if (status != IBV_WC_SUCCESS) {
        memset(&completion, RUBBISH, sizeof completion);
        completion.vendor_err = VENDOR_ERROR;
        qp->qp.state = IBV_QPS_ERR;
    }
    completion.wr_id = qp->receives[qp->first].id;
    completion.status = status;
    completion.qp_num = qp->qp.qp_num;
    qp->first = (qp->first + 1) % qp->capacity;
    qp->count--;
    qp->unpolled++;
    complete(cq_of(qp), &completion);
}

static void flush_if_failed(struct queue_pair *qp)
{
    while (qp->count && qp->qp.state == IBV_QPS_ERR)
        finish(qp, IBV_WC_WR_FLUSH_ERR, 0);
}

static void mirror(struct queue_pair *qp, const struct arrival *arrival, off_t bytes)
{
    const struct ibv_sge *buffer = &qp->receives[qp->first].buffer;

    if (!qp->count || !qp->mirrors)
        return;
    if (arrival->status)
        finish(qp, (enum ibv_wc_status)arrival->status, 0);
    else if (arrival->length > buffer->length)
        finish(qp, IBV_WC_LOC_LEN_ERR, 0);
    else
        finish(qp, IBV_WC_SUCCESS,
               (uint32_t)pread(qp->wire, (void *)(uintptr_t)buffer->addr, arrival->length, bytes));
    flush_if_failed(qp);
}

void catch_up(struct queue_pair *qp)
{
    char notices[4096];
    struct stat wire = {0};

    if (!qp || qp->wire < 0)
        return;
    while (read(channel_of(qp)->wire, notices, sizeof notices) > 0)
        continue;
    fstat(qp->wire, &wire);
    for (struct arrival arrival; pread(qp->wire, &arrival, sizeof arrival, qp->offset) == sizeof arrival;) {
        const off_t bytes = qp->offset + (off_t)sizeof arrival;

        if (bytes + arrival.length > wire.st_size) /* the packet is still being written */
            return;
        mirror(qp, &arrival, bytes);
        qp->offset = bytes + arrival.length;
    }
}

static int post_one(struct queue_pair *qp, const struct ibv_recv_wr *request)
{
    if (qp->qp.state == IBV_QPS_RESET)
        return mistake(EINVAL, "posted a receive before INIT");
    if (qp->count + qp->unpolled == qp->capacity)
        return mistake(ENOMEM, "posted more receives than the queue pair holds");
    if (request->num_sge != 1 || !is_writable(qp->qp.pd, request->sg_list))
        return mistake(EINVAL, "a receive needs one buffer, in a region with local write");
    memset((void *)(uintptr_t)request->sg_list->addr, RUBBISH, request->sg_list->length);
    qp->receives[(qp->first + qp->count++) % qp->capacity] =
        (struct receive){request->wr_id, *request->sg_list};
    flush_if_failed(qp);
    return 0;
}

int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *request, struct ibv_recv_wr **refused)
{
    catch_up((struct queue_pair *)qp);

    int failure = enter(qp->context, "post_recv");
    while (!failure && request && !(failure = post_one((struct queue_pair *)qp, request)))
        request = request->next;
    if (failure)
        *refused = request;
    return failure;
}

struct ibv_flow *create_flow(struct ibv_qp *qp, struct ibv_flow_attr *attr)
{
    struct queue_pair *own = (struct queue_pair *)qp;
    const int refusal = enter(qp->context, "create_flow");
    char name[16], path[PATH_MAX];

    errno = capable(CAP_NET_RAW) ? refusal : EPERM;
    if (errno)
        return NULL;
    if (attr->type != IBV_FLOW_ATTR_SNIFFER || attr->size != sizeof *attr || attr->port != own->port ||
        attr->comp_mask || attr->priority || attr->num_of_specs || attr->flags) {
        mistake(EINVAL, "a sniffer flow has its type, its size and the queue pair's port, and nothing else");
        return NULL;
    }
    if (qp->state != IBV_QPS_RTR || !own->count || own->wire >= 0) {
        mistake(EINVAL, "the flow must come once, after RTR and the receives");
        return NULL;
    }
    snprintf(name, sizeof name, "wire%u", attr->port);
    path_of(qp->context->device, name, path);
    if (inotify_add_watch(channel_of(own)->wire, path, IN_MODIFY) < 0 ||
        (own->wire = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        return NULL;
    own->offset = lseek(own->wire, 0, SEEK_END);
    own->flow.context = qp->context;
    return &own->flow;
}

int destroy_flow(struct ibv_flow *flow)
{
    struct queue_pair *own = (struct queue_pair *)((char *)flow - offsetof(struct queue_pair, flow));

    catch_up(own);
    enter(flow->context, "destroy_flow");
    close(own->wire);
    own->wire = -1;
    return 0;
}
