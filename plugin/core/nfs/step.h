/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Steps through XDR from leaf to leaf, by a table of its fields. The functions are inline because they run
 * for every message.
 */
#ifndef RDM1_NFS_STEP_H
#define RDM1_NFS_STEP_H

#include "core/codec/xdr.h"
#include "field.h"

enum {
    /* The deepest nesting of arrays, lists and unions in any table. */
    RDM1_NFS_MAX_NESTING = 3
};

/* A place in a table. To begin, set `next` to the first field and `depth` to 0. */
struct rdm1_nfs_path {
    const struct rdm1_nfs_field *next;
    uint32_t depth;
    struct rdm1_nfs_level {
        const struct rdm1_nfs_field *parent;
        uint32_t repeats; /* the elements of an array that follow the current one */
    } levels[RDM1_NFS_MAX_NESTING];
};

/*
 * The offset and size of a leaf, without its length word and padding. It may reach past the captured bytes.
 */
struct rdm1_nfs_value {
    const struct rdm1_nfs_field *field;
    uint64_t at, size;
};

enum rdm1_nfs_stride {
    RDM1_NFS_EVERY_LEAF,
    RDM1_NFS_SKIP_PLAIN, /* passes over the leaves that have a fixed size and no role, as most do */
};

enum rdm1_nfs_step {
    RDM1_STEP_LEAF,
    RDM1_STEP_END,           /* the end of the table */
    RDM1_STEP_MISSING_BYTES, /* the cursor has passed its end */
    RDM1_STEP_UNDEFINED_ARM, /* the word before the cursor is a discriminant that the XDR does not allow */
};

/*
 * Enters the array, list or union whose count or discriminant is `word`. Returns false if a union has no such
 * arm.
 */
static inline bool rdm1_nfs_enter(struct rdm1_nfs_path *path, const struct rdm1_nfs_field *field,
                                  uint32_t word)
{
    const struct rdm1_nfs_arm *arm = field->arms;
    bool array = field->shape == RDM1_XDR_ARRAY;

    while (!array && arm->value != word && arm->value != RDM1_XDR_DEFAULT)
        arm++;
    if (!arm->fields)
        return false;
    if (word != 0 || field->shape == RDM1_XDR_UNION) {
        path->levels[path->depth++] = (struct rdm1_nfs_level){field, array ? word - 1 : 0};
        path->next = arm->fields;
    }
    return true;
}

/* Leaves an arm at its end, for the next element of an array or list, or else for the next field. */
static inline void rdm1_nfs_leave(struct rdm1_nfs_path *path)
{
    struct rdm1_nfs_level *level = &path->levels[path->depth - 1];

    if (level->repeats > 0) {
        level->repeats--;
        path->next = level->parent->arms->fields;
    } else {
        path->depth--;
        path->next = level->parent->shape == RDM1_XDR_LIST ? level->parent : level->parent + 1;
    }
}

static inline bool rdm1_nfs_is_plain(const struct rdm1_nfs_field *field)
{
    return field->shape == RDM1_XDR_FIXED && field->role == RDM1_ROLE_NONE;
}

/*
 * Finds the next leaf, and leaves the cursor after the leaf's padding. At a DDP-eligible item the cursor
 * stays at the first byte, since only the caller knows whether the item is inline.
 */
static inline enum rdm1_nfs_step rdm1_nfs_step(struct rdm1_nfs_path *path, struct xdr_cursor *c,
                                               enum rdm1_nfs_stride stride, struct rdm1_nfs_value *value)
{
    while (xdr_inside(c)) {
        const struct rdm1_nfs_field *field = path->next;

        if (stride == RDM1_NFS_SKIP_PLAIN && rdm1_nfs_is_plain(field)) {
            uint32_t size = 0;

            for (; rdm1_nfs_is_plain(field); field++)
                size += field->size;
            c->at += size;
            path->next = field;
            continue;
        }
        if (field->shape == RDM1_XDR_FIXED) {
            *value = (struct rdm1_nfs_value){field, c->at, field->size};
            c->at += field->size;
            path->next++;
            return RDM1_STEP_LEAF;
        }
        if (field->shape == RDM1_XDR_END) {
            if (path->depth == 0)
                return RDM1_STEP_END;
            rdm1_nfs_leave(path);
            continue;
        }

        uint64_t word = xdr_next(c);
        if (!xdr_inside(c))
            break;
        path->next++;
        if (field->shape <= RDM1_XDR_WORDS) {
            *value = (struct rdm1_nfs_value){field, c->at,
                                             field->shape == RDM1_XDR_WORDS ? word * XDR_WORD : word};
            if (field->shape != RDM1_XDR_ITEM)
                c->at += xdr_round_up(value->size);
            return RDM1_STEP_LEAF;
        }
        if (!rdm1_nfs_enter(path, field, (uint32_t)word))
            return RDM1_STEP_UNDEFINED_ARM;
    }
    return RDM1_STEP_MISSING_BYTES;
}

#endif
