/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Opens and closes a connection through librdmacm, and classifies the failures of each step of the set-up. */
#include <dlfcn.h>
#include <errno.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/time.h>

#include "inventory.h"
#include "queues.h"

enum {
    /* REJ reason codes: InfiniBand volume 1, section 12.6.7.2. */
    REJECT_INVALID_SERVICE_ID = 8,
    REJECT_CONSUMER = 28,
    /* The largest value of the retry count fields. As an RNR retry count it means infinite. */
    MAX_RETRIES = 7,
    /* A live peer answers a disconnect well within this time. */
    DISCONNECT_MS = 250,
};

static int ms_until(int64_t deadline)
{
    return (int)CLAMP((deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND, 1, INT_MAX);
}

static enum verbs_result address_failure(struct verbs_connection *c, int number)
{
    switch (number) {
    case ENETUNREACH:
        return verbs_fail(c, VERBS_NO_ROUTE, NULL, number);
    case ENODEV:
    case ENOENT:
    case EADDRNOTAVAIL:
        return verbs_fail(c, VERBS_NO_DEVICE_ON_ROUTE, NULL, number);
    case ETIMEDOUT:
    case EHOSTUNREACH:
        return verbs_fail(c, VERBS_NO_HOST, NULL, number);
    default:
        return verbs_fail(c, VERBS_SET_UP_FAILED, NULL, number);
    }
}

static enum verbs_result route_failure(struct verbs_connection *c, int number)
{
    return verbs_fail(c, VERBS_NO_PATH, NULL, number);
}

/* iWARP connects over TCP, so it returns errnos where InfiniBand and RoCE return REJ reason codes. */
static enum verbs_result request_failure(struct verbs_connection *c, int number)
{
    switch (number) {
    case ECONNREFUSED:
        return verbs_fail(c, VERBS_NO_LISTENER, NULL, number);
    case ECONNRESET:
        return verbs_fail(c, VERBS_CONSUMER_REJECTED, NULL, number);
    case EHOSTUNREACH:
        return verbs_fail(c, VERBS_NO_HOST, NULL, number);
    case ETIMEDOUT:
    case EINTR:
        return verbs_fail(c, VERBS_NO_ANSWER, NULL, number);
    default:
        return verbs_fail(c, VERBS_SET_UP_FAILED, NULL, number);
    }
}

static enum verbs_result rejection(struct verbs_connection *c, int reason)
{
    return verbs_fail(c,
                      reason == REJECT_INVALID_SERVICE_ID ? VERBS_NO_LISTENER
                      : reason == REJECT_CONSUMER         ? VERBS_CONSUMER_REJECTED
                                                          : VERBS_REJECTED,
                      NULL, reason);
}

/* Translates an errno into a result, for one step of the set-up. */
typedef enum verbs_result step_failure(struct verbs_connection *c, int number);

static enum verbs_result take_event(struct verbs_connection *c, const struct rdma_cm_event *event,
                                    enum rdma_cm_event_type wanted, step_failure *failure)
{
    const struct rdma_conn_param *peer = &event->param.conn;

    if (event->event == RDMA_CM_EVENT_DEVICE_REMOVAL)
        return verbs_fail(c, VERBS_DEVICE_FAILED, "was removed", 0);
    if (event->event == RDMA_CM_EVENT_REJECTED && event->status > 0)
        return rejection(c, event->status);
    if (event->event != wanted)
        return failure(c, event->status < 0 ? -event->status : EPROTO);
    if (wanted == RDMA_CM_EVENT_ESTABLISHED && peer->private_data) {
        c->info.private_data_size = MIN(peer->private_data_len, sizeof c->info.private_data);
        memcpy(c->info.private_data, peer->private_data, c->info.private_data_size);
    }
    return VERBS_DONE;
}

/*
 * Waits for the event that completes a set-up step, whose librdmacm call has just returned `returned`.
 * Reaching the deadline counts as ETIMEDOUT.
 */
static enum verbs_result finish_step(struct verbs_connection *c, int returned, enum rdma_cm_event_type wanted,
                                     step_failure *failure, int64_t deadline)
{
    struct rdma_cm_event *event = NULL;

    if (returned != 0)
        return failure(c, errno);
    while (c->cm.get_cm_event(c->channel, &event) != 0) {
        if (errno != EAGAIN && errno != EINTR)
            return verbs_fail(c, VERBS_CALL_FAILED, "rdma_get_cm_event", errno);

        enum verbs_result result = verbs_await(c, &c->channel->fd, 1, deadline);
        if (result != VERBS_DONE)
            return result == VERBS_TIMED_OUT ? failure(c, ETIMEDOUT) : result;
    }

    enum verbs_result result = take_event(c, event, wanted, failure);
    c->cm.ack_cm_event(event);
    return result;
}

static void on_alarm(int number G_GNUC_UNUSED)
{
}

/*
 * Calls rdma_connect with a deadline. Soft-iWARP opens its TCP connection inside that call, which blocks for
 * minutes if the SYN is dropped. Only a signal without SA_RESTART ends the wait. The timer repeats, in case
 * it first fires before the call has begun.
 */
static int connect_by(struct verbs_connection *c, struct rdma_conn_param *parameters, int64_t deadline)
{
    int ms = ms_until(deadline);
    struct itimerval timer = {.it_value = {ms / 1000, ms % 1000 * 1000}, .it_interval = {0, 100000}};
    struct sigaction interrupt = {.sa_handler = on_alarm}, before;

    sigaction(SIGALRM, &interrupt, &before);
    setitimer(ITIMER_REAL, &timer, NULL);

    int returned = c->cm.connect(c->id, parameters), number = errno;
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    sigaction(SIGALRM, &before, NULL);
    errno = number;
    return returned;
}

static enum verbs_result request_connection(struct verbs_connection *c, int64_t deadline)
{
    /* Linux's NFS server rejects a client whose responder_resources allow no RDMA Read. */
    struct rdma_conn_param parameters = {.private_data = c->request.private_data,
                                         .private_data_len = c->request.private_data_size,
                                         .responder_resources = 1,
                                         .retry_count = MAX_RETRIES,
                                         .rnr_retry_count = MAX_RETRIES};

    return finish_step(c, connect_by(c, &parameters, deadline), RDMA_CM_EVENT_ESTABLISHED, request_failure,
                       deadline);
}

static void note_info(struct verbs_connection *c)
{
    struct ibv_context *context = c->id->verbs;
    struct rdm1_port port = {.number = c->id->port_num};

    verbs_query_port(&c->verbs, context, &port);
    c->info.device = c->verbs.get_device_name(context->device);
    c->info.port = c->id->port_num;
    c->info.transport = context->device->transport_type == IBV_TRANSPORT_IWARP ? RDM1_IWARP
                        : port.link_layer == IBV_LINK_LAYER_ETHERNET           ? RDM1_ROCE
                                                                               : RDM1_INFINIBAND;
    c->info.local = c->id->route.addr.src_storage;
}

static enum verbs_result set_up(struct verbs_connection *c, int64_t deadline)
{
    c->channel = c->cm.create_event_channel();
    if (!c->channel || !g_unix_set_fd_nonblocking(c->channel->fd, TRUE, NULL))
        return verbs_fail(c, VERBS_CALL_FAILED, "rdma_create_event_channel", errno);
    if (c->cm.create_id(c->channel, &c->id, NULL, RDMA_PS_TCP) != 0)
        return verbs_fail(c, VERBS_CALL_FAILED, "rdma_create_id", errno);

    enum verbs_result result = finish_step(
        c, c->cm.resolve_addr(c->id, NULL, (struct sockaddr *)c->request.address, ms_until(deadline)),
        RDMA_CM_EVENT_ADDR_RESOLVED, address_failure, deadline);
    if (result == VERBS_DONE)
        result = finish_step(c, c->cm.resolve_route(c->id, ms_until(deadline)), RDMA_CM_EVENT_ROUTE_RESOLVED,
                             route_failure, deadline);
    if (result == VERBS_DONE)
        result = verbs_queues_create(c);
    if (result == VERBS_DONE)
        result = request_connection(c, deadline);
    c->established = result == VERBS_DONE;
    if (c->established)
        note_info(c);
    return result;
}

static char *no_device_reason(void)
{
    struct verbs_inventory *inventory = verbs_inventory_take();
    GString *text = inventory->status == VERBS_OK ? NULL : g_string_new(NULL);

    for (guint i = 0; text && i < inventory->problems->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? "; " : "", (const char *)inventory->problems->pdata[i]);
    verbs_inventory_free(inventory);
    return text ? g_string_free(text, FALSE) : NULL;
}

char *verbs_connection_unavailable_reason(void)
{
    struct verbs_library verbs;
    struct verbs_cm_library cm;

    if (!verbs_library_load(&verbs))
        return g_strdup_printf("no verbs library (install libibverbs1; on RHEL, libibverbs): %s", dlerror());
    if (verbs.missing || !verbs.get_async_event || !verbs.ack_async_event || !verbs.wc_status_str)
        return g_strdup("this libibverbs cannot make connections; install rdma-core's libibverbs");
    if (!verbs_cm_library_load(&cm))
        return g_strdup_printf(
            "no RDMA connection manager library (install librdmacm1; on RHEL, librdmacm): %s", dlerror());

    char *no_device = no_device_reason();
    if (no_device)
        return no_device;

    struct rdma_event_channel *channel = cm.create_event_channel();
    if (!channel)
        return g_strdup_printf(
            "cannot open the RDMA connection manager, /dev/infiniband/rdma_cm (the module is "
            "rdma_ucm; in a container, pass the file in): %s",
            g_strerror(errno));
    cm.destroy_event_channel(channel);
    return NULL;
}

struct verbs_connection *verbs_connection_open(const struct verbs_request *request, int64_t deadline,
                                               enum verbs_result *result)
{
    struct verbs_connection *c = g_new0(struct verbs_connection, 1);

    c->request = *request;
    c->regions = g_ptr_array_new();
    if (verbs_library_load(&c->verbs) && !c->verbs.missing && verbs_cm_library_load(&c->cm))
        *result = set_up(c, deadline);
    else
        *result = verbs_fail(c, VERBS_CALL_FAILED, "dlopen", ELIBACC);
    return c;
}

/*
 * Disconnects and waits for the peer's answer, so that the next connection opens only after this one has
 * closed.
 */
static void disconnect(struct verbs_connection *c)
{
    int64_t deadline = g_get_monotonic_time() + DISCONNECT_MS * G_TIME_SPAN_MILLISECOND;

    if (c->cm.disconnect(c->id) != 0)
        return;
    while (!c->disconnected && verbs_await(c, &c->channel->fd, 1, deadline) == VERBS_DONE)
        verbs_take_cm_events(c);
}

void verbs_connection_close(struct verbs_connection *c)
{
    if (c->established)
        disconnect(c);
    verbs_queues_destroy(c);
    if (c->id)
        c->cm.destroy_id(c->id);
    if (c->channel)
        c->cm.destroy_event_channel(c->channel);
    g_ptr_array_unref(c->regions);
    g_free(c);
}
