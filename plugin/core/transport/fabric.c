/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fabric.h"

#include "cm.h"
#include "queue_pair.h"
#include "reasons.h"

/*
 * One side of a connection. The key holds the sender, the receiver, and a QP number or communication ID in
 * the receiver's port.
 */
struct entry {
    struct rdm1_ends key; /* first, so that a pointer to the entry is a pointer to its key */
    struct rdm1_reliable *reliable;
    int side;
};

struct rdm1_fabric {
    struct rdm1_context *context;
    GHashTable *by_queue_pair; /* by the QP number that the side sends to */
    GHashTable *by_id;         /* by the side's own communication ID */
    GQueue unpaired;           /* newest first */
    struct entry recent[2];
};

struct rdm1_fabric *rdm1_fabric_new(struct rdm1_context *context)
{
    struct rdm1_fabric *fabric = g_new0(struct rdm1_fabric, 1);

    fabric->context = context;
    fabric->by_queue_pair = g_hash_table_new_full(rdm1_ends_hash, rdm1_ends_equal, g_free, NULL);
    fabric->by_id = g_hash_table_new_full(rdm1_ends_hash, rdm1_ends_equal, g_free, NULL);
    return fabric;
}

void rdm1_fabric_free(struct rdm1_fabric *fabric)
{
    g_hash_table_unref(fabric->by_queue_pair);
    g_hash_table_unref(fabric->by_id);
    g_free(fabric);
}

static struct rdm1_ends key_of(const struct rdm1_ends *ends, int sender, uint32_t number)
{
    struct rdm1_ends key = {{ends->end[sender], ends->end[!sender]}};

    key.end[0].port = 0;
    key.end[1].port = number;
    return key;
}

/* Looks up a side. If there is none, the result's `reliable` is NULL. */
static struct entry find(GHashTable *table, struct rdm1_ends key)
{
    const struct entry *entry = g_hash_table_lookup(table, &key);

    return entry ? *entry : (struct entry){.key = key};
}

/*
 * Looks up a packet's sender through a cache of two entries, since packets mostly come in runs with their
 * ACKs.
 */
static struct entry find_sender(struct rdm1_fabric *fabric, const struct rdm1_ends *key)
{
    struct entry *recent = fabric->recent;

    for (int n = 0; n < 2; n++)
        if (recent[n].reliable && rdm1_ends_equal(&recent[n].key, key))
            return recent[n];
    recent[1] = recent[0];
    return recent[0] = find(fabric->by_queue_pair, *key);
}

static void set_listed(GHashTable *table, struct entry entry, bool listed)
{
    struct entry *known = g_hash_table_lookup(table, &entry.key);

    if (listed && known)
        *known = entry;
    else if (listed)
        g_hash_table_add(table, g_memdup2(&entry, sizeof entry));
    else if (known && known->reliable == entry.reliable)
        g_hash_table_remove(table, &entry.key);
}

static void list(struct rdm1_fabric *fabric, struct rdm1_reliable *r, bool listed)
{
    const struct rdm1_ends *ends = &r->flow.connection->ends;

    fabric->recent[0].reliable = fabric->recent[1].reliable = NULL;
    for (int side = 0; side < 2; side++) {
        if (ends->end[!side].port != 0)
            set_listed(fabric->by_queue_pair,
                       (struct entry){key_of(ends, side, ends->end[!side].port), r, side}, listed);
        if (r->has_id[side])
            set_listed(fabric->by_id, (struct entry){key_of(ends, side, r->ids[side]), r, side}, listed);
    }
}

static void stop_pairing(struct rdm1_fabric *fabric, struct rdm1_reliable *r)
{
    if (r->unpaired_link.data)
        g_queue_unlink(&fabric->unpaired, &r->unpaired_link);
    r->unpaired_link.data = NULL;
}

static void forget(void *fabric, struct rdm1_flow *flow)
{
    list(fabric, (struct rdm1_reliable *)flow, false);
    stop_pairing(fabric, (struct rdm1_reliable *)flow);
}

/* Adds an unpaired connection for the direction that `key` names. */
static struct entry add_direction(struct rdm1_fabric *fabric, enum rdm1_transport transport,
                                  struct rdm1_ends key)
{
    struct rdm1_reliable *r = rdm1_reliable_new(fabric->context, transport, &key);

    r->flow.forget = forget;
    r->flow.owner = fabric;
    list(fabric, r, true);
    r->unpaired_link.data = r;
    g_queue_push_head_link(&fabric->unpaired, &r->unpaired_link);
    return (struct entry){key, r, 0};
}

static void set_id(struct rdm1_fabric *fabric, struct rdm1_reliable *r, int side, uint32_t id)
{
    if (r->has_id[side] && r->ids[side] != id)
        list(fabric, r, false);
    r->has_id[side] = true;
    r->ids[side] = id;
    list(fabric, r, true);
}

/* Opens the flow once both starting PSNs are known, or at once if no set-up was captured. */
static void open_if_ready(struct rdm1_reliable *r)
{
    const struct rdm1_direction *d = r->flow.directions;

    if (!r->flow.order.one_way && (!r->set_up_seen || (d[0].start_known && d[1].start_known)))
        rdm1_flow_open(&r->flow);
}

/*
 * Whether `a` should survive a merge with `b`. An open flow wins, and then the one with the lower connection
 * number.
 */
static bool outranks(const struct rdm1_reliable *a, const struct rdm1_reliable *b)
{
    if (a->flow.order.open != b->flow.order.open)
        return a->flow.order.open;
    return a->flow.connection->id - 1 <= b->flow.connection->id - 1;
}

/* Merges two directions into one connection. Returns the side that `a` has in it. */
static struct entry merge(struct rdm1_fabric *fabric, struct rdm1_reliable *a, struct rdm1_reliable *b)
{
    struct rdm1_reliable *kept = outranks(a, b) ? a : b, *other = kept == a ? b : a;
    const struct rdm1_event_sink *sink = &fabric->context->sink;

    forget(fabric, &kept->flow);
    forget(fabric, &other->flow);
    for (int side = 0; side < 2; side++) {
        kept->ids[side] = kept->has_id[side] ? kept->ids[side] : other->ids[!side];
        kept->has_id[side] |= other->has_id[!side];
    }
    kept->set_up_seen |= other->set_up_seen;
    rdm1_connection_merge(kept->flow.connection, other->flow.connection);
    sink->merge(sink->context, kept->flow.connection, other->flow.connection);
    if (kept->flow.connection->id != 0) {
        rdm1_flow_recognise(&kept->flow);
        rdm1_note_early_members(fabric->context, kept->flow.connection, &other->flow.early, true);
    } else {
        rdm1_early_frames_merge(&kept->flow.early, &other->flow.early);
    }
    rdm1_reliable_merge(kept, other);
    rdm1_flow_free(&other->flow);
    list(fabric, kept, true);
    open_if_ready(kept);
    return (struct entry){.reliable = kept, .side = kept != a};
}

static void end_replaced(struct rdm1_reliable *r)
{
    rdm1_flow_end(&r->flow, r->flow.last_ns);
}

/*
 * Handles a REQ or REP, which carries its sender's QP number and so identifies the direction towards the
 * sender. `known` is the sender's side in a connection that has one of the message's communication IDs.
 * Returns the sender's side.
 */
static struct entry take_direction(struct rdm1_fabric *fabric, const struct rdm1_packet *packet,
                                   const struct rdm1_cm_message *message, struct entry known)
{
    struct entry towards = find(fabric->by_queue_pair, key_of(&packet->ends, 1, message->queue_pair));

    if (towards.reliable && towards.reliable != known.reliable &&
        !rdm1_reliable_may_start(towards.reliable, towards.side, message->psn)) {
        end_replaced(towards.reliable);
        towards = (struct entry){.key = towards.key};
    }
    /* A REJ that was captured first created the connection without a QP number. */
    if (!towards.reliable && known.reliable && known.side == 1 && known.reliable->flow.order.one_way) {
        known.reliable->flow.connection->ends.end[1].port = message->queue_pair;
        towards.reliable = known.reliable;
    }
    if (!towards.reliable)
        towards = add_direction(fabric, packet->transport, towards.key);
    towards.reliable->set_up_seen = true;
    rdm1_reliable_start(towards.reliable, towards.side, message->psn);
    if (known.reliable && known.reliable != towards.reliable && known.reliable->flow.order.one_way &&
        towards.reliable->flow.order.one_way && known.side == 0)
        towards = merge(fabric, towards.reliable, known.reliable);
    set_id(fabric, towards.reliable, !towards.side, message->local_id);
    if (message->rnr_retries <= RDM1_UNLIMITED_RNR_RETRIES)
        towards.reliable->flow.connection->set_up.rnr_retries[towards.side] = message->rnr_retries;
    towards.side = !towards.side;
    towards.reliable->flow.connection->set_up.max_reads[towards.side] = message->responder_resources;
    rdm1_flow_begin_packet(&towards.reliable->flow, towards.side);
    rdm1_take_private_data(&towards.reliable->flow, towards.side, message->private_data);
    return towards;
}

static void emit_set_up(struct rdm1_reliable *r, int side)
{
    struct rdm1_event event = rdm1_flow_event(&r->flow, side, RDM1_EVENT_SET_UP);

    rdm1_order_add(&r->flow.order, &event);
    open_if_ready(r);
    rdm1_flow_end_packet(&r->flow);
}

/* Whether a message with this QP number can belong to the connection that has its communication ID. */
static bool continues(struct entry known, uint32_t queue_pair)
{
    const struct rdm1_flow *flow = known.reliable ? &known.reliable->flow : NULL;
    uint32_t port = flow ? flow->connection->ends.end[known.side].port : 0;

    return flow && (port == 0 || port == queue_pair);
}

static void take_request(struct rdm1_fabric *fabric, const struct rdm1_packet *packet,
                         const struct rdm1_cm_message *request)
{
    struct entry known = find(fabric->by_id, key_of(&packet->ends, 0, request->local_id));
    const struct rdm1_flow *flow = known.reliable ? &known.reliable->flow : NULL;
    bool repeat = flow && flow->connection->set_up.requests > 0;

    /*
     * A client repeats a REQ only until it is answered, or after a lost REJ. Any other repeat may be from a
     * merged recording.
     */
    if (repeat &&
        (flow->directions[known.side].sequencer.acked != RDM1_NO_POSITION ||
         (packet->ip_id != 0 && flow->connection->set_up.answered)) &&
        rdm1_merged_request(fabric->context, flow->connection, packet))
        return;
    if (!continues(known, request->queue_pair) ||
        (repeat && !packet->copy &&
         (flow->directions[0].closed || flow->directions[1].closed ||
          ((uint32_t)flow->directions[!known.side].sequencer.first - request->psn) << 8 != 0)))
        known.reliable = NULL;
    else if (!repeat)
        known.reliable->flow.order.skewed = true; /* the REQ's answer was captured before it */

    struct entry client = take_direction(fabric, packet, request, known);
    struct rdm1_reliable *r = client.reliable;
    struct rdm1_set_up *set_up = &r->flow.connection->set_up;
    rdm1_connection_requested(r->flow.connection, client.side, packet->frame, packet->ns, packet->copy);
    set_up->retries = request->retries;
    set_up->port = request->port;
    set_up->path_mtu = request->mtu;
    set_up->port_mtu = fabric->context->port_mtu;
    set_up->ack_timeout_known = request->ack_timeout_ns != 0;
    if (set_up->ack_timeout_known)
        set_up->ack_timeout_ns = request->ack_timeout_ns;
    if (r->flow.full_size == 0)
        r->flow.full_size = request->mtu;
    if (request->port == RDM1_RPC_PORT)
        rdm1_flow_recognise(&r->flow);
    emit_set_up(r, client.side);
}

static void take_reply(struct rdm1_fabric *fabric, const struct rdm1_packet *packet,
                       const struct rdm1_cm_message *reply)
{
    struct entry known = find(fabric->by_id, key_of(&packet->ends, 1, reply->remote_id));

    known.side = !known.side;
    if (!continues(known, reply->queue_pair) ||
        (known.reliable->has_id[known.side] && known.reliable->ids[known.side] != reply->local_id))
        known.reliable = NULL;
    else if (known.reliable->has_id[known.side] && !known.reliable->flow.directions[!known.side].start_known)
        known.reliable->flow.order.skewed = true; /* the RTU was captured before the REP */

    struct entry server = take_direction(fabric, packet, reply, known);
    set_id(fabric, server.reliable, !server.side, reply->remote_id);
    server.reliable->flow.connection->client = !server.side;
    server.reliable->flow.connection->set_up.answered = true;
    emit_set_up(server.reliable, server.side);
}

/*
 * Finds a message's sender by communication ID, because an old connection's DREQ can arrive after the next
 * connection's REQ.
 */
static struct entry sender_of(struct rdm1_fabric *fabric, const struct rdm1_packet *packet,
                              const struct rdm1_cm_message *message)
{
    struct entry sender = find(fabric->by_id, key_of(&packet->ends, 1, message->remote_id));

    sender.side = !sender.side;
    if (!sender.reliable)
        sender = find(fabric->by_id, key_of(&packet->ends, 0, message->local_id));
    if (!sender.reliable && message->kind == RDM1_CM_DREQ)
        sender = find(fabric->by_queue_pair, key_of(&packet->ends, 0, message->queue_pair));
    if (!sender.reliable || message->kind == RDM1_CM_REJ || message->kind == RDM1_CM_MRA)
        return sender;

    const uint32_t ids[2] = {message->local_id, message->remote_id};
    for (int side = 0; side < 2; side++)
        if (sender.reliable->has_id[side] && sender.reliable->ids[side] != ids[side != sender.side])
            return (struct entry){0};
    for (int side = 0; side < 2; side++)
        if (!sender.reliable->has_id[side])
            set_id(fabric, sender.reliable, side, ids[side != sender.side]);
    return sender;
}

static void take_other(struct rdm1_fabric *fabric, const struct rdm1_packet *packet,
                       const struct rdm1_cm_message *message)
{
    struct entry sender = sender_of(fabric, packet, message);

    /* Keep a REJ for an unknown connection, since a tap with a late clock may still show the REQ. */
    if (!sender.reliable && message->kind == RDM1_CM_REJ && !packet->copy) {
        sender = add_direction(fabric, packet->transport, key_of(&packet->ends, 0, 0));
        set_id(fabric, sender.reliable, 1, message->remote_id);
    }
    if (!sender.reliable)
        return;

    struct rdm1_flow *flow = &sender.reliable->flow;
    struct rdm1_connection *c = flow->connection;
    bool gave_up = message->reason == RDM1_REJECT_TIMEOUT && sender.side == c->client;
    rdm1_flow_begin_packet(flow, sender.side);
    c->set_up.answered |= !gave_up;
    if (message->kind == RDM1_CM_REJ) {
        stop_pairing(fabric, sender.reliable);
        flow->directions[0].start_known = flow->directions[1].start_known = c->set_up.requests > 0;
        rdm1_reliable_close(sender.reliable, sender.side,
                            (struct rdm1_close){RDM1_CLOSED_REJECTED,
                                                .rejection = rdm1_reject_reason(message->reason),
                                                .gave_up = gave_up});
        if (c->set_up.requests > 0)
            rdm1_flow_open(flow);
    } else if (message->kind >= RDM1_CM_DREQ) {
        rdm1_reliable_close(
            sender.reliable, sender.side,
            (struct rdm1_close){RDM1_CLOSED_DISCONNECT, .answers = message->kind == RDM1_CM_DREP});
    }
    rdm1_flow_end_packet(flow);
}

static void take_management(struct rdm1_fabric *fabric, const struct rdm1_packet *packet)
{
    struct rdm1_cm_message message;

    if (!rdm1_cm_read(&message, packet->payload)) {
        if (packet->payload.captured < packet->payload.length && fabric->context->cut_set_up_frame == 0)
            fabric->context->cut_set_up_frame = packet->frame;
        if (packet->payload.captured < MIN(packet->payload.length, RDM1_CM_DISCONNECT_SIZE))
            fabric->context->cut_management_frame = packet->frame;
        return;
    }
    if (message.kind == RDM1_CM_REQ && message.queue_pair != 0)
        take_request(fabric, packet, &message);
    else if (message.kind == RDM1_CM_REP && message.queue_pair != 0)
        take_reply(fabric, packet, &message);
    else if (message.kind != RDM1_CM_REQ && message.kind != RDM1_CM_REP)
        take_other(fabric, packet, &message);
}

static struct entry find_peer(struct rdm1_fabric *fabric, struct entry sender,
                              const struct rdm1_packet *packet)
{
    struct rdm1_reliable *peer = NULL;
    const GList *link = fabric->unpaired.head;

    for (int n = 0; link && n < RDM1_MAX_UNPAIRED; link = link->next, n++) {
        struct rdm1_reliable *r = link->data;
        const struct rdm1_endpoint *ends = r->flow.connection->ends.end;
        if (r == sender.reliable || !rdm1_same_host(&ends[0], &packet->ends.end[1]) ||
            !rdm1_same_host(&ends[1], &packet->ends.end[0]) || !rdm1_reliable_answered_by(r, packet))
            continue;
        if (peer)
            return sender; /* two directions fit; wait for a packet that fits only one */
        peer = r;
    }
    return peer ? merge(fabric, sender.reliable, peer) : sender;
}

void rdm1_fabric_packet(struct rdm1_fabric *fabric, struct rdm1_packet *packet)
{
    if (rdm1_merged_check(fabric->context, packet))
        return;
    if (packet->ib.kind == RDM1_IB_MANAGEMENT) {
        take_management(fabric, packet);
        return;
    }

    struct entry sender = find_sender(fabric, &packet->ends);
    if (sender.reliable && !rdm1_reliable_fits(sender.reliable, sender.side, packet)) {
        const struct rdm1_set_up *set_up = &sender.reliable->flow.connection->set_up;
        /*
         * Drop the packet unless it can start a new connection. Just after a set-up, it belongs to the
         * previous connection.
         */
        if (packet->copy || packet->ib.kind >= RDM1_IB_READ_RESPONSE || fabric->context->lag_ns > 0 ||
            (set_up->requests > 0 && !rdm1_window_passed(set_up->last_ns, packet->ns) &&
             !sender.reliable->flow.directions[sender.side].closed))
            return;
        end_replaced(sender.reliable);
        sender.reliable = NULL;
    }
    if (!sender.reliable &&
        (packet->copy || packet->ib.kind == RDM1_IB_CONGESTION || packet->ends.end[1].port == 0))
        return;
    if (!sender.reliable)
        sender = add_direction(fabric, packet->transport, packet->ends);
    if (sender.reliable->flow.order.one_way)
        sender = find_peer(fabric, sender, packet);

    struct rdm1_flow *flow = &sender.reliable->flow;
    rdm1_flow_begin_packet(flow, sender.side);
    flow->connection->set_up.answered = true;
    rdm1_reliable_packet(sender.reliable, sender.side, packet);
    rdm1_flow_end_packet(flow);
}
