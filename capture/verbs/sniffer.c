/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sniffer.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/mman.h>

#include "inventory.h"
#include "library.h"

enum {
    MIN_RECEIVES = VERBS_SNIFFER_MIN_RING / VERBS_SNIFFER_RECEIVE_SIZE,
    /* The most completions in one poll, and the most receives in one post. */
    BATCH = 64,
};

struct verbs_sniffer {
    struct verbs_handle *handle;
    const struct verbs_library *ibv;
    struct ibv_context *context;
    struct ibv_pd *pd;
    uint8_t *ring; /* the receive buffers; a receive's wr_id is its index here */
    uint32_t receives;
    bool reduced;
    struct ibv_mr *mr;
    struct ibv_comp_channel *channel;
    struct ibv_cq *cq;
    struct ibv_qp *qp;
    struct ibv_flow *flow;
    GError *error; /* the first error */
};

/* Records the first error. This function and the next three always return false. */
G_GNUC_PRINTF(3, 4)
static bool fail(struct verbs_sniffer *s, enum verbs_sniffer_error code, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!s->error)
        s->error = g_error_new_valist(VERBS_SNIFFER_ERROR, (int)code, format, arguments);
    va_end(arguments);
    return false;
}

static bool call_failed(struct verbs_sniffer *s, const char *call, int number)
{
    return fail(s, VERBS_SNIFFER_FAILED, "%s: %s", call, g_strerror(number));
}

/* Records the failure of a call that pins memory. If RLIMIT_MEMLOCK is 0, the kernel returns EPERM. */
static bool pinning_failed(struct verbs_sniffer *s, const char *call, int number)
{
    return fail(s, number == ENOMEM || number == EPERM ? VERBS_SNIFFER_LOCKED_MEMORY : VERBS_SNIFFER_FAILED,
                "%s: %s", call, g_strerror(number));
}

/*
 * Records the failure of a call that needs the adapter's sniffer support. Drivers use different errnos for
 * "unsupported".
 */
static bool sniffing_failed(struct verbs_sniffer *s, const char *call, int number)
{
    switch (number) {
    case EPERM:
    case EACCES:
        return fail(s, VERBS_SNIFFER_DENIED, "%s: %s", call, g_strerror(number));
    case EOPNOTSUPP:
    case EPROTONOSUPPORT:
    case ENOSYS:
    case ENXIO:
    case EINVAL:
        return fail(s, VERBS_SNIFFER_UNSUPPORTED, "%s: %s", call, g_strerror(number));
    default:
        return call_failed(s, call, number);
    }
}

static size_t ring_bytes(const struct verbs_sniffer *s)
{
    return (size_t)s->receives * VERBS_SNIFFER_RECEIVE_SIZE;
}

bool verbs_sniffer_is_infiniband(const struct rdm1_port *port)
{
    /* Kernels from before RoCE leave the link layer unspecified. */
    return port->link_layer != IBV_LINK_LAYER_ETHERNET;
}

/*
 * On InfiniBand, mlx4 allows no raw packet QP and mirrors to a UD QP. mlx5 steers a flow to a receive object
 * (TIR) that only a raw packet QP has, so a UD QP would receive nothing.
 */
static enum ibv_qp_type qp_type_for(const struct rdm1_port *port)
{
    return verbs_sniffer_is_infiniband(port) && verbs_driver_of(port) == VERBS_MLX4 ? IBV_QPT_UD
                                                                                    : IBV_QPT_RAW_PACKET;
}

static bool open_port(struct verbs_sniffer *s, struct rdm1_port *port, size_t ring_size)
{
    struct ibv_device_attr device = {0};

    s->context = verbs_handle_hold(s->handle);
    if (!s->context)
        return call_failed(s, "ibv_open_device", errno);
    if (s->ibv->missing)
        return fail(s, VERBS_SNIFFER_OLD_LIBRARY, "it has no %s", s->ibv->missing);

    int failure = s->ibv->query_device(s->context, &device);
    if (failure)
        return call_failed(s, "ibv_query_device", verbs_errno(failure));
    failure = verbs_query_port(s->ibv, s->context, port);
    if (failure)
        return call_failed(s, "ibv_query_port", failure);
    /* A port that still waits for its subnet manager is physically up, and carries packets. */
    if (port->state == IBV_PORT_DOWN || port->state == IBV_PORT_NOP)
        return fail(s, VERBS_SNIFFER_PORT_DOWN, "port %u is down", port->number);

    const size_t wanted = MAX(ring_size / VERBS_SNIFFER_RECEIVE_SIZE, MIN_RECEIVES);
    const int most = MIN(device.max_qp_wr, device.max_cqe);
    s->receives = (uint32_t)MIN(wanted, (size_t)MAX(most, 1));
    s->pd = s->ibv->alloc_pd(s->context);
    return s->pd || call_failed(s, "ibv_alloc_pd", errno);
}

static bool create_queues(struct verbs_sniffer *s, const struct rdm1_port *port)
{
    void *ring = mmap(NULL, ring_bytes(s), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (ring == MAP_FAILED)
        return pinning_failed(s, "mmap", errno);
    s->ring = ring;
    s->mr = s->ibv->reg_mr(s->pd, s->ring, ring_bytes(s), IBV_ACCESS_LOCAL_WRITE);
    if (!s->mr)
        return pinning_failed(s, "ibv_reg_mr", errno);
    s->channel = s->ibv->create_comp_channel(s->context);
    if (!s->channel || !g_unix_set_fd_nonblocking(s->channel->fd, TRUE, NULL))
        return call_failed(s, "ibv_create_comp_channel", errno);
    /* The completion queue has an entry for every receive, so it cannot overrun. */
    s->cq = s->ibv->create_cq(s->context, (int)s->receives, NULL, s->channel, 0);
    if (!s->cq)
        return pinning_failed(s, "ibv_create_cq", errno);

    struct ibv_qp_init_attr attr = {
        .send_cq = s->cq,
        .recv_cq = s->cq,
        .cap = {.max_recv_wr = s->receives, .max_recv_sge = 1},
        .qp_type = qp_type_for(port),
    };
    s->qp = s->ibv->create_qp(s->pd, &attr);
    if (!s->qp && errno == ENOMEM)
        return pinning_failed(s, "ibv_create_qp", errno);
    return s->qp || sniffing_failed(s, "ibv_create_qp", errno);
}

/* Errors are ignored: closing the context releases whatever could not be destroyed here. */
static void destroy_queues(struct verbs_sniffer *s)
{
    if (s->qp)
        s->ibv->destroy_qp(g_steal_pointer(&s->qp));
    if (s->cq)
        s->ibv->destroy_cq(g_steal_pointer(&s->cq));
    if (s->channel)
        s->ibv->destroy_comp_channel(g_steal_pointer(&s->channel));
    if (s->mr)
        s->ibv->dereg_mr(g_steal_pointer(&s->mr));
    if (s->ring)
        munmap(g_steal_pointer(&s->ring), ring_bytes(s));
}

/*
 * Halves the ring until everything fits RLIMIT_MEMLOCK. The queues count as locked memory too, so the failure
 * may come after the ring itself was registered.
 */
static bool create_queues_that_fit(struct verbs_sniffer *s, const struct rdm1_port *port)
{
    while (!create_queues(s, port)) {
        if (s->error->code != VERBS_SNIFFER_LOCKED_MEMORY || s->receives <= MIN_RECEIVES)
            return false;
        g_clear_error(&s->error);
        destroy_queues(s);
        s->receives = MAX(s->receives / 2, MIN_RECEIVES);
        s->reduced = true;
    }
    return true;
}

static bool make_ready_to_receive(struct verbs_sniffer *s, const struct rdm1_port *port)
{
    struct ibv_qp_attr init = {.qp_state = IBV_QPS_INIT, .port_num = (uint8_t)port->number};
    struct ibv_qp_attr ready = {.qp_state = IBV_QPS_RTR};
    const int keys = qp_type_for(port) == IBV_QPT_UD ? IBV_QP_PKEY_INDEX | IBV_QP_QKEY : 0;
    int failure = s->ibv->modify_qp(s->qp, &init, IBV_QP_STATE | IBV_QP_PORT | keys);

    if (!failure)
        failure = s->ibv->modify_qp(s->qp, &ready, IBV_QP_STATE);
    return !failure || sniffing_failed(s, "ibv_modify_qp", verbs_errno(failure));
}

static uint8_t *buffer_of(const struct verbs_sniffer *s, uint64_t id)
{
    return s->ring + id * VERBS_SNIFFER_RECEIVE_SIZE;
}

/* Posts between 1 and BATCH receives. */
static bool post(struct verbs_sniffer *s, const uint64_t *ids, uint32_t count)
{
    struct ibv_sge buffers[BATCH];
    struct ibv_recv_wr requests[BATCH], *refused = NULL;

    for (uint32_t i = 0; i < count; i++) {
        buffers[i] =
            (struct ibv_sge){(uintptr_t)buffer_of(s, ids[i]), VERBS_SNIFFER_RECEIVE_SIZE, s->mr->lkey};
        requests[i] = (struct ibv_recv_wr){.wr_id = ids[i],
                                           .next = i + 1 < count ? &requests[i + 1] : NULL,
                                           .sg_list = &buffers[i],
                                           .num_sge = 1};
    }

    const int failure = ibv_post_recv(s->qp, requests, &refused);
    return !failure || call_failed(s, "ibv_post_recv", verbs_errno(failure));
}

/* Posts the receives before it creates the flow, because a packet that finds no receive is lost. */
static bool start_mirroring(struct verbs_sniffer *s, const struct rdm1_port *port)
{
    struct ibv_flow_attr attr = {
        .type = IBV_FLOW_ATTR_SNIFFER, .size = sizeof attr, .port = (uint8_t)port->number};

    for (uint64_t id = 0; id < s->receives; id++)
        if (!post(s, &id, 1))
            return false;
    s->flow = ibv_create_flow(s->qp, &attr);
    return s->flow || sniffing_failed(s, "ibv_create_flow", errno);
}

struct verbs_sniffer *verbs_sniffer_open(struct verbs_handle *handle, struct rdm1_port *port,
                                         size_t ring_size, GError **error)
{
    struct verbs_sniffer *s = g_new0(struct verbs_sniffer, 1);

    s->handle = handle;
    s->ibv = verbs_handle_library(handle);
    if (open_port(s, port, ring_size) && create_queues_that_fit(s, port) && make_ready_to_receive(s, port) &&
        start_mirroring(s, port))
        return s;
    g_propagate_error(error, g_steal_pointer(&s->error));
    verbs_sniffer_close(s);
    return NULL;
}

size_t verbs_sniffer_reduced_ring(const struct verbs_sniffer *sniffer)
{
    return sniffer->reduced ? ring_bytes(sniffer) : 0;
}

int verbs_sniffer_fd(const struct verbs_sniffer *sniffer)
{
    return sniffer->channel->fd;
}

static bool holds_packet(struct verbs_sniffer *s, const struct ibv_wc *completion)
{
    const enum ibv_wc_status status = completion->status;

    if (status == IBV_WC_LOC_LEN_ERR)
        return fail(s, VERBS_SNIFFER_FAILED,
                    "a packet of over %d bytes stopped the queue pair (local length error)",
                    VERBS_SNIFFER_RECEIVE_SIZE);
    if (status != IBV_WC_SUCCESS)
        return fail(s, VERBS_SNIFFER_FAILED, "a receive failed: %s (status %u, vendor error %#x)",
                    s->ibv->wc_status_str ? s->ibv->wc_status_str(status) : "error completion", status,
                    completion->vendor_err);
    if (completion->wr_id >= s->receives || completion->byte_len > VERBS_SNIFFER_RECEIVE_SIZE)
        return fail(s, VERBS_SNIFFER_FAILED, "the adapter completed a receive that was not posted");
    return true;
}

/*
 * Returns the number of completions. It stops after one ring's worth, so that a flood cannot block the
 * caller.
 */
static int poll_completions(struct verbs_sniffer *s, verbs_sniffer_sink *sink, void *context)
{
    struct ibv_wc completions[BATCH];
    uint32_t total = 0;

    while (total < s->receives) {
        const int count = ibv_poll_cq(s->cq, BATCH, completions);
        uint64_t emptied[BATCH];
        uint32_t packets = 0;

        if (count < 0)
            fail(s, VERBS_SNIFFER_FAILED, "ibv_poll_cq failed");
        if (count <= 0)
            break;
        total += (uint32_t)count;
        for (const struct ibv_wc *each = completions; each < completions + count; each++) {
            if (!holds_packet(s, each))
                continue;
            if (sink)
                sink(context, buffer_of(s, each->wr_id), each->byte_len);
            emptied[packets++] = each->wr_id;
        }
        if (packets && s->flow && !s->error)
            post(s, emptied, packets);
    }
    return (int)total;
}

static bool request_event(struct verbs_sniffer *s)
{
    struct ibv_cq *cq = NULL;
    void *unused = NULL;

    while (s->ibv->get_cq_event(s->channel, &cq, &unused) == 0)
        s->ibv->ack_cq_events(cq, 1);
    if (errno != EAGAIN && errno != EINTR)
        return call_failed(s, "ibv_get_cq_event", errno);

    const int failure = ibv_req_notify_cq(s->cq, 0);
    return !failure || call_failed(s, "ibv_req_notify_cq", verbs_errno(failure));
}

/*
 * An asynchronous event names the root cause, so it precedes the error of a flushed receive or a closed
 * channel.
 */
bool verbs_sniffer_check(struct verbs_sniffer *sniffer, GError **error)
{
    const GError *failure = sniffer->error;

    verbs_handle_take_events(sniffer->handle);

    const char *event = verbs_handle_failure(sniffer->handle);
    if (!event && !failure)
        return true;
    g_set_error(error, VERBS_SNIFFER_ERROR, VERBS_SNIFFER_FAILED, "%s%s%s", event ? event : "",
                event && failure ? "; " : "", failure ? failure->message : "");
    return false;
}

int verbs_sniffer_read(struct verbs_sniffer *sniffer, verbs_sniffer_sink *sink, void *context)
{
    int count = poll_completions(sniffer, sink, context);

    /* A packet that arrived just before the notification was requested raises no event, so poll again. */
    if (!count && !sniffer->error && request_event(sniffer))
        count = poll_completions(sniffer, sink, context);
    return sniffer->error ? -1 : count;
}

/* No receive is reposted once the flow is gone, so one poll of a ring's worth empties the queue. */
static void stop_mirroring(struct verbs_sniffer *s, verbs_sniffer_sink *sink, void *context)
{
    if (!s->flow)
        return;
    ibv_destroy_flow(g_steal_pointer(&s->flow));
    poll_completions(s, sink, context);
}

bool verbs_sniffer_drain(struct verbs_sniffer *sniffer, verbs_sniffer_sink *sink, void *context,
                         GError **error)
{
    stop_mirroring(sniffer, sink, context);
    return verbs_sniffer_check(sniffer, error);
}

void verbs_sniffer_close(struct verbs_sniffer *sniffer)
{
    if (!sniffer)
        return;
    stop_mirroring(sniffer, NULL, NULL);
    destroy_queues(sniffer);
    if (sniffer->pd)
        sniffer->ibv->dealloc_pd(sniffer->pd);
    g_clear_error(&sniffer->error);
    g_free(sniffer);
}
