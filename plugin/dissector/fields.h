/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Helpers for registering fields with Wireshark, and for adding generated fields. */
#ifndef RDM1_DISSECTOR_FIELDS_H
#define RDM1_DISSECTOR_FIELDS_H

#include "compat.h"

#define FIELD(id, name, filter, type, display, strings, blurb)                                               \
    {                                                                                                        \
        &(id),                                                                                               \
        {                                                                                                    \
            name, filter, type, display, strings, 0, blurb, HFILL                                            \
        }                                                                                                    \
    }

/*
 * Registers fields. Their IDs are set to -1 first, since Wireshark 4.0 takes an ID of 0 for a second
 * registration.
 */
static inline void fields_register(int proto, hf_register_info *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *fields[i].p_id = -1;
    proto_register_field_array(proto, fields, (int)count);
}

static inline void subtree_register(int *subtree)
{
    *subtree = -1;
    proto_register_subtree_array(&subtree, 1);
}

static inline proto_item *generated(proto_item *item)
{
    proto_item_set_generated(item);
    return item;
}

static inline void add_generated(proto_tree *tree, int field, tvbuff_t *tvb, uint32_t value)
{
    generated(proto_tree_add_uint(tree, field, tvb, 0, 0, value));
}

static inline nstime_t nstime_of(int64_t ns)
{
    return (nstime_t){.secs = (time_t)(ns / 1000000000), .nsecs = (int)(ns % 1000000000)};
}

/* Wireshark treats a tree of a million items as a dissector bug, so the plugin stops well short of that. */
static inline bool tree_is_full(const proto_tree *tree)
{
    return tree && PTREE_DATA(tree)->count > 400000;
}

#endif
