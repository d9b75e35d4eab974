/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Walks the arguments or results of an NFS message, operation by operation; before version 4 the procedure
 * is the only one. It never allocates, and stops at an unknown operation, an undefined arm or a missing byte.
 */
#ifndef RDM1_NFS_WALK_H
#define RDM1_NFS_WALK_H

#include "layout.h"
#include "step.h"

enum rdm1_nfs_stop {
    RDM1_NFS_AT_ITEM, /* the cursor is at the first byte of a DDP-eligible item */
    RDM1_NFS_AT_END,  /* at the end of the operation */
    RDM1_NFS_STUCK,   /* past the captured bytes, in an operation that is not known, or at an undefined arm */
    RDM1_NFS_WITHIN,  /* elsewhere in the operation; rdm1_nfs_advance does not stop there */
};

struct rdm1_nfs_walk {
    struct xdr_cursor cursor;
    struct rdm1_procedure procedure;
    struct rdm1_nfs_table table;
    bool results;
    uint32_t remaining; /* operations after this one */

    /*
     * The current operation. If the bytes end inside the next operation's header, `code` is that operation's
     * number, or 0.
     */
    uint32_t code;
    const struct rdm1_nfs_layout *layout;
    uint32_t status; /* the current result's status; before the first result, the COMPOUND's */
    uint32_t limit;  /* the count or maxcount that rdm1_nfs_advance has passed, or 0 */
    uint32_t item_length;
    bool item_reduced; /* the caller sets this at an item whose bytes went by chunk, and so are not inline */

    enum rdm1_nfs_stop stop;
    struct rdm1_nfs_path path;
};

/* Each begins a walk at offset `at`. Returns false for NULL, for another program, and if `at` is 0. */
bool rdm1_nfs_walk_arguments(struct rdm1_nfs_walk *walk, const struct rdm1_procedure *procedure,
                             struct rdm1_span message, uint32_t at);
bool rdm1_nfs_walk_results(struct rdm1_nfs_walk *walk, const struct rdm1_procedure *procedure,
                           struct rdm1_span message, uint32_t at);

/* Skips the rest of the current operation, and enters the next, which may be an unknown one. */
bool rdm1_nfs_next_operation(struct rdm1_nfs_walk *walk);
/* Advances to the next DDP-eligible item of the current operation, or to the operation's end. */
enum rdm1_nfs_stop rdm1_nfs_advance(struct rdm1_nfs_walk *walk);
/* Advances to the first DDP-eligible item of a later operation. */
bool rdm1_nfs_next_item(struct rdm1_nfs_walk *walk);

/* The current operation's name, such as "WRITE". */
const char *rdm1_nfs_walk_name(const struct rdm1_nfs_walk *walk);

/* Enters the next operation, once the walk has stopped at the end of the current one. */
static inline bool rdm1_nfs_enter_operation(struct rdm1_nfs_walk *walk)
{
    if (walk->stop != RDM1_NFS_AT_END || walk->remaining == 0)
        return false;
    walk->code = walk->table.compound ? xdr_next(&walk->cursor) : walk->procedure.number;
    walk->status = walk->results ? xdr_next(&walk->cursor) : 0;
    if (!xdr_inside(&walk->cursor)) {
        walk->stop = RDM1_NFS_STUCK;
        return false;
    }

    const struct rdm1_nfs_layout *layout = walk->layout = rdm1_nfs_table_entry(walk->table, walk->code);
    if (walk->status == RDM1_NFS_OK) {
        walk->remaining--;
        walk->path.next = walk->results ? layout->results : layout->arguments;
        walk->stop = walk->path.next ? RDM1_NFS_WITHIN : RDM1_NFS_STUCK;
    } else {
        walk->remaining = 0; /* an operation that fails is the last */
        walk->path.next = layout->failure;
        if (layout->failure && (layout->failure_status == 0 || layout->failure_status == walk->status))
            walk->stop = RDM1_NFS_WITHIN;
    }
    return true;
}

/*
 * Advances to the next leaf of the current operation. Returns false if there is none; `stop` then says why.
 */
static inline bool rdm1_nfs_next_leaf(struct rdm1_nfs_walk *walk, enum rdm1_nfs_stride stride,
                                      struct rdm1_nfs_value *value)
{
    if (walk->stop != RDM1_NFS_WITHIN) {
        if (walk->stop != RDM1_NFS_AT_ITEM)
            return false;
        if (!walk->item_reduced)
            walk->cursor.at += xdr_round_up(walk->item_length);
        walk->stop = RDM1_NFS_WITHIN;
    }

    enum rdm1_nfs_step step = rdm1_nfs_step(&walk->path, &walk->cursor, stride, value);
    if (step != RDM1_STEP_LEAF) {
        walk->stop = step == RDM1_STEP_END ? RDM1_NFS_AT_END : RDM1_NFS_STUCK;
        return false;
    }
    if (value->field->shape == RDM1_XDR_ITEM) {
        walk->stop = RDM1_NFS_AT_ITEM;
        walk->item_length = (uint32_t)value->size;
        walk->item_reduced = false;
    }
    return true;
}

#endif
