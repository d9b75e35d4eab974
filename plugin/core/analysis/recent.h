/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The last few XIDs of some kind, each with a number that is not 0. A NULL list is empty. */
#ifndef RDM1_ANALYSIS_RECENT_H
#define RDM1_ANALYSIS_RECENT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    RDM1_RECENT_XIDS = 32
};

/* What tells a call that is sent again from another with the same XID. A member is 0 when it is not known. */
struct rdm1_call_signature {
    uint32_t procedure, length;
};

/* g_free releases it. */
struct rdm1_recent {
    struct rdm1_recent_entry {
        uint32_t xid, value;
        /* Of a call that was answered. */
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

/* The latest with this XID, or NULL. */
static inline struct rdm1_recent_entry *rdm1_recent_find(struct rdm1_recent *recent, uint32_t xid)
{
    for (uint32_t age = 1; recent && age <= MIN(recent->next, RDM1_RECENT_XIDS); age++) {
        struct rdm1_recent_entry *entry = &recent->entries[(recent->next - age) % RDM1_RECENT_XIDS];
        if (entry->value != 0 && entry->xid == xid)
            return entry;
    }
    return NULL;
}

/* The number that was remembered with this XID, or 0. */
static inline uint32_t rdm1_recall(struct rdm1_recent *recent, uint32_t xid, bool forget)
{
    struct rdm1_recent_entry *entry = rdm1_recent_find(recent, xid);
    uint32_t value = entry ? entry->value : 0;

    if (entry && forget)
        entry->value = 0;
    return value;
}

#endif
