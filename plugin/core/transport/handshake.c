/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "handshake.h"

#include "framing.h"

struct kept {
    struct rdm1_packet packet;
    int side;
    uint8_t bytes[];
};

struct rdm1_handshake *rdm1_handshake_new(void)
{
    struct rdm1_handshake *h = g_new0(struct rdm1_handshake, 1);

    h->client = RDM1_NO_SIDE;
    return h;
}

static void keep(struct rdm1_context *context, GQueue *backlog, int side, const struct rdm1_packet *packet)
{
    size_t size = sizeof(struct kept) + packet->payload.captured;

    /*
     * A segment that is not kept counts as lost by the capture. Unrecognised traffic may use only a small
     * part of the memory limit.
     */
    if (backlog->length >= RDM1_MAX_BACKLOG || context->held_bytes + size > RDM1_MAX_HELD_BYTES / 32)
        return;

    struct kept *kept = g_malloc(size);
    *kept = (struct kept){*packet, side};
    kept->packet.payload.bytes = memcpy(kept->bytes, packet->payload.bytes, packet->payload.captured);
    context->held_bytes += size;
    g_queue_push_tail(backlog, kept);
}

static void drop_backlog(struct rdm1_context *context, struct rdm1_handshake *h)
{
    for (struct kept *kept; (kept = g_queue_pop_head(&h->backlog)); g_free(kept))
        context->held_bytes -= sizeof *kept + kept->packet.payload.captured;
}

void rdm1_handshake_free(struct rdm1_context *context, struct rdm1_handshake *h)
{
    drop_backlog(context, h);
    g_clear_pointer(&h->asked, rdm1_connection_unref);
    g_free(h);
}

void rdm1_handshake_end_request(struct rdm1_context *context, struct rdm1_handshake *h, int64_t ns)
{
    if (h->asked)
        context->sink.end(context->sink.context, h->asked, ns);
    g_clear_pointer(&h->asked, rdm1_connection_unref);
}

static void synchronise(struct rdm1_opening *o, uint32_t first)
{
    if (o->synchronised)
        return;
    o->synchronised = true;
    o->first = first;
}

/* Emits a set-up event for a retransmitted SYN, which may never be answered and so never get a stream. */
static void emit_repeated_request(struct rdm1_context *context, struct rdm1_connection *c)
{
    struct rdm1_event event = {RDM1_EVENT_SET_UP, c->client,         c,
                               context->frame,    .ns = context->ns, .acked = RDM1_NO_POSITION};

    if (c->set_up.requests < 2)
        return;
    c->first_frame = c->set_up.frame;
    context->sink.take(context->sink.context, &event, 0);
}

static void take_flags(struct rdm1_context *context, struct rdm1_handshake *h, int side,
                       const struct rdm1_packet *packet)
{
    const struct rdm1_tcp *tcp = &packet->tcp;
    bool syn = tcp->flags & RDM1_SYN, ack = tcp->flags & RDM1_ACK;

    if (syn) {
        synchronise(&h->openings[side], tcp->seq + 1);
        h->client = ack ? !side : side;
    }
    if (syn && !packet->copy)
        h->syn_ns[side] = h->syn_ns[side] == 0 ? packet->ns : RDM1_NEVER;
    if (ack && packet->payload.length == 0 && h->answer_ns[side] == 0 && (syn || !h->acks[side]))
        h->answer_ns[side] = packet->ns;
    /* The client sends data first, so until it has, its ACK can only be for the server's SYN. */
    if (ack && (syn || (side == h->client && tcp->seq == h->openings[side].first)))
        synchronise(&h->openings[!side], tcp->ack);
    if (syn && !ack && packet->ends.end[1].port == RDM1_RPC_PORT && context->options.native) {
        const struct rdm1_ends ends = {{packet->ends.end[side], packet->ends.end[!side]}};

        h->asked = h->asked ? h->asked : rdm1_connection_new(RDM1_IWARP, &ends);
        rdm1_connection_requested(h->asked, side, packet->frame, packet->ns, packet->copy);
    }
    rdm1_note_member(context, h->asked, &h->early, side);
    if (h->asked) {
        h->asked->set_up.answered |= ack;
        rdm1_recognise(context, h->asked, &h->early);
        emit_repeated_request(context, h->asked);
    }
    h->heard[side] = true;
    h->latest_frame = packet->frame;
    h->latest_side = side;
}

/*
 * Whether the packet is a reset that answers a SYN. Such a reset has sequence number 0 (RFC 9293 section
 * 3.10.7.1).
 */
static bool rejects(const struct rdm1_handshake *h, int side, const struct rdm1_packet *packet)
{
    const struct rdm1_opening *peer = &h->openings[!side];

    return (packet->tcp.flags & (RDM1_RST | RDM1_ACK)) == (RDM1_RST | RDM1_ACK) &&
           packet->ends.end[0].port == RDM1_RPC_PORT && !h->openings[side].synchronised &&
           (peer->synchronised ? packet->tcp.ack == peer->first : packet->tcp.seq == 0);
}

/* Whether the packet is a SYN whose reset was captured first, by a tap with an early clock. */
static bool was_rejected(const struct rdm1_handshake *h, int side, const struct rdm1_packet *packet)
{
    return h->asked && h->reset[!side] && !h->openings[!side].synchronised &&
           h->acked[!side] == packet->tcp.seq + 1;
}

static enum rdm1_handshake_result rejected(struct rdm1_handshake *h, int client, uint32_t ack)
{
    synchronise(&h->openings[client], ack);
    h->client = client;
    return RDM1_HANDSHAKE_REJECTED;
}

static enum rdm1_handshake_result recognise(struct rdm1_context *context, struct rdm1_handshake *h, int side,
                                            const struct rdm1_packet *packet, bool forced)
{
    enum rdm1_guess guess =
        forced ? RDM1_IS_RDM1 : rdm1_guess(h->openings, side, packet, context->options.max_frame);
    const struct rdm1_tracer *tracer = context->options.tracer;

    if (guess == RDM1_IS_RDM1 && (forced || rdm1_may_claim(context, packet)))
        return RDM1_HANDSHAKE_RDM1;
    if (guess == RDM1_IS_IWARP && context->options.native)
        return RDM1_HANDSHAKE_IWARP;
    if (tracer && guess <= RDM1_UNDECIDED_KEEP)
        tracer->undecided(tracer->context, guess == RDM1_UNDECIDED_KEEP);
    if (guess == RDM1_UNDECIDED_KEEP) {
        keep(context, &h->backlog, side, packet);
    } else if (guess != RDM1_UNDECIDED) {
        h->foreign = true;
        rdm1_handshake_end_request(context, h, packet->ns);
        drop_backlog(context, h);
    } else if (!h->openings[side].synchronised) {
        drop_backlog(context, h);
    }
    return RDM1_HANDSHAKE_GOES_ON;
}

enum rdm1_handshake_result rdm1_handshake_segment(struct rdm1_context *context, struct rdm1_handshake *h,
                                                  int side, const struct rdm1_packet *packet, bool forced)
{
    enum rdm1_handshake_result result = RDM1_HANDSHAKE_GOES_ON;

    take_flags(context, h, side, packet);
    if (context->options.native && rejects(h, side, packet))
        return rejected(h, !side, packet->tcp.ack);
    if (was_rejected(h, side, packet))
        return rejected(h, side, h->acked[!side]);
    if (packet->payload.captured > 0)
        result = recognise(context, h, side, packet, forced);
    else if (packet->payload.length > 0 && h->openings[side].synchronised)
        keep(context, &h->backlog, side, packet); /* it was cut to its headers, and must not count as lost */
    if (result == RDM1_HANDSHAKE_GOES_ON && (packet->tcp.flags & RDM1_ACK)) {
        h->acks[side] = true;
        h->reset[side] = packet->tcp.flags & RDM1_RST;
        h->acked[side] = packet->tcp.ack;
    }
    return result;
}

void rdm1_handshake_describe(const struct rdm1_handshake *h, struct rdm1_flow *flow)
{
    struct rdm1_connection *c = flow->connection;

    c->client = h->client;
    c->start_seen = h->openings[0].synchronised && h->openings[1].synchronised;
    for (int side = 0; side < 2; side++) {
        c->seen[side] = h->heard[side];
        if (h->answer_ns[side] != 0 && h->syn_ns[!side] != 0 && h->syn_ns[!side] != RDM1_NEVER)
            c->set_up.round_trip_ns[side] = h->answer_ns[side] - h->syn_ns[!side];
    }
    flow->early = h->early;
}

void rdm1_handshake_replay(const struct rdm1_handshake *h, struct rdm1_stream *stream)
{
    stream->flow.connection->set_up.answered = true;
    for (int side = 0; side < 2; side++) {
        const struct rdm1_opening *o = &h->openings[side];
        if (o->synchronised)
            rdm1_stream_start(stream, side, o->first);
        else
            rdm1_deframer_start_inside(&stream->halves[side].deframer, o->passed);
        if (o->junk && stream->protocol == &rdm1_framing)
            rdm1_framing_opens_with_junk(stream, side, (uint32_t)o->passed);
    }
    for (const GList *link = h->backlog.head; link; link = link->next) {
        const struct kept *kept = link->data;
        rdm1_stream_segment(stream, kept->side, &kept->packet);
    }
    for (int side = 0; side < 2; side++)
        if (h->acks[side] && h->openings[!side].synchronised)
            rdm1_stream_acked(stream, side, h->acked[side]);
}
