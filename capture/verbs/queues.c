/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "queues.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/mman.h>

enum {
    POLL_BATCH = 16,
    /* After the queue pair has failed, the event with the cause may take this long to arrive. */
    CAUSE_MS = 200,
};

/* The ids of work requests. The order of the completions identifies the buffer. */
enum {
    RECEIVE,
    SEND
};

static uint8_t *receive_buffer(const struct verbs_connection *c, uint64_t number)
{
    return c->buffers + number % c->request.receives * c->request.receive_size;
}

static uint8_t *send_buffer(const struct verbs_connection *c, uint64_t number)
{
    return c->buffers + (size_t)c->request.receives * c->request.receive_size +
           number % c->request.sends * c->request.send_size;
}

/* Posts a receive buffer. Returns 0 or an errno. */
static int post_receive(struct verbs_connection *c, uint64_t number)
{
    struct ibv_sge buffer = {(uintptr_t)receive_buffer(c, number), c->request.receive_size,
                             c->buffers_region->lkey};
    struct ibv_recv_wr request = {.wr_id = RECEIVE, .sg_list = &buffer, .num_sge = 1}, *refused = NULL;
    int returned = ibv_post_recv(c->id->qp, &request, &refused);

    return returned ? verbs_errno(returned) : 0;
}

static void end_with(struct verbs_connection *c, enum verbs_result result, const char *name, int code)
{
    /*
     * A peer whose operation was refused also disconnects, and that event may be handled first. Let the real
     * cause replace it.
     */
    if (c->end.result == VERBS_DONE ||
        (c->end.result == VERBS_DISCONNECTED && result > VERBS_RETRIES_EXCEEDED))
        c->end = (struct verbs_failure){result, name, code};
}

static void take_async_event(struct verbs_connection *c, const struct ibv_async_event *event)
{
    switch (event->event_type) {
    case IBV_EVENT_QP_ACCESS_ERR:
        end_with(c, VERBS_ACCESS_VIOLATION, NULL, 0);
        break;
    case IBV_EVENT_QP_REQ_ERR:
        end_with(c, VERBS_BAD_OPERATION, "invalid request", 0);
        break;
    case IBV_EVENT_QP_FATAL:
        /* Some iWARP adapters raise this event when the TCP connection is reset. */
        c->flushed = true;
        break;
    case IBV_EVENT_CQ_ERR:
        end_with(c, VERBS_DEVICE_FAILED, "reports an error of the completion queue", 0);
        break;
    case IBV_EVENT_DEVICE_FATAL:
        end_with(c, VERBS_DEVICE_FAILED, "was reset or removed", 0);
        break;
    case IBV_EVENT_PORT_ERR:
        if (event->element.port_num == c->id->port_num)
            end_with(c, VERBS_DEVICE_FAILED, "has lost its link", 0);
        break;
    default:
        break;
    }
}

static void take_async_events(struct verbs_connection *c)
{
    struct ibv_async_event event;

    while (c->verbs.get_async_event(c->id->verbs, &event) == 0) {
        /* The device stays open between connections, so events of an earlier connection may be pending. */
        if (c->established)
            take_async_event(c, &event);
        c->verbs.ack_async_event(&event);
    }
    if (errno != EAGAIN && errno != EINTR)
        end_with(c, VERBS_DEVICE_FAILED, "was reset or removed", 0);
}

void verbs_take_cm_events(struct verbs_connection *c)
{
    struct rdma_cm_event *event = NULL;

    while (c->cm.get_cm_event(c->channel, &event) == 0) {
        if (event->event == RDMA_CM_EVENT_DEVICE_REMOVAL)
            end_with(c, VERBS_DEVICE_FAILED, "was removed", 0);
        else if (event->event == RDMA_CM_EVENT_DISCONNECTED)
            end_with(c, VERBS_DISCONNECTED, NULL, 0);
        c->disconnected |=
            event->event == RDMA_CM_EVENT_DISCONNECTED || event->event == RDMA_CM_EVENT_DEVICE_REMOVAL;
        c->cm.ack_cm_event(event);
    }
}

static enum verbs_result create_buffers(struct verbs_connection *c)
{
    const struct verbs_request *r = &c->request;
    size_t size = (size_t)r->receives * r->receive_size + (size_t)r->sends * r->send_size;
    void *buffers = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (buffers == MAP_FAILED)
        return verbs_fail(c, VERBS_CALL_FAILED, "mmap", errno);
    c->buffers = buffers;
    c->buffers_size = size;
    c->received_sizes = g_new0(uint32_t, r->receives);
    c->message = g_malloc(r->receive_size);
    c->buffers_region = c->verbs.reg_mr(c->pd, buffers, size, IBV_ACCESS_LOCAL_WRITE);
    return c->buffers_region ? VERBS_DONE : verbs_fail_to_lock(c, "ibv_reg_mr", errno);
}

static enum verbs_result create_queue_pair(struct verbs_connection *c)
{
    const struct verbs_request *r = &c->request;
    struct ibv_context *context = c->id->verbs;

    c->completions = c->verbs.create_comp_channel(context);
    if (!c->completions || !g_unix_set_fd_nonblocking(c->completions->fd, TRUE, NULL))
        return verbs_fail(c, VERBS_CALL_FAILED, "ibv_create_comp_channel", errno);
    c->cq = c->verbs.create_cq(context, (int)(r->sends + r->receives), NULL, c->completions, 0);
    if (!c->cq)
        return verbs_fail_to_lock(c, "ibv_create_cq", errno);

    struct ibv_qp_init_attr attr = {
        .send_cq = c->cq,
        .recv_cq = c->cq,
        .qp_type = IBV_QPT_RC,
        .sq_sig_all = 1,
        .cap = {.max_send_wr = r->sends, .max_recv_wr = r->receives, .max_send_sge = 1, .max_recv_sge = 1}};
    return c->cm.create_qp(c->id, c->pd, &attr) == 0 ? VERBS_DONE
                                                     : verbs_fail_to_lock(c, "rdma_create_qp", errno);
}

enum verbs_result verbs_queues_create(struct verbs_connection *c)
{
    if (!g_unix_set_fd_nonblocking(c->id->verbs->async_fd, TRUE, NULL))
        return verbs_fail(c, VERBS_CALL_FAILED, "fcntl", errno);
    take_async_events(c);
    c->pd = c->verbs.alloc_pd(c->id->verbs);
    if (!c->pd)
        return verbs_fail(c, VERBS_CALL_FAILED, "ibv_alloc_pd", errno);

    enum verbs_result result = create_buffers(c);
    if (result == VERBS_DONE)
        result = create_queue_pair(c);
    /* On iWARP, a Send that finds no receive posted ends the connection. */
    for (uint32_t i = 0; result == VERBS_DONE && i < c->request.receives; i++) {
        int number = post_receive(c, i);
        if (number)
            result = verbs_fail(c, VERBS_CALL_FAILED, "ibv_post_recv", number);
    }
    return result;
}

void verbs_queues_destroy(struct verbs_connection *c)
{
    if (c->id && c->id->qp)
        c->cm.destroy_qp(c->id);
    for (guint i = 0; i < c->regions->len; i++)
        c->verbs.dereg_mr(c->regions->pdata[i]);
    if (c->buffers_region)
        c->verbs.dereg_mr(c->buffers_region);
    if (c->cq)
        c->verbs.destroy_cq(c->cq);
    if (c->completions)
        c->verbs.destroy_comp_channel(c->completions);
    if (c->pd)
        c->verbs.dealloc_pd(c->pd);
    if (c->buffers)
        munmap(c->buffers, c->buffers_size);
    g_free(c->received_sizes);
    g_free(c->message);
}

/* In a failed completion, only wr_id and status are valid. */
static void take_completion(struct verbs_connection *c, const struct ibv_wc *done)
{
    const char *status = done->status == IBV_WC_SUCCESS ? NULL : c->verbs.wc_status_str(done->status);

    if (done->status == IBV_WC_SUCCESS && done->wr_id == SEND)
        c->sends_completed++;
    else if (done->status == IBV_WC_SUCCESS)
        c->received_sizes[c->receives_completed++ % c->request.receives] =
            MIN(done->byte_len, c->request.receive_size);
    else if (done->status == IBV_WC_WR_FLUSH_ERR)
        c->flushed = true;
    else if (done->status == IBV_WC_RETRY_EXC_ERR)
        end_with(c, VERBS_RETRIES_EXCEEDED, NULL, 0);
    else if (done->status == IBV_WC_RNR_RETRY_EXC_ERR)
        end_with(c, VERBS_NO_RECEIVE_POSTED, NULL, 0);
    else if (done->wr_id == SEND)
        end_with(c, VERBS_SEND_REFUSED, status, 0);
    else
        end_with(c, done->status == IBV_WC_LOC_LEN_ERR ? VERBS_OVERSIZED : VERBS_BAD_OPERATION, status, 0);
}

static void take_completions(struct verbs_connection *c)
{
    struct ibv_wc done[POLL_BATCH];
    int count = POLL_BATCH;

    while (count == POLL_BATCH) {
        count = ibv_poll_cq(c->cq, POLL_BATCH, done);
        for (int i = 0; i < count; i++)
            take_completion(c, &done[i]);
    }
    if (count < 0)
        end_with(c, VERBS_DEVICE_FAILED, "reports an error of the completion queue", 0);
}

/*
 * The completion queue is polled last. It is armed by then, so a later completion raises an event, and a
 * message that arrived just before a disconnect is seen together with the disconnect.
 */
static void take_all_events(struct verbs_connection *c)
{
    struct ibv_cq *cq = NULL;
    void *context = NULL;

    verbs_take_cm_events(c);
    take_async_events(c);
    while (c->verbs.get_cq_event(c->completions, &cq, &context) == 0)
        c->verbs.ack_cq_events(cq, 1);

    int returned = ibv_req_notify_cq(c->cq, 0);
    if (returned != 0)
        end_with(c, VERBS_CALL_FAILED, "ibv_req_notify_cq", verbs_errno(returned));
    take_completions(c);
}

static bool has_message(const struct verbs_connection *c)
{
    return c->receives_taken < c->receives_completed;
}

static bool can_send(const struct verbs_connection *c, size_t count)
{
    return c->end.result == VERBS_DONE && !c->flushed &&
           c->sends_posted - c->sends_completed + count <= c->request.sends;
}

static bool is_ready(const struct verbs_connection *c, bool for_message, size_t sends)
{
    return (for_message && has_message(c)) || (sends > 0 && can_send(c, sends));
}

/* Waits for a message if `for_message`, or for `sends` free send buffers if `sends` is above 0. */
static enum verbs_result await_queues(struct verbs_connection *c, bool for_message, size_t sends,
                                      int64_t deadline)
{
    const int fds[] = {c->completions->fd, c->channel->fd, c->id->verbs->async_fd};
    int64_t cause_deadline = 0;

    take_completions(c);
    while (!is_ready(c, for_message, sends)) {
        take_all_events(c);
        if (is_ready(c, for_message, sends))
            break;
        if (c->flushed && cause_deadline == 0)
            cause_deadline = g_get_monotonic_time() + CAUSE_MS * G_TIME_SPAN_MILLISECOND;
        if (c->flushed && g_get_monotonic_time() >= cause_deadline)
            end_with(c, VERBS_DISCONNECTED, NULL, 0);
        if (c->end.result != VERBS_DONE)
            return verbs_fail(c, c->end.result, c->end.name, c->end.code);

        enum verbs_result result =
            verbs_await(c, fds, G_N_ELEMENTS(fds), c->flushed ? cause_deadline : deadline);
        if (result != VERBS_DONE && !(c->flushed && result == VERBS_TIMED_OUT))
            return result;
    }
    return VERBS_DONE;
}

enum verbs_result verbs_connection_wait(struct verbs_connection *c, bool to_send, int64_t deadline)
{
    return await_queues(c, true, to_send, deadline);
}

/*
 * Some providers refuse work requests after the connection has ended. In that case, return why the connection
 * ended instead of the posting error.
 */
static enum verbs_result explain_refused_post(struct verbs_connection *c, const char *call, int number)
{
    take_all_events(c);
    if (c->end.result == VERBS_DONE && !c->flushed && number != ENOTCONN)
        end_with(c, VERBS_CALL_FAILED, call, number);
    c->flushed = true;
    return await_queues(c, false, 0, 0);
}

enum verbs_result verbs_connection_send(struct verbs_connection *c, GByteArray *const *messages, size_t count,
                                        int64_t deadline)
{
    for (size_t i = 0; i < count; i++)
        if (messages[i]->len > c->request.send_size || i >= c->request.sends)
            return verbs_fail(c, VERBS_CALL_FAILED, "ibv_post_send", EMSGSIZE);

    enum verbs_result result = count > 0 ? await_queues(c, false, count, deadline) : VERBS_DONE;
    if (result != VERBS_DONE || count == 0)
        return result;

    g_autofree struct ibv_sge *buffers = g_new(struct ibv_sge, count);
    g_autofree struct ibv_send_wr *requests = g_new(struct ibv_send_wr, count);
    struct ibv_send_wr *refused = NULL;
    for (size_t i = 0; i < count; i++) {
        uint8_t *buffer = memcpy(send_buffer(c, c->sends_posted++), messages[i]->data, messages[i]->len);

        buffers[i] = (struct ibv_sge){(uintptr_t)buffer, messages[i]->len, c->buffers_region->lkey};
        requests[i] = (struct ibv_send_wr){.wr_id = SEND,
                                           .next = i + 1 < count ? &requests[i + 1] : NULL,
                                           .sg_list = &buffers[i],
                                           .num_sge = 1,
                                           .opcode = IBV_WR_SEND};
    }

    int returned = ibv_post_send(c->id->qp, requests, &refused);
    return returned == 0 ? VERBS_DONE : explain_refused_post(c, "ibv_post_send", verbs_errno(returned));
}

enum verbs_result verbs_connection_receive(struct verbs_connection *c, const uint8_t **bytes, size_t *size,
                                           int64_t deadline)
{
    enum verbs_result result = await_queues(c, true, 0, deadline);

    if (result != VERBS_DONE)
        return result;

    uint64_t number = c->receives_taken++;
    *size = c->received_sizes[number % c->request.receives];
    *bytes = memcpy(c->message, receive_buffer(c, number), *size);

    int refusal = c->end.result == VERBS_DONE && !c->flushed ? post_receive(c, number) : 0;
    /* The message is valid even if reposting its buffer failed; the next operation reports that failure. */
    if (refusal)
        explain_refused_post(c, "ibv_post_recv", refusal);
    return VERBS_DONE;
}

enum verbs_result verbs_connection_register(struct verbs_connection *c, void *memory, size_t size,
                                            bool writable, uint32_t *rkey)
{
    /* Verbs requires local write access for any region with remote write access. */
    int access = writable ? IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE : IBV_ACCESS_REMOTE_READ;
    struct ibv_mr *region = c->verbs.reg_mr(c->pd, memory, size, access);

    if (!region)
        return verbs_fail_to_lock(c, "ibv_reg_mr", errno);
    g_ptr_array_add(c->regions, region);
    *rkey = region->rkey;
    return VERBS_DONE;
}

void verbs_connection_deregister(struct verbs_connection *c, uint32_t rkey)
{
    for (guint i = 0; i < c->regions->len; i++) {
        if (((struct ibv_mr *)c->regions->pdata[i])->rkey == rkey) {
            c->verbs.dereg_mr(g_ptr_array_remove_index_fast(c->regions, i));
            return;
        }
    }
}
