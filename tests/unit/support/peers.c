/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "wire.h"

static const struct wire *wire_of(const struct peers *p)
{
    return rdm1_has_queue_pairs(p->transport) ? &queue_pair_wire : &socket_wire;
}

static void peers_free(void *data)
{
    struct peers *p = data;

    for (int side = 0; side < 2; side++) {
        g_queue_clear_full(&p->end[side].unacknowledged, g_free);
        g_byte_array_unref(p->end[side].corked);
    }
    g_free(p);
}

struct peers *peers_new(enum rdm1_transport transport)
{
    struct peers *p = scratch_keep(g_new(struct peers, 1), peers_free);
    uint32_t n = capture.connections++;
    bool queue_pairs = rdm1_has_queue_pairs(transport);

    *p = (struct peers){transport, .service = 20049, .mtu = 1024, .mss = 1448, .retries = 6};
    /* The server's sequence numbers soon wrap. */
    p->end[CLIENT] = (struct peer){CLIENT_HOST, 1024 + n % 19000 + (queue_pairs ? n / 19000 * 19000 : 0),
                                   0x1000000 + n, .next = 5000 + n * 0x9e3779b9};
    p->end[SERVER] = (struct peer){SERVER_HOST,
                                   queue_pairs               ? 0x800000 + n
                                   : transport == RDM1_IWARP ? 20049
                                                             : 40490,
                                   0x2000000 + n, .next = (queue_pairs ? -3U : -200U) + n * 0x7f4a7c15};
    p->end[CLIENT].host += queue_pairs ? 0 : n / 19000;
    for (int side = 0; side < 2; side++) {
        p->end[side].rnr_retries = 7;
        p->end[side].private_data = private_data(4096, 4096, side == CLIENT);
        p->end[side].corked = g_byte_array_new();
    }
    return p;
}

uint32_t send_ip(struct peers *p, int side, uint32_t protocol, struct bytes payload, bool sequenced)
{
    struct ip ip = {p->end[side].host, p->end[!side].host, protocol, p->end[side].ip_id++ % 0xffff + 1,
                    .ecn = p->end[side].dscp << 2 | (p->marked ? 3 : 0)};

    return capture_add(side, RDM1_LINK_ETHERNET,
                       p->ipv6 ? ethernet(0x86dd, ipv6(ip, payload)) : ethernet(0x800, ipv4(ip, payload)),
                       sequenced);
}

void note_sent(struct peer *sender, uint32_t count, uint32_t code, struct bytes payload)
{
    struct sent *sent = g_malloc(sizeof *sent + payload.size);

    *sent = (struct sent){sender->next, sender->next + count, code, payload.size};
    memcpy(sent->payload, payload.data, payload.size);
    g_queue_push_tail(&sender->unacknowledged, sent);
    sender->next += count;
}

GList *oldest_unreceived(struct peers *p, int side)
{
    GQueue *queue = &p->end[side].unacknowledged;

    while (queue->head && (int32_t)(((struct sent *)queue->head->data)->end - p->end[!side].received) <= 0)
        g_free(g_queue_pop_head(queue));
    return queue->head;
}

uint32_t request_connection(struct peers *p)
{
    return wire_of(p)->request(p);
}

void accept_connection(struct peers *p)
{
    wire_of(p)->accept(p);
}

uint32_t reject_connection(struct peers *p, int side, uint32_t reason)
{
    return wire_of(p)->reject(p, side, reason);
}

struct peers *set_up(struct peers *p)
{
    if (p->transport != RDM1_UDP) {
        request_connection(p);
        accept_connection(p);
    }
    return p;
}

struct peers *connected(enum rdm1_transport transport)
{
    return set_up(peers_new(transport));
}

struct peers *granted(enum rdm1_transport transport)
{
    struct peers *p = connected(transport);

    exchange(p, 0x60000000 + capture.connections);
    return p;
}

void exchange(struct peers *p, uint32_t xid)
{
    call(p, xid);
    reply(p, xid);
}

static uint32_t post(struct peers *p, int side, struct work work)
{
    p->first_frame = last_frame() + 1;

    uint32_t frame = wire_of(p)->post(p, side, &work);
    /* On a queue pair, a Read response serves as the request's ACK, and is not ACKed itself. */
    if (!p->silent && !p->corking && (work.operation < READ_REQUEST || p->transport == RDM1_IWARP))
        acknowledge(p, !side);
    return frame;
}

uint32_t send_message(struct peers *p, int side, struct bytes body)
{
    return post(p, side, (struct work){SEND, .data = body});
}

uint32_t send_with_invalidate(struct peers *p, struct bytes body, uint32_t handle)
{
    return post(p, SERVER, (struct work){SEND_INVALIDATE, body, .handle = handle});
}

uint32_t rdma_write(struct peers *p, uint32_t handle, uint32_t at, struct bytes data)
{
    return post(p, SERVER, (struct work){WRITE, data, handle, at, data.size});
}

uint32_t read_request(struct peers *p, uint32_t handle, uint32_t at, uint32_t length)
{
    return post(p, SERVER, (struct work){READ_REQUEST, NO_BYTES, handle, at, length});
}

uint32_t read_response(struct peers *p, struct bytes data)
{
    if (!p->silent)
        receive(p, CLIENT);
    return post(p, CLIENT, (struct work){READ_RESPONSE, .data = data});
}

uint32_t rdma_read(struct peers *p, uint32_t handle, uint32_t at, struct bytes data)
{
    read_request(p, handle, at, data.size);
    return read_response(p, data);
}

void receive(struct peers *p, int side)
{
    p->end[side].received = p->end[!side].next;
    oldest_unreceived(p, !side);
}

uint32_t acknowledge(struct peers *p, int side)
{
    receive(p, side);
    return p->transport == RDM1_UDP ? 0 : wire_of(p)->acknowledge(p, side);
}

uint32_t resend(struct peers *p, int side, uint32_t count)
{
    uint32_t frame = 0;

    for (const GList *link = oldest_unreceived(p, side); link && count > 0; link = link->next, count--)
        frame = wire_of(p)->resend(p, side, link->data);
    return frame;
}

uint32_t notify_congestion(struct peers *p, int side)
{
    return wire_of(p)->notify(p, side);
}

uint32_t half_close(struct peers *p, int side)
{
    return p->transport == RDM1_UDP ? 0 : wire_of(p)->close(p, side);
}

void answer_close(struct peers *p, int side)
{
    if (p->transport != RDM1_UDP)
        wire_of(p)->answer_close(p, side);
}

uint32_t disconnect(struct peers *p, int side)
{
    uint32_t frame = half_close(p, side);

    answer_close(p, !side);
    return frame;
}
