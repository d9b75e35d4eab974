/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "send.h"

#include "core/codec/decode.h"
#include "core/codec/encoding.h"
#include "core/codec/xdr.h"

static bool is_rpc(const struct rdm1_message *m)
{
    uint32_t word = 0;

    if (!rdm1_reads_cleanly(m))
        return false;
    if (m->proc == RDMA_NOMSG)
        return m->reads.segments + m->reply.segments > 0;
    /* After the message type, a call has the RPC version, and a reply has MSG_ACCEPTED or MSG_DENIED. */
    return m->proc == RDMA_MSG && rdm1_payload_word(m, 2, &word) &&
           (rdm1_rpc_type(m) == RDM1_RPC_CALL ? word == RDM1_RPC_VERSION : word <= 1 && m->credit > 0);
}

bool rdm1_send_is_rpc(struct rdm1_span send)
{
    struct rdm1_message m;

    rdm1_decode(&m, send.bytes, send.captured, send.length, RDM1_XDR);
    return is_rpc(&m);
}

static void complete(struct rdm1_flow *flow, struct rdm1_event *event, struct rdm1_span bytes)
{
    const struct rdm1_observer *observer = &flow->context->observer;
    struct rdm1_message m;

    /* An iWARP initiator may signal that it is ready to receive with an empty Send (RFC 6581). */
    if (bytes.length == 0) {
        event->kind = RDM1_EVENT_OTHER;
        rdm1_order_add(&flow->order, event);
        return;
    }
    rdm1_decode(&m, bytes.bytes, bytes.captured, bytes.length, RDM1_XDR);
    event->send.message = &m;
    if (flow->connection->id == 0 && is_rpc(&m))
        rdm1_flow_recognise(flow);
    if (observer->send && flow->connection->id != 0)
        event->send.user = observer->send(observer->context, event);
    rdm1_order_add(&flow->order, event);
    event->send.message = NULL;
}

void rdm1_send_clear(struct rdm1_context *context, struct rdm1_partial_send *partial)
{
    if (!partial->bytes)
        return;
    context->held_bytes -= partial->bytes->len;
    g_byte_array_unref(partial->bytes);
    g_array_unref(partial->frames);
    *partial = (struct rdm1_partial_send){0};
}

static void append(struct rdm1_flow *flow, struct rdm1_partial_send *partial, const struct rdm1_event *event,
                   struct rdm1_span bytes)
{
    const struct rdm1_observer *observer = &flow->context->observer;
    GArray *frames = partial->frames;

    if (!partial->damage &&
        (partial->length >= RDM1_MAX_SEND_KEPT || !rdm1_may_hold(flow->context, bytes.captured)))
        partial->damage = RDM1_OVER_LIMIT;
    if (!partial->damage) {
        g_byte_array_append(partial->bytes, bytes.bytes, bytes.captured);
        flow->context->held_bytes += bytes.captured;
        partial->damage = event->send.damage;
    }
    partial->length += MIN(bytes.length, INT32_MAX - partial->length);
    if (!observer->send || partial->length >= RDM1_MAX_SEND_KEPT)
        return;
    for (uint32_t i = 0; i < MAX(event->frame_count, 1); i++) {
        uint32_t frame = event->frames ? event->frames[i] : event->frame;
        if (frames->len == 0 || g_array_index(frames, uint32_t, frames->len - 1) != frame)
            g_array_append_val(frames, frame);
        if (observer->serves && flow->connection->id != 0 && partial->bytes->len >= XDR_WORD)
            observer->serves(observer->context, frame, xdr_load32(partial->bytes->data));
    }
}

bool rdm1_send_add(struct rdm1_flow *flow, struct rdm1_partial_send *partial, struct rdm1_event *event,
                   struct rdm1_span bytes, bool first, bool last)
{
    if (first)
        rdm1_send_clear(flow->context, partial);
    if (first && last) {
        complete(flow, event, bytes);
        return true;
    }
    if (first)
        *partial =
            (struct rdm1_partial_send){g_byte_array_sized_new(1), g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                                       .position = event->position};
    else if (!partial->bytes)
        return false;
    append(flow, partial, event, bytes);
    if (!last)
        return true;
    event->position = partial->position;
    event->send.damage = partial->damage;
    event->frame_count = partial->frames->len;
    event->frames = (const uint32_t *)(void *)partial->frames->data;
    complete(flow, event, (struct rdm1_span){partial->bytes->data, partial->bytes->len, partial->length});
    rdm1_send_clear(flow->context, partial);
    return true;
}

void rdm1_take_private_data(struct rdm1_flow *flow, int side, struct rdm1_span bytes)
{
    const struct rdm1_observer *observer = &flow->context->observer;
    struct rdm1_set_up *set_up = &flow->connection->set_up;
    struct rdm1_private_data found;

    if (!rdm1_private_data_find(bytes.bytes, bytes.captured, &found)) {
        enum rdm1_presence presence = bytes.captured == bytes.length ? RDM1_ABSENT : RDM1_CUT_OFF;
        set_up->private_data[side] = MAX(set_up->private_data[side], presence);
        return;
    }
    rdm1_flow_recognise(flow);
    if (observer->private_data)
        observer->private_data(observer->context, &found);
    found.bytes = NULL;
    set_up->private_data[side] = RDM1_PRESENT;
    set_up->announced[side] = found;
}
