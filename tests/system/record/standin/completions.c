/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Completion queues and their channels. A channel serves one queue, and a queue one queue pair. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "standin.h"

enum {
    ENTRY_SIZE = 64,
};

static void listen_to(const struct channel *channel, int fd, bool on)
{
    epoll_ctl(channel->channel.fd, on ? EPOLL_CTL_ADD : EPOLL_CTL_DEL, fd,
              &(struct epoll_event){.events = EPOLLIN});
}

struct ibv_comp_channel *ibv_create_comp_channel(struct ibv_context *context)
{
    if (enter(context, "create_comp_channel"))
        return NULL;

    struct channel *channel = malloc(sizeof *channel);
    *channel = (struct channel){.channel = {.context = context, .fd = epoll_create1(EPOLL_CLOEXEC)},
                                .events = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE),
                                .wire = inotify_init1(IN_CLOEXEC | IN_NONBLOCK)};
    listen_to(channel, channel->events, true);
    count_object(context, 1);
    return &channel->channel;
}

int ibv_destroy_comp_channel(struct ibv_comp_channel *channel)
{
    struct channel *own = (struct channel *)channel;

    enter(channel->context, "destroy_comp_channel");
    if (own->cq)
        return mistake(EBUSY, "the channel has a completion queue");
    count_object(channel->context, -1);
    close(channel->fd);
    close(own->events);
    close(own->wire);
    free(own);
    return 0;
}

struct ibv_cq *ibv_create_cq(struct ibv_context *context, int cqe, void *cq_context,
                             struct ibv_comp_channel *channel, int comp_vector)
{
    struct ibv_device_attr device = {0};

    if (enter(context, "create_cq"))
        return NULL;
    read_device(context, &device);
    if (cqe < 1 || cqe > device.max_cqe || comp_vector != 0 || !channel) {
        mistake(EINVAL, "a completion queue needs 1 to max_cqe entries, vector 0 and a channel");
        return NULL;
    }
    if (!pin((size_t)cqe * ENTRY_SIZE))
        return NULL;

    struct completions *own = calloc(1, sizeof *own);
    own->cq = (struct ibv_cq){.context = context, .channel = channel, .cq_context = cq_context, .cqe = cqe};
    own->entries = calloc((size_t)cqe, sizeof *own->entries);
    ((struct channel *)channel)->cq = own;
    return &own->cq;
}

int ibv_destroy_cq(struct ibv_cq *cq)
{
    struct completions *own = (struct completions *)cq;

    enter(cq->context, "destroy_cq");
    if (own->qp)
        return mistake(EBUSY, "the completion queue has a queue pair");
    if (own->unacknowledged)
        return mistake(EDEADLK, "a completion event was not acknowledged");
    ((struct channel *)cq->channel)->cq = NULL;
    unpin((size_t)cq->cqe * ENTRY_SIZE);
    free(own->entries);
    free(own);
    return 0;
}

void complete(struct completions *cq, const struct ibv_wc *completion)
{
    const struct channel *channel = (struct channel *)cq->cq.channel;
    const uint32_t capacity = (uint32_t)cq->cq.cqe;

    if (cq->count == capacity) {
        if (!cq->overrun)
            mistake(EOVERFLOW, "the completion queue overran");
        cq->overrun = true;
        return;
    }
    cq->entries[(cq->first + cq->count++) % capacity] = *completion;
    if (cq->requested) {
        cq->requested = false;
        listen_to(channel, channel->wire, false);
        eventfd_write(channel->events, 1);
    }
}

int poll_cq(struct ibv_cq *cq, int most, struct ibv_wc *completions)
{
    struct completions *own = (struct completions *)cq;
    int count = 0;

    catch_up(own->qp);
    if (enter(cq->context, "poll_cq") || own->overrun)
        return -1;
    for (; count < most && own->count; own->count--) {
        completions[count++] = own->entries[own->first];
        own->first = (own->first + 1) % (uint32_t)cq->cqe;
    }
    if (own->qp)
        own->qp->unpolled -= (uint32_t)count;
    return count;
}

/* Existing completions raise no event, and a sniffed packet does not count as solicited. */
int req_notify_cq(struct ibv_cq *cq, int solicited_only)
{
    struct completions *own = (struct completions *)cq;
    const struct channel *channel = (struct channel *)cq->channel;

    catch_up(own->qp);
    if (enter(cq->context, "req_notify_cq"))
        return errno;
    if (!solicited_only && !own->requested) {
        own->requested = true;
        listen_to(channel, channel->wire, true);
    }
    return 0;
}

int ibv_get_cq_event(struct ibv_comp_channel *channel, struct ibv_cq **cq, void **cq_context)
{
    const struct channel *own = (struct channel *)channel;
    eventfd_t one = 0;

    catch_up(own->cq->qp);
    if (enter(channel->context, "get_cq_event"))
        return -1;
    if (eventfd_read(own->events, &one) != 0) {
        errno =
            fcntl(channel->fd, F_GETFL) & O_NONBLOCK ? EAGAIN : mistake(EDEADLK, "blocked on the channel");
        return -1;
    }
    own->cq->unacknowledged++;
    *cq = &own->cq->cq;
    *cq_context = own->cq->cq.cq_context;
    return 0;
}

void ibv_ack_cq_events(struct ibv_cq *cq, unsigned int nevents)
{
    enter(cq->context, "ack_cq_events");
    ((struct completions *)cq)->unacknowledged -= nevents;
}
