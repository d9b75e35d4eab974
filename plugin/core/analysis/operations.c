/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "operations.h"

enum {
    FIRST_SIZE = 4,
    /*
     * ACKed operations are still needed: a Terminate follows TCP's ACK, and a Read may be retransmitted after
     * its response.
     */
    KEPT_AFTER_ACK = 64,
};

static struct rdm1_operation *nth(const struct rdm1_operations *o, uint32_t index)
{
    return &o->ring[(o->first + index) & (o->size - 1)];
}

static void grow(struct rdm1_operations *o)
{
    uint32_t size = MIN(MAX(4 * o->size, FIRST_SIZE), RDM1_MAX_OPERATIONS);
    struct rdm1_operation *ring = g_new(struct rdm1_operation, size);

    for (uint32_t i = 0; i < o->count; i++)
        ring[i] = *nth(o, i);
    g_free(o->ring);
    *o = (struct rdm1_operations){ring, size, 0, o->count, o->longest};
}

struct rdm1_operation *rdm1_operations_add(struct rdm1_operations *o, const struct rdm1_event *event,
                                           int64_t acked)
{
    uint32_t kept = rdm1_is_native(event->connection->transport) ? KEPT_AFTER_ACK : 1;

    if (o->count == o->size) {
        if (o->size == RDM1_MAX_OPERATIONS || (o->count >= kept && nth(o, kept - 1)->end <= acked) ||
            (o->count > 0 && event->connection->transport == RDM1_UDP)) {
            o->first++;
            o->count--;
        } else {
            grow(o);
        }
    }

    struct rdm1_operation *operation = nth(o, o->count++);
    *operation = (struct rdm1_operation){event->position, event->end,   event->ns,
                                         acked,           event->frame, .kind = (uint8_t)event->kind};
    return operation;
}

struct rdm1_operation *rdm1_operations_latest(const struct rdm1_operations *o, uint32_t back)
{
    return back < o->count ? nth(o, o->count - 1 - back) : NULL;
}

const struct rdm1_operation *rdm1_operations_at(const struct rdm1_operations *o, int64_t position)
{
    uint32_t low = 0, high = o->count;

    if (high > 0 && nth(o, high - 1)->position <= position)
        low = high - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (nth(o, middle)->end <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < o->count && nth(o, low)->position <= position ? nth(o, low) : NULL;
}

void rdm1_operations_clear(struct rdm1_operations *o)
{
    g_free(o->ring);
    *o = (struct rdm1_operations){0};
}

const char *rdm1_operation_text(const struct rdm1_operation *op, enum rdm1_transport transport,
                                char text[RDM1_OPERATION_TEXT_SIZE])
{
    char name[RDM1_NAME_SIZE] = "RPC", about[2 * RDM1_NAME_SIZE] = "";

    if (!op) {
        g_strlcpy(text, "a packet", RDM1_OPERATION_TEXT_SIZE);
        return text;
    }
    if (op->procedure.program != 0)
        rdm1_procedure_name(&op->procedure, name);
    if (op->kind != RDM1_EVENT_SEND && op->has_xid)
        g_snprintf(about, sizeof about, " (for the %s call in frame %u)", name, op->call_frame);
    else if (op->role != RDM1_NEITHER)
        g_snprintf(about, sizeof about, " (the %s %s)", name, op->role == RDM1_CALL ? "call" : "reply");
    g_snprintf(text, RDM1_OPERATION_TEXT_SIZE, "the %s of %u bytes in frame %u%s",
               op->kind == RDM1_EVENT_READ    ? "RDMA Read"
               : op->kind == RDM1_EVENT_WRITE ? "RDMA Write"
               : rdm1_is_native(transport)    ? "Send"
                                              : "message",
               op->length, op->frame, about);
    return text;
}
