/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The stand-in's librdmacm: events, the steps of the set-up, and the queue pair's lifetime. */
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "standin.h"

/*
 * Each of these TEST-NET-2 addresses fails in a different way. Any other address except loopback has no
 * route.
 */
#define NO_DEVICE "198.51.100.1"
#define NO_HOST "198.51.100.2"
#define NO_PATH "198.51.100.3"
#define NO_ANSWER "198.51.100.4"

enum {
    REJECT_INVALID_SERVICE_ID = 8,
    /* The private data that fits in an InfiniBand REQ after the RDMA IP CM header. */
    MAX_REQUEST_DATA = 56,
    MAX_REPLY_DATA = 196,
    BLOCKED_SECONDS = 120,
};

struct event_channel {
    struct rdma_event_channel channel;
    int write_end;
};

struct event {
    struct rdma_cm_event event;
    uint8_t private_data[MAX_REPLY_DATA];
};

struct rdma_event_channel *rdma_create_event_channel(void)
{
    int ends[2];

    errno = device_is("none") ? ENODEV : ENOENT;
    if (device_is("none") || device_is("no_cm") || pipe2(ends, O_CLOEXEC) != 0)
        return NULL;

    struct event_channel *channel = malloc(sizeof *channel);
    *channel = (struct event_channel){{ends[0]}, ends[1]};
    objects++;
    return &channel->channel;
}

void rdma_destroy_event_channel(struct rdma_event_channel *channel)
{
    close(((struct event_channel *)channel)->write_end);
    for (void *event = NULL; read(channel->fd, &event, sizeof event) > 0;)
        free(event);
    close(channel->fd);
    free(channel);
    objects--;
}

/* InfiniBand pads private data with zeros to the field's whole size. */
void raise_cm_event(struct identifier *id, enum rdma_cm_event_type type, int status, const void *private_data,
                    uint32_t size)
{
    struct event *own = calloc(1, sizeof *own);

    own->event = (struct rdma_cm_event){&id->id, .event = type, .status = status};
    size = size < MAX_REPLY_DATA ? size : MAX_REPLY_DATA;
    if (size > 0)
        memcpy(own->private_data, private_data, size);
    own->event.param.conn.private_data_len = (uint8_t)(device_is("iwarp") ? size : MAX_REPLY_DATA);
    own->event.param.conn.private_data = own->event.param.conn.private_data_len ? own->private_data : NULL;
    if (write(((struct event_channel *)id->id.channel)->write_end, &own, sizeof(void *)) < 0)
        abort();
}

int rdma_get_cm_event(struct rdma_event_channel *channel, struct rdma_cm_event **event)
{
    if (read(channel->fd, event, sizeof(void *)) < 0)
        return -1;
    ((struct identifier *)(*event)->id)->unacknowledged++;
    return 0;
}

int rdma_ack_cm_event(struct rdma_cm_event *event)
{
    ((struct identifier *)event->id)->unacknowledged--;
    free(event);
    return 0;
}

int rdma_create_id(struct rdma_event_channel *channel, struct rdma_cm_id **id, void *context,
                   enum rdma_port_space ps)
{
    struct identifier *own = malloc(sizeof *own);

    *own = (struct identifier){{.channel = channel, .context = context, .ps = ps}, .wire = -1};
    *id = &own->id;
    objects++;
    return 0;
}

int rdma_destroy_id(struct rdma_cm_id *id)
{
    if (id->qp || ((struct identifier *)id)->unacknowledged > 0) {
        mistake(EBUSY, "the identifier has a queue pair, or an event that was not acknowledged");
        return -1;
    }
    free(id);
    objects--;
    return 0;
}

static bool goes_to(const struct rdma_cm_id *id, const char *host)
{
    return id->route.addr.dst_addr.sa_family == AF_INET &&
           id->route.addr.dst_sin.sin_addr.s_addr == inet_addr(host);
}

static int refuse(const char *what)
{
    mistake(EINVAL, what);
    return -1;
}

int rdma_resolve_addr(struct rdma_cm_id *id, struct sockaddr *src_addr, struct sockaddr *dst_addr,
                      int timeout_ms)
{
    struct identifier *own = (struct identifier *)id;

    if (own->state != IDLE || src_addr || timeout_ms <= 0)
        return refuse("rdma_resolve_addr is out of turn, or has no timeout");
    memcpy(&id->route.addr.dst_sin, dst_addr, sizeof id->route.addr.dst_sin);
    if (goes_to(id, NO_DEVICE) || goes_to(id, NO_HOST)) {
        raise_cm_event(own, RDMA_CM_EVENT_ADDR_ERROR, goes_to(id, NO_HOST) ? -ETIMEDOUT : -ENODEV, NULL, 0);
        return 0;
    }
    errno = ENETUNREACH;
    if (!goes_to(id, "127.0.0.1") && !goes_to(id, NO_PATH) && !goes_to(id, NO_ANSWER))
        return -1;
    id->verbs = shared_context();
    id->port_num = 1;
    id->route.addr.src_sin =
        (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    own->state = ADDRESS_RESOLVED;
    raise_cm_event(own, RDMA_CM_EVENT_ADDR_RESOLVED, 0, NULL, 0);
    return 0;
}

int rdma_resolve_route(struct rdma_cm_id *id, int timeout_ms)
{
    struct identifier *own = (struct identifier *)id;
    bool found = !goes_to(id, NO_PATH);

    if (own->state != ADDRESS_RESOLVED || timeout_ms <= 0)
        return refuse("rdma_resolve_route is out of turn, or has no timeout");
    own->state = found ? ROUTE_RESOLVED : ENDED;
    raise_cm_event(own, found ? RDMA_CM_EVENT_ROUTE_RESOLVED : RDMA_CM_EVENT_ROUTE_ERROR,
                   found ? 0 : -ETIMEDOUT, NULL, 0);
    return 0;
}

int rdma_create_qp(struct rdma_cm_id *id, struct ibv_pd *pd, struct ibv_qp_init_attr *qp_init_attr)
{
    struct identifier *own = (struct identifier *)id;

    if (!id->verbs || id->qp || qp_init_attr->qp_type != IBV_QPT_RC || !qp_init_attr->sq_sig_all)
        return refuse("the queue pair is out of turn, not reliable, or has Sends that never complete");
    own->qp = (struct ibv_qp){id->verbs, own, pd, qp_init_attr->send_cq, .recv_cq = qp_init_attr->recv_cq};
    own->capacity = qp_init_attr->cap;
    own->receives = calloc(own->capacity.max_recv_wr, sizeof *own->receives);
    ((struct completions *)own->qp.send_cq)->user = ((struct completions *)own->qp.recv_cq)->user = own;
    pd->handle++;
    id->qp = &own->qp;
    return 0;
}

void rdma_destroy_qp(struct rdma_cm_id *id)
{
    struct identifier *own = (struct identifier *)id;

    if (own->wire >= 0) {
        shutdown(own->wire, SHUT_RDWR);
        pthread_mutex_lock(&lock);
        fail_queue_pair(own);
        pthread_mutex_unlock(&lock);
        pthread_join(own->thread, NULL);
        close(own->wire);
    }
    ((struct completions *)own->qp.send_cq)->user = ((struct completions *)own->qp.recv_cq)->user = NULL;
    own->qp.pd->handle--;
    free(own->receives);
    id->qp = NULL;
}

/* Soft-iWARP connects inside rdma_connect, so that call blocks and fails. */
static int fail_to_connect(struct identifier *id, bool silent)
{
    if (!device_is("iwarp")) {
        if (!silent)
            raise_cm_event(id, RDMA_CM_EVENT_REJECTED, REJECT_INVALID_SERVICE_ID, NULL, 0);
        return 0;
    }
    errno = !silent ? ECONNREFUSED : sleep(BLOCKED_SECONDS) > 0 ? EINTR : ETIMEDOUT;
    return -1;
}

int rdma_connect(struct rdma_cm_id *id, struct rdma_conn_param *conn_param)
{
    struct identifier *own = (struct identifier *)id;

    if (own->state != ROUTE_RESOLVED || !id->qp || own->receive_count == 0 ||
        conn_param->private_data_len > MAX_REQUEST_DATA)
        return refuse("rdma_connect is out of turn, comes before any receive, or has too much private data");
    own->state = CONNECTING;
    if (goes_to(id, NO_ANSWER))
        return fail_to_connect(own, true);

    int wire = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (wire < 0)
        return -1;
    if (connect(wire, &id->route.addr.dst_addr, sizeof id->route.addr.dst_sin) != 0) {
        close(wire);
        return fail_to_connect(own, false);
    }
    setsockopt(wire, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    own->wire = wire;
    put_packet(own,
               (struct packet){.kind = WIRE_REQUEST,
                               .key = conn_param->responder_resources,
                               .length = conn_param->private_data_len},
               conn_param->private_data);
    return pthread_create(&own->thread, NULL, run_device, own) == 0 ? 0 : -1;
}

int rdma_disconnect(struct rdma_cm_id *id)
{
    struct identifier *own = (struct identifier *)id;

    pthread_mutex_lock(&lock);

    bool connected = own->state >= ESTABLISHED;
    if (connected) {
        fail_queue_pair(own);
        shutdown(own->wire, SHUT_WR);
    }
    pthread_mutex_unlock(&lock);
    return connected ? 0 : refuse("rdma_disconnect comes before the connection");
}
