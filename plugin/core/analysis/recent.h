/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A ring of recent XIDs, each with a value that is not 0. A NULL ring is empty. */
#ifndef RDM1_ANALYSIS_RECENT_H
#define RDM1_ANALYSIS_RECENT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    RDM1_RECENT_XIDS = 32
};

/*
 * Distinguishes a retransmitted call from another call with the same XID. A member is 0 if it is not known.
 */
struct rdm1_call_signature {
    uint32_t procedure, length;
};

/* Free the ring with g_free. */
struct rdm1_recent {
    struct rdm1_recent_entry {
        uint32_t xid, value;
        /* These two are set only for answered calls. */
        struct rdm1_call_signature signature;
        uint32_t reply_frame;
    } entries[RDM1_RECENT_XIDS];
    uint32_t next;
};

static inline struct rdm1_recent_entry *rdm1_remember(struct rdm1_recent **recent, uint32_t xid,
                                                      uint32_t value)
{
    if (!*recent)
        *recent = g_new0(struct rdm1_recent, 1);

    struct rdm1_recent_entry *entry = &(*recent)->entries[(*recent)->next++ % RDM1_RECENT_XIDS];
    *entry = (struct rdm1_recent_entry){xid, .value = value};
    return entry;
}

/* The latest entry with this XID, or NULL. */
static inline struct rdm1_recent_entry *rdm1_recent_find(struct rdm1_recent *recent, uint32_t xid)
{
    for (uint32_t age = 1; recent && age <= MIN(recent->next, RDM1_RECENT_XIDS); age++) {
        struct rdm1_recent_entry *entry = &recent->entries[(recent->next - age) % RDM1_RECENT_XIDS];
        if (entry->value != 0 && entry->xid == xid)
            return entry;
    }
    return NULL;
}

/* The value that was stored with this XID, or 0. With `forget`, the entry is removed. */
static inline uint32_t rdm1_recall(struct rdm1_recent *recent, uint32_t xid, bool forget)
{
    struct rdm1_recent_entry *entry = rdm1_recent_find(recent, xid);
    uint32_t value = entry ? entry->value : 0;

    if (entry && forget)
        entry->value = 0;
    return value;
}

#endif
