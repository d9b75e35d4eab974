/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "body.h"

static bool refuse(struct rdm1_nfs_end *end, enum rdm1_nfs_ending how, uint32_t at)
{
    *end = (struct rdm1_nfs_end){how, 0, at};
    return false;
}

static bool refuse_header(struct rdm1_nfs_end *end, enum rdm1_rpc_ending ending, struct rdm1_span message)
{
    if (ending == RDM1_RPC_HEADER_UNKNOWN)
        return refuse(end, RDM1_NFS_NOT_NFS, 0);
    return refuse(end, ending == RDM1_RPC_HEADER_CUT ? RDM1_NFS_CUT : RDM1_NFS_ENDS_EARLY, message.captured);
}

/* Begins the walk of a body whose RPC header ends at `at`. */
static inline bool begin(struct rdm1_nfs_body *body, struct rdm1_span message, uint32_t at, bool results,
                         const struct rdm1_procedure *procedure, enum rdm1_rpc_protection protection,
                         struct rdm1_nfs_end *end)
{
    body->whole = message.captured == message.length;
    body->has_file_data = false;
    body->start = at;
    if (protection == RDM1_RPC_INTEGRITY) {
        /* databody_integ is an opaque that holds a sequence number and then the body (RFC 2203 5.3.2.2). */
        struct xdr_cursor c = {message.bytes, message.captured, at};
        uint64_t length = xdr_next(&c);

        if (xdr_inside(&c) && c.at + length < message.length)
            message = rdm1_span_first(message, (uint32_t)(c.at + length));
        body->start += 2 * XDR_WORD;
    }
    body->captured = message.captured;
    body->length = message.length;
    body->chunk.number = 0;
    body->removed = 0;

    bool nfs = results ? rdm1_nfs_walk_results(&body->walk, procedure, message, body->start)
                       : rdm1_nfs_walk_arguments(&body->walk, procedure, message, body->start);
    if (!nfs && procedure->program == RDM1_NFS_PROGRAM && procedure->number == 0)
        return refuse(end, RDM1_NFS_COMPLETE, at);
    if (!nfs || protection == RDM1_RPC_GSS_CONTROL)
        return refuse(end, RDM1_NFS_NOT_NFS, 0);
    return protection != RDM1_RPC_PRIVACY || refuse(end, RDM1_NFS_ENCRYPTED, 0);
}

/*
 * Limits the walk to the next Read chunk's position. The bytes after that are in place only if the chunk
 * holds an item.
 */
static void limit_to_read_chunk(struct rdm1_nfs_body *body)
{
    struct rdm1_chunk *chunk = &body->chunk;

    body->walk.cursor.size = body->captured;
    body->unplaced = 0;
    while (body->unplaced == 0 && rdm1_next_chunk(body->header, &body->header->reads, chunk))
        body->unplaced = chunk->position == 0 ? 0 : chunk->bytes;
    if (body->unplaced > 0 && chunk->position < body->removed + body->captured)
        body->walk.cursor.size = chunk->position > body->removed ? chunk->position - body->removed : 0;
}

bool rdm1_nfs_open_call(struct rdm1_nfs_body *body, struct rdm1_span message,
                        const struct rdm1_message *header, const struct rdm1_rpc_call *rpc,
                        struct rdm1_nfs_end *end)
{
    const struct rdm1_procedure procedure = {rpc->program, rpc->version, rpc->procedure, 0};

    if (rpc->ending != RDM1_RPC_HEADER_COMPLETE)
        return refuse_header(end, rpc->ending, message);
    if (!begin(body, message, rpc->arguments, false, &procedure, rpc->protection, end))
        return false;
    body->header = header;
    body->unplaced = 0;
    if (header && header->reads.bytes > 0)
        limit_to_read_chunk(body);
    return true;
}

bool rdm1_nfs_open_reply(struct rdm1_nfs_body *body, struct rdm1_span message,
                         const struct rdm1_message *header, const struct rdm1_rpc_reply *rpc,
                         const struct rdm1_procedure *procedure, enum rdm1_rpc_protection protection,
                         struct rdm1_nfs_end *end)
{
    if (rpc->ending != RDM1_RPC_HEADER_COMPLETE)
        return refuse_header(end, rpc->ending, message);
    if (rpc->status != RDM1_RPC_SUCCESS) {
        if (rpc->details_size <= message.captured - rpc->details)
            return refuse(end, RDM1_NFS_COMPLETE, rpc->details + rpc->details_size);
        return refuse(end, message.captured < message.length ? RDM1_NFS_CUT : RDM1_NFS_LACKS_FAILURE_ARM,
                      message.captured);
    }
    /*
     * Any program may have a transient number; only a known operation shows that this one is NFSv4's callback
     * program.
     */
    if (procedure->program != RDM1_NFS_PROGRAM && !rdm1_nfs_layout(procedure, procedure->operation)->results)
        return refuse(end, RDM1_NFS_NOT_NFS, 0);
    body->header = header;
    body->unplaced = header ? header->writes.bytes : 0;
    return begin(body, message, rpc->results, true, procedure, protection, end);
}

bool rdm1_nfs_place_item(struct rdm1_nfs_body *body)
{
    const struct rdm1_message *header = body->header;
    struct rdm1_nfs_walk *walk = &body->walk;

    if (body->unplaced == 0)
        return false;
    if (!walk->results) {
        walk->item_reduced = body->chunk.position == walk->cursor.at + body->removed;
        if (walk->item_reduced) {
            body->removed += xdr_round_up(body->unplaced);
            limit_to_read_chunk(body);
        }
    } else if (header->writes.chunks == 1) { /* the usual list, whose segments need not be added up again */
        walk->item_reduced = true;
        body->unplaced = 0;
    } else if (rdm1_next_chunk(header, &header->writes, &body->chunk)) {
        /* The n-th Write chunk belongs to the n-th item, which is inline if the chunk is empty. */
        walk->item_reduced = body->chunk.bytes > 0;
        body->unplaced -= body->chunk.bytes;
    }
    return walk->item_reduced;
}

static enum rdm1_nfs_ending why_bytes_ran_out(const struct rdm1_nfs_body *body,
                                              const struct rdm1_nfs_value *last)
{
    const struct rdm1_nfs_walk *walk = &body->walk;

    if (walk->cursor.size < body->captured)
        return RDM1_NFS_STRAY_CHUNK;
    if (!body->whole)
        return RDM1_NFS_CUT;
    if (body->unplaced > 0)
        return RDM1_NFS_STRAY_CHUNK;
    if (walk->status != RDM1_NFS_OK && walk->layout->failure)
        return RDM1_NFS_LACKS_FAILURE_ARM;

    bool data =
        last->field && (last->field->type == RDM1_NFS_FILE_DATA || last->field->type == RDM1_NFS_LINK_TEXT);
    return data && last->at + xdr_round_up(last->size) == walk->cursor.at &&
                   !(last->field->shape == RDM1_XDR_ITEM && walk->item_reduced)
               ? RDM1_NFS_LACKS_DATA
               : RDM1_NFS_ENDS_EARLY;
}

struct rdm1_nfs_end rdm1_nfs_body_end(const struct rdm1_nfs_body *body, const struct rdm1_nfs_value *last)
{
    const struct rdm1_nfs_walk *walk = &body->walk;
    uint32_t operation = walk->table.compound ? walk->code : 0;

    if (!xdr_inside(&walk->cursor))
        return (struct rdm1_nfs_end){why_bytes_ran_out(body, last), operation, (uint32_t)walk->cursor.size};
    if (walk->stop != RDM1_NFS_STUCK)
        return (struct rdm1_nfs_end){RDM1_NFS_COMPLETE, 0, (uint32_t)walk->cursor.at};
    return (struct rdm1_nfs_end){walk->layout->arguments ? RDM1_NFS_UNDEFINED_ARM
                                                         : RDM1_NFS_UNKNOWN_OPERATION,
                                 operation, (uint32_t)walk->cursor.at};
}
