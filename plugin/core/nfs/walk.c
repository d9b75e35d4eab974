/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "walk.h"

static inline bool begin(struct rdm1_nfs_walk *walk, const struct rdm1_procedure *procedure,
                         struct rdm1_span message, uint32_t at, bool results)
{
    struct xdr_cursor *c = &walk->cursor;

    *c = (struct xdr_cursor){message.bytes, message.captured, at};
    walk->procedure = *procedure;
    walk->table = rdm1_nfs_table(procedure);
    walk->layout = walk->table.layouts;
    walk->results = results;
    walk->code = walk->status = walk->limit = walk->item_length = walk->path.depth = 0;
    walk->item_reduced = false;
    walk->stop = RDM1_NFS_AT_END;
    if (!rdm1_nfs_is_compound(procedure)) {
        walk->remaining = !results || rdm1_procedure_has_status(procedure);
        return at != 0 && procedure->program == RDM1_NFS_PROGRAM && procedure->number != 0 &&
               (procedure->version == 2 || procedure->version == 3);
    }
    if (results)
        walk->status = xdr_next(c);
    xdr_skip_opaque(c); /* the tag */
    if (!results)
        c->at += procedure->program == RDM1_NFS_PROGRAM ? XDR_WORD : 2 * XDR_WORD; /* minor version, ident */
    walk->remaining = xdr_next(c);
    if (!xdr_inside(c))
        walk->stop = RDM1_NFS_STUCK;
    return at != 0;
}

bool rdm1_nfs_walk_arguments(struct rdm1_nfs_walk *walk, const struct rdm1_procedure *procedure,
                             struct rdm1_span message, uint32_t at)
{
    return begin(walk, procedure, message, at, false);
}

bool rdm1_nfs_walk_results(struct rdm1_nfs_walk *walk, const struct rdm1_procedure *procedure,
                           struct rdm1_span message, uint32_t at)
{
    return begin(walk, procedure, message, at, true);
}

enum rdm1_nfs_stop rdm1_nfs_advance(struct rdm1_nfs_walk *walk)
{
    struct rdm1_nfs_value value;

    while (rdm1_nfs_next_leaf(walk, RDM1_NFS_SKIP_PLAIN, &value) && walk->stop != RDM1_NFS_AT_ITEM)
        if (value.field->role == RDM1_ROLE_LIMIT && xdr_inside(&walk->cursor))
            walk->limit = xdr_load32(walk->cursor.bytes + value.at);
    return walk->stop;
}

bool rdm1_nfs_next_operation(struct rdm1_nfs_walk *walk)
{
    while (rdm1_nfs_advance(walk) == RDM1_NFS_AT_ITEM)
        continue;
    if (!rdm1_nfs_enter_operation(walk))
        return false;
    walk->limit = 0;
    return true;
}

bool rdm1_nfs_next_item(struct rdm1_nfs_walk *walk)
{
    while (rdm1_nfs_next_operation(walk))
        if (rdm1_nfs_advance(walk) == RDM1_NFS_AT_ITEM)
            return true;
    return false;
}

const char *rdm1_nfs_walk_name(const struct rdm1_nfs_walk *walk)
{
    struct rdm1_procedure procedure = walk->procedure;

    procedure.operation = rdm1_nfs_is_compound(&procedure) ? walk->code : 0;

    const char *name = rdm1_operation_name(&procedure);
    return name ? name : "an unknown operation";
}
