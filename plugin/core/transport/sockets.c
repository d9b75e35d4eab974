/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "sockets.h"

#include "framing.h"
#include "handshake.h"
#include "iwarp.h"

enum {
    UDP_MARK = 1 << 16
};

struct pair {
    struct rdm1_ends key; /* the lower end first, with UDP_MARK in its port for UDP */
    struct rdm1_sockets *sockets;
    struct rdm1_stream *stream;
    struct rdm1_handshake *handshake; /* NULL once there is a stream */
    bool requested; /* the client's SYN has been seen; a late tap may show it after the close */
    /* What is left of the handshake: whether each side's first sequence number is known, and that number. */
    bool synchronised[2];
    uint32_t first[2];
};

struct rdm1_sockets {
    struct rdm1_context *context;
    GHashTable *pairs;
    GQueue others; /* the pairs without a stream, the longest idle first */
    struct pair *latest;
};

static void drop_handshake(struct pair *pair)
{
    struct rdm1_handshake *h = g_steal_pointer(&pair->handshake);

    if (!h)
        return;
    g_queue_unlink(&pair->sockets->others, &h->link);
    rdm1_handshake_free(pair->sockets->context, h);
}

static void pair_free(gpointer data)
{
    struct pair *pair = data;

    if (pair->sockets->latest == pair)
        pair->sockets->latest = NULL;
    drop_handshake(pair);
    g_free(pair);
}

struct rdm1_sockets *rdm1_sockets_new(struct rdm1_context *context)
{
    struct rdm1_sockets *sockets = g_new0(struct rdm1_sockets, 1);

    sockets->context = context;
    sockets->pairs = g_hash_table_new_full(rdm1_ends_hash, rdm1_ends_equal, NULL, pair_free);
    return sockets;
}

void rdm1_sockets_free(struct rdm1_sockets *sockets)
{
    g_hash_table_unref(sockets->pairs);
    g_free(sockets);
}

static void forget(void *owner, struct rdm1_flow *flow G_GNUC_UNUSED)
{
    struct pair *pair = owner;

    g_hash_table_remove(pair->sockets->pairs, &pair->key);
}

static struct rdm1_connection *connection_of(const struct pair *pair, enum rdm1_transport transport)
{
    struct rdm1_ends ends = pair->key;

    ends.end[0].port &= UDP_MARK - 1;
    return rdm1_connection_new(transport, &ends);
}

static void new_stream(struct pair *pair, enum rdm1_transport transport)
{
    struct rdm1_context *context = pair->sockets->context;
    struct rdm1_handshake *h = pair->handshake;
    struct rdm1_connection *c = h && h->asked ? g_steal_pointer(&h->asked) : connection_of(pair, transport);

    c->transport = transport;
    c->encoding = transport == RDM1_IWARP ? RDM1_XDR : context->options.encoding;
    pair->stream = rdm1_stream_new(context, transport == RDM1_IWARP ? &rdm1_iwarp : &rdm1_framing, c);
    pair->stream->flow.forget = forget;
    pair->stream->flow.owner = pair;
    if (h)
        rdm1_handshake_describe(h, &pair->stream->flow);
    if (transport != RDM1_IWARP || c->id != 0)
        rdm1_flow_recognise(&pair->stream->flow);
}

static void open_stream(struct pair *pair, enum rdm1_transport transport)
{
    new_stream(pair, transport);
    rdm1_handshake_replay(pair->handshake, pair->stream);
    drop_handshake(pair);
}

/* Creates a flow for a connection attempt that failed, so that it is analysed like any other. */
static struct rdm1_flow *open_attempt(struct pair *pair)
{
    uint32_t first_frame = pair->handshake->asked ? pair->handshake->asked->set_up.frame : 0;

    new_stream(pair, RDM1_IWARP);
    drop_handshake(pair);

    struct rdm1_flow *flow = &pair->stream->flow;
    rdm1_flow_recognise(flow);
    if (first_frame != 0)
        flow->connection->first_frame = first_frame;
    flow->directions[0].start_known = flow->directions[1].start_known = true;
    rdm1_flow_open(flow);

    struct rdm1_event event = rdm1_flow_event(flow, 0, RDM1_EVENT_SET_UP);
    rdm1_order_add(&flow->order, &event);
    return flow;
}

/* Ends and forgets a flow, which may have been open until `ns`. */
static void retire(struct pair *pair, int64_t ns)
{
    if (pair->stream) {
        rdm1_flow_end(&pair->stream->flow, ns);
        return;
    }
    rdm1_handshake_end_request(pair->sockets->context, pair->handshake, ns);
    forget(pair, NULL);
}

void rdm1_sockets_finish(struct rdm1_sockets *sockets)
{
    while (sockets->others.head)
        retire(sockets->others.head->data, sockets->context->ns);
}

static struct rdm1_ends key_of(const struct rdm1_packet *packet, int sender)
{
    struct rdm1_ends key = {{packet->ends.end[sender], packet->ends.end[!sender]}};

    key.end[0].port |= packet->transport == RDM1_UDP ? UDP_MARK : 0;
    return key;
}

static struct pair *pair_new(struct rdm1_sockets *sockets, const struct rdm1_packet *packet, int side)
{
    struct pair *pair = g_new0(struct pair, 1);

    pair->key = key_of(packet, side);
    pair->sockets = sockets;
    g_hash_table_insert(sockets->pairs, &pair->key, pair);
    return pair;
}

static struct pair *tcp_pair_new(struct rdm1_sockets *sockets, const struct rdm1_packet *packet, int side)
{
    if (sockets->others.length >= RDM1_MAX_OTHER_SOCKETS)
        retire(sockets->others.head->data, sockets->context->ns);

    struct pair *pair = pair_new(sockets, packet, side);
    pair->handshake = rdm1_handshake_new();
    pair->handshake->link.data = pair;
    g_queue_push_tail_link(&sockets->others, &pair->handshake->link);
    return pair;
}

static bool starts_new_connection(const struct pair *pair, int side, const struct rdm1_packet *packet,
                                  bool fits)
{
    const struct rdm1_flow *flow = pair->stream ? &pair->stream->flow : NULL;

    if (!(packet->tcp.flags & RDM1_SYN))
        return flow && packet->payload.length > 0 && !fits && pair->sockets->context->lag_ns == 0;
    if (!pair->synchronised[side])
        return flow || pair->handshake->openings[0].passed + pair->handshake->openings[1].passed > 0 ||
               pair->handshake->foreign;
    /*
     * A SYN with the same sequence number is a retransmission, unless the connection has closed: then a test
     * was replayed.
     */
    return pair->first[side] != packet->tcp.seq + 1 ||
           (flow && (flow->directions[0].closed || flow->directions[1].closed) &&
            !(packet->tcp.flags & RDM1_ACK) && pair->requested);
}

static void take_rejection(struct pair *pair)
{
    int side = !pair->handshake->client;
    struct rdm1_flow *flow = open_attempt(pair);
    struct rdm1_event event = rdm1_flow_event(flow, side, RDM1_EVENT_CLOSE);
    flow->connection->start_seen = flow->connection->set_up.answered = true;
    event.close = (struct rdm1_close){RDM1_CLOSED_REJECTED,
                                      .rejection = "no listener on port 20049 (a reset answers the SYN)"};
    pair->stream->halves[side].reset = true;
    rdm1_flow_closed(flow, 0);
    rdm1_flow_closed(flow, 1);
    rdm1_order_add(&flow->order, &event);
}

static void take_early_segment(struct pair *pair, int side, const struct rdm1_packet *packet, bool forced)
{
    struct rdm1_sockets *sockets = pair->sockets;
    struct rdm1_handshake *h = pair->handshake;

    /* A flow that has ended is the first to be forgotten. */
    if (packet->tcp.flags & (RDM1_FIN | RDM1_RST)) {
        g_queue_unlink(&sockets->others, &h->link);
        g_queue_push_head_link(&sockets->others, &h->link);
    } else if (sockets->others.tail != &h->link) {
        g_queue_unlink(&sockets->others, &h->link);
        g_queue_push_tail_link(&sockets->others, &h->link);
    }
    if (h->foreign && !forced)
        return;

    enum rdm1_handshake_result result = rdm1_handshake_segment(sockets->context, h, side, packet, forced);
    for (int s = 0; s < 2; s++) {
        pair->synchronised[s] = h->openings[s].synchronised;
        pair->first[s] = h->openings[s].first;
    }
    if (result == RDM1_HANDSHAKE_REJECTED)
        take_rejection(pair);
    else if (result != RDM1_HANDSHAKE_GOES_ON)
        open_stream(pair, result == RDM1_HANDSHAKE_RDM1 ? RDM1_TCP : RDM1_IWARP);
}

static struct pair *take_segment(struct rdm1_sockets *sockets, struct pair *pair, int side,
                                 const struct rdm1_packet *packet, bool forced)
{
    bool opens = !packet->copy && (packet->payload.length > 0 || (packet->tcp.flags & (RDM1_SYN | RDM1_RST)));
    bool fits = pair && pair->stream && rdm1_stream_fits(pair->stream, side, packet);

    if (pair && opens && starts_new_connection(pair, side, packet, fits)) {
        retire(pair, pair->stream ? pair->stream->flow.last_ns : packet->ns);
        pair = NULL;
    }
    if (!pair && !opens)
        return NULL;
    pair = pair ? pair : tcp_pair_new(sockets, packet, side);
    pair->requested |= (packet->tcp.flags & (RDM1_SYN | RDM1_ACK)) == RDM1_SYN;
    if (pair->handshake) {
        take_early_segment(pair, side, packet, forced);
        fits = pair->stream && rdm1_stream_fits(pair->stream, side, packet);
    }
    if (!fits)
        return pair;
    rdm1_flow_begin_packet(&pair->stream->flow, side);
    rdm1_stream_segment(pair->stream, side, packet);
    rdm1_flow_end_packet(&pair->stream->flow);
    return pair;
}

static struct pair *take_datagram(struct rdm1_sockets *sockets, struct pair *pair, int side,
                                  struct rdm1_packet *packet, bool forced)
{
    const struct rdm1_observer *observer = &sockets->context->observer;

    if (!pair && !forced && !(rdm1_opens_frame(packet->payload) && rdm1_may_claim(sockets->context, packet)))
        return NULL;
    if (!pair) {
        pair = pair_new(sockets, packet, side);
        new_stream(pair, RDM1_UDP);
        rdm1_order_open(&pair->stream->flow.order);
    }

    struct rdm1_flow *flow = &pair->stream->flow;
    rdm1_flow_begin_packet(flow, side);
    /* UDP has no ACKs, so only the IP ID distinguishes a later recording's copy from a retransmission. */
    if (packet->ip_id != 0 && packet->age_ns > 0)
        packet->copy |= rdm1_merged_in_both_directions(sockets->context, flow->connection,
                                                       &flow->directions[side].merged_signs,
                                                       &flow->directions[!side].merged_signs, packet);
    if (!packet->copy)
        rdm1_framing_datagram(pair->stream, side, packet);
    else if (observer->part)
        observer->part(observer->context, RDM1_PART_REPEATED, packet->payload.bytes,
                       packet->payload.captured);
    if (!packet->copy && packet->marked)
        rdm1_flow_congested(&pair->stream->flow, side);
    return pair;
}

static bool is_from_later_recording(struct rdm1_context *context, const struct pair *pair,
                                    struct rdm1_packet *packet)
{
    return rdm1_merged_check(context, packet) ||
           (pair && pair->stream && packet->transport == RDM1_TCP &&
            (packet->tcp.flags & (RDM1_SYN | RDM1_ACK)) == RDM1_SYN &&
            (packet->ip_id != 0 || pair->stream->flow.directions[0].sequencer.acked != RDM1_NO_POSITION) &&
            rdm1_merged_request(context, pair->stream->flow.connection, packet));
}

/* The side of `key` that sends a packet with these ends, or RDM1_NO_SIDE. */
static int side_in(const struct rdm1_ends *key, const struct rdm1_ends *ends)
{
    for (int side = 0; side < 2; side++)
        if (ends->end[0].port == key->end[side].port && rdm1_same_host(&ends->end[0], &key->end[side]) &&
            rdm1_same_end(&ends->end[1], &key->end[!side]))
            return side;
    return RDM1_NO_SIDE;
}

bool rdm1_sockets_packet(struct rdm1_sockets *sockets, struct rdm1_packet *packet, bool forced)
{
    bool udp = packet->transport == RDM1_UDP;
    struct pair *pair = sockets->latest;
    int side = pair && !udp ? side_in(&pair->key, &packet->ends) : RDM1_NO_SIDE;

    if (side == RDM1_NO_SIDE) {
        side = memcmp(&packet->ends.end[0], &packet->ends.end[1], sizeof packet->ends.end[0]) > 0;

        const struct rdm1_ends key = key_of(packet, side);
        pair = g_hash_table_lookup(sockets->pairs, &key);
    }
    if ((!pair || udp || pair->stream || !pair->handshake->foreign || (packet->tcp.flags & RDM1_SYN)) &&
        is_from_later_recording(sockets->context, pair, packet))
        return false;
    pair = udp ? take_datagram(sockets, pair, side, packet, forced)
               : take_segment(sockets, pair, side, packet, forced);
    sockets->latest = pair;
    return pair && pair->stream && pair->stream->protocol == &rdm1_framing;
}

void rdm1_sockets_open_latest(struct rdm1_sockets *sockets)
{
    struct pair *pair = sockets->latest;
    struct rdm1_context *context = sockets->context;

    if (!pair || !pair->handshake || pair->handshake->foreign ||
        pair->handshake->latest_frame != context->frame)
        return;

    const int side = pair->handshake->latest_side;
    open_stream(pair, RDM1_TCP);
    rdm1_flow_begin_packet(&pair->stream->flow, side);
}
