/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "transports.h"

#include "fabric.h"
#include "omission.h"
#include "sockets.h"

struct rdm1_transports {
    struct rdm1_context context;
    struct rdm1_sockets *sockets;
    struct rdm1_fabric *fabric;
};

struct rdm1_transports *rdm1_transports_new(const struct rdm1_transport_options *options,
                                            const struct rdm1_event_sink *sink,
                                            const struct rdm1_observer *observer)
{
    struct rdm1_transports *t = g_new0(struct rdm1_transports, 1);

    t->context.options = *options;
    t->context.sink = *sink;
    t->context.observer = *observer;
    t->context.copies = rdm1_copies_new();
    t->sockets = rdm1_sockets_new(&t->context);
    t->fabric = rdm1_fabric_new(&t->context);
    return t;
}

/* Returns a flow to end next, closed flows first; NULL if there is none. */
static struct rdm1_flow *any_flow(struct rdm1_context *context)
{
    GQueue *list = context->closed.head ? &context->closed
                   : context->open.head ? &context->open
                                        : &context->unrecognised;

    return g_queue_peek_head(list);
}

void rdm1_transports_free(struct rdm1_transports *t)
{
    for (struct rdm1_flow *flow; (flow = any_flow(&t->context));)
        rdm1_flow_free(flow);
    rdm1_fabric_free(t->fabric);
    rdm1_sockets_free(t->sockets);
    rdm1_copies_free(t->context.copies);
    g_free(t);
}

void rdm1_transports_advance(struct rdm1_transports *t, const struct rdm1_moment *moment)
{
    struct rdm1_context *context = &t->context;

    if (context->frame == 0)
        context->first_ns = moment->ns;
    context->frame = moment->frame;
    context->ns = moment->ns;
    context->port_mtu = moment->port_mtu;
    context->file_frame = moment->file_frame;
    while (context->waiting.head) {
        struct rdm1_flow *flow = context->waiting.head->data;
        if (!rdm1_window_passed(flow->waiting_since, moment->ns))
            break;
        rdm1_flow_wake(flow);
    }
}

static void keep_to_limits(struct rdm1_context *context)
{
    if (context->closed.length > RDM1_MAX_CLOSED_FLOWS)
        rdm1_flow_end(context->closed.head->data, context->ns);
    if (context->unrecognised.length > RDM1_MAX_UNRECOGNISED_FLOWS)
        rdm1_flow_end(context->unrecognised.head->data, context->ns);
    if (context->open.length <= RDM1_MAX_CONNECTIONS)
        return;

    struct rdm1_flow *idlest = context->open.head->data;
    for (int side = 0; side < 2; side++)
        rdm1_flow_missing(
            idlest, side, INT64_MAX,
            (struct rdm1_missing){RDM1_OVER_LIMIT, UINT32_MAX, .note = RDM1_HOLE_CONNECTIONS_LIMIT});
    rdm1_flow_end(idlest, idlest->last_ns);
}

enum rdm1_claim rdm1_transports_packet(struct rdm1_transports *t, struct rdm1_packet *packet, bool forced)
{
    const struct rdm1_tracer *tracer = t->context.options.tracer;
    bool is_rdm1 = false;

    if (tracer)
        tracer->current(tracer->context, packet);
    if (!rdm1_has_queue_pairs(packet->transport))
        is_rdm1 = rdm1_sockets_packet(t->sockets, packet, forced);
    else if (t->context.options.native)
        rdm1_fabric_packet(t->fabric, packet);
    keep_to_limits(&t->context);
    if (tracer)
        tracer->current(tracer->context, NULL);
    return is_rdm1                                     ? RDM1_CLAIMED_AS_RDM1
           : t->context.claimed_frame == packet->frame ? RDM1_CLAIMED
                                                       : RDM1_UNCLAIMED;
}

void rdm1_transports_omit(struct rdm1_transports *t, const struct rdm1_omission *omission)
{
    struct rdm1_context *context = &t->context;

    rdm1_sockets_open_latest(t->sockets);
    if (context->claimant && context->claimed_frame == context->frame)
        rdm1_flow_omit(context->claimant, context->claimant_side, omission);
}

enum rdm1_backlog rdm1_transports_sides(const struct rdm1_connection *connection,
                                        struct rdm1_side_state sides[2])
{
    if (connection->source)
        return rdm1_flow_sides(connection->source, sides);
    sides[0].known = sides[1].known = 0;
    return RDM1_HOLDS_EVENTS;
}

void rdm1_transports_finish(struct rdm1_transports *t)
{
    rdm1_sockets_finish(t->sockets);
    for (struct rdm1_flow *flow; (flow = any_flow(&t->context));)
        rdm1_flow_end(flow, t->context.ns);
}

uint32_t rdm1_transports_unread_set_up(const struct rdm1_transports *transports)
{
    return transports->context.cut_set_up_frame;
}
