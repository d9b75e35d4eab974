/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "credits.h"

#include "link/endpoint/deadline.h"

void credits_init(struct credits *credits)
{
    *credits = (struct credits){.grant = 1, .by_xid = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void credits_clear(struct credits *credits)
{
    g_hash_table_destroy(credits->by_xid);
}

bool credits_allow(const struct credits *credits, uint32_t window)
{
    return credits->taken < MIN(credits->grant, window);
}

void credits_take(struct credits *credits, uint32_t xid, int64_t sent_at)
{
    struct pending_call *call = credits_find(credits, xid);

    credits->taken++;
    if (call) {
        call->copies++;
        return;
    }
    call = g_new(struct pending_call, 1);
    *call = (struct pending_call){xid, 1, sent_at, {.data = call}};
    g_queue_push_tail_link(&credits->pending, &call->node);
    g_hash_table_insert(credits->by_xid, GUINT_TO_POINTER(xid), call);
}

struct pending_call *credits_find(const struct credits *credits, uint32_t xid)
{
    return g_hash_table_lookup(credits->by_xid, GUINT_TO_POINTER(xid));
}

struct pending_call *credits_oldest(const struct credits *credits)
{
    return credits->pending.head ? credits->pending.head->data : NULL;
}

int64_t credits_deadline(const struct credits *credits, int timeout_ms)
{
    const struct pending_call *oldest = credits_oldest(credits);

    return oldest ? oldest->sent_at + timeout_ms * MILLISECOND_NS : DEADLINE_NEVER;
}

void credits_answered(struct credits *credits, struct pending_call *call, uint32_t grant)
{
    credits->grant = MAX(grant, 1);
    credits_give_up(credits, call);
}

void credits_give_up(struct credits *credits, struct pending_call *call)
{
    credits->taken -= call->copies;
    g_queue_unlink(&credits->pending, &call->node);
    g_hash_table_remove(credits->by_xid, GUINT_TO_POINTER(call->xid));
}
