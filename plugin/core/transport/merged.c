/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "merged.h"

enum {
    /* This many stale ACKs are needed in each direction, since the network itself can cause a few. */
    STALE_ACKS = 8
};

/* Marks the capture as merged, and notifies the sink the first time. Always returns true. */
static bool declare_merged(struct rdm1_context *context, struct rdm1_connection *connection, int64_t lag_ns)
{
    struct rdm1_event event = {
        RDM1_EVENT_MERGED,       0, connection, context->frame, .ns = context->ns, .acked = RDM1_NO_POSITION,
        .lag_ns = MAX(lag_ns, 1)};

    if (context->lag_ns > 0)
        return true;
    context->lag_ns = event.lag_ns;
    context->sink.take(context->sink.context, &event, 0);
    return true;
}

void rdm1_merged_note_lag(struct rdm1_context *context, const struct rdm1_packet *copy)
{
    context->copy_age_ns = MAX(context->copy_age_ns, copy->age_ns + RDM1_COPY_TICK);
}

bool rdm1_merged_check(struct rdm1_context *context, struct rdm1_packet *packet)
{
    rdm1_copies_check(context->copies, packet, context->lag_ns);
    /* Without an IP ID a quick retransmission looks like a copy, but the connection manager makes none. */
    if (packet->lags && (packet->ip_id != 0 ||
                         (rdm1_has_queue_pairs(packet->transport) && packet->ib.kind == RDM1_IB_MANAGEMENT)))
        rdm1_merged_note_lag(context, packet);
    return packet->copy && packet->age_ns > RDM1_COPY_WINDOW;
}

bool rdm1_merged_request(struct rdm1_context *context, struct rdm1_connection *connection,
                         const struct rdm1_packet *packet)
{
    return connection->id != 0 && !packet->copy && packet->age_ns > 0 &&
           declare_merged(context, connection, packet->age_ns);
}

bool rdm1_merged_in_both_directions(struct rdm1_context *context, struct rdm1_connection *connection,
                                    struct rdm1_merged_signs *own, const struct rdm1_merged_signs *other,
                                    const struct rdm1_packet *packet)
{
    if (connection->id == 0 || packet->copy || packet->age_ns == 0)
        return false;
    own->repeat_age_ns = packet->age_ns;
    return other->repeat_age_ns > 0 && ABS(other->repeat_age_ns - packet->age_ns) < RDM1_COPY_WINDOW &&
           declare_merged(context, connection, packet->age_ns);
}

bool rdm1_merged_repeat(struct rdm1_context *context, struct rdm1_connection *connection,
                        struct rdm1_merged_signs *own, const struct rdm1_merged_signs *other,
                        const struct rdm1_packet *packet)
{
    /*
     * The original may be too old to be remembered, or the other tap may have seen it in different segments.
     */
    if (context->lag_ns > 0)
        return true;
    /* Without an IP ID, the packet may be a retransmission after a lost ACK. */
    return packet->ip_id != 0 ? rdm1_merged_request(context, connection, packet)
                              : rdm1_merged_in_both_directions(context, connection, own, other, packet);
}

bool rdm1_merged_ack(struct rdm1_context *context, struct rdm1_connection *connection,
                     struct rdm1_merged_signs *own, const struct rdm1_merged_signs *other, int64_t position,
                     int64_t acked)
{
    if (context->ns - own->checkpoint_ns > RDM1_ORDER_WINDOW) {
        own->acked[0] = own->acked[1];
        own->acked[1] = acked;
        own->checkpoint_ns = context->ns;
    }
    if (position >= own->acked[0] || connection->id == 0)
        return false;
    own->stale_acks += own->stale_acks < STALE_ACKS;
    /* The later recording has only just begun, so the lag is about as long as the capture. */
    return (context->lag_ns > 0 || MIN(own->stale_acks, other->stale_acks) == STALE_ACKS) &&
           declare_merged(context, connection, context->ns - context->first_ns);
}
