/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "messages.h"

#include "core/codec/xdr.h"

enum {
    /* Shorter file data is zeroed, because truncating there would save almost nothing. */
    SHORTEST_CUT = 64,
    EMPTY_LISTS_SIZE = 3 * XDR_WORD,
    /* The XID, the message type, and the RPC version or the reply_stat. */
    RPC_OPENING_SIZE = 3 * XDR_WORD,
    /* The size of a call's header up to and including the procedure number. */
    CALL_NUMBERS_SIZE = 6 * XDR_WORD,
    RPCBIND_PROGRAM = 100000,
    MOUNT_PROGRAM = 100005,
    LOCK_PROGRAM = 100021,
    STATUS_PROGRAM = 100024,
    NFSACL_PROGRAM = 100227,
};

/*
 * Selects the file data at which a message may be truncated. The analysis reads a message only up to its
 * first truncation.
 */
enum cuts {
    CUT_TAIL, /* only data at the very end of the message */
    /*
     * Also the last data item, even if operations follow it. No check on a call without chunks needs those
     * operations.
     */
    CUT_LAST_DATA,
    CUT_ALL_DATA, /* any data: the analysis reads only the first packet of a long message */
};

/* The state for editing one RPC message, which starts at offset `start` of the edited bytes. */
struct walk {
    struct edited *edited;
    uint32_t start;
    struct rdm1_span rpc;
    const struct rdm1_message *header;
    const struct call_info *call; /* NULL if the message is a call */
    enum cuts cuts;

    /* The results of the first pass over the message, for the second pass. */
    bool needs_edits;
    uint32_t last_data; /* the offset of the last leaf of file data */
    struct rdm1_nfs_end end;

    bool misaligned, holds_no_file_data;
    bool stopped; /* the offsets of the remaining leaves are unknown */
};

static struct rdm1_nfs_end visit(struct walk *w, rdm1_nfs_visitor *visitor)
{
    return w->call
               ? rdm1_nfs_visit_reply(w->rpc, w->header, &w->call->procedure, w->call->protection, visitor, w)
               : rdm1_nfs_visit_call(w->rpc, w->header, visitor, w);
}

static void survey_leaf(void *context, const struct rdm1_nfs_leaf *leaf)
{
    struct walk *w = context;

    w->needs_edits |= !(w->edited->rules->kept & FIELD_BIT(leaf->type)) || leaf->type == RDM1_NFS_OPAQUE_BODY;
    if (leaf->type == RDM1_NFS_FILE_DATA)
        w->last_data = leaf->at;
}

/* Returns true if truncating the packet at this leaf leaves the result of the analysis unchanged. */
static bool may_cut(const struct walk *w, const struct rdm1_nfs_leaf *leaf, enum rdm1_nfs_type type)
{
    const enum rdm1_nfs_ending how = w->end.how;

    /* A reader may find this reply's call, and would then take zeros for the results. */
    if (w->call && w->edited->provisional && how == RDM1_NFS_NOT_NFS)
        return true;
    if (leaf->size < SHORTEST_CUT)
        return false;
    if (w->cuts == CUT_ALL_DATA || how == RDM1_NFS_NOT_NFS || how == RDM1_NFS_ENCRYPTED)
        return true;
    /* Truncating would hide from the analysis that the message is too short. */
    if (type != RDM1_NFS_FILE_DATA || (how != RDM1_NFS_COMPLETE && how != RDM1_NFS_CUT))
        return false;
    if (!leaf->ddp_eligible && !(w->call && w->call->procedure.operation == RDM1_OP_READ_PLUS))
        return false;
    return xdr_round_up((uint64_t)leaf->at + leaf->size) >= w->rpc.length ||
           (w->cuts == CUT_LAST_DATA && leaf->at == w->last_data);
}

static enum rdm1_nfs_type type_of(const struct walk *w, const struct rdm1_nfs_leaf *leaf)
{
    if (leaf->type == RDM1_NFS_OPAQUE_BODY && w->end.how == RDM1_NFS_ENCRYPTED)
        return RDM1_NFS_UNKNOWN;
    return leaf->type == RDM1_NFS_UNKNOWN && w->holds_no_file_data ? RDM1_NFS_OPAQUE_BODY : leaf->type;
}

static void edit_leaf(void *context, const struct rdm1_nfs_leaf *leaf)
{
    struct walk *w = context;
    struct field field = {type_of(w, leaf), .in_reply = w->call != NULL, .misaligned = w->misaligned};
    uint64_t end = (uint64_t)leaf->at + leaf->size;

    if (w->stopped)
        return;
    /* Without the reply's Write list, it is unknown whether a DDP-eligible item is inline. */
    w->stopped = leaf->ddp_eligible && !w->header;
    if (field.type == RDM1_NFS_NUMBER && leaf->at == 0)
        edited_keep(w->edited, w->start + MIN(end, w->call ? RPC_OPENING_SIZE : CALL_NUMBERS_SIZE));
    /* A sender may pad file data with the bytes that follow it in the file. */
    if (field.type == RDM1_NFS_FILE_DATA)
        end = MIN(xdr_round_up(end), w->rpc.length);
    edited_field(w->edited, w->start + end, field, may_cut(w, leaf, field.type) ? RANGE_DATA : RANGE_ZEROS);
}

/*
 * Returns true for NFS procedure 0, which includes RPCSEC_GSS's control calls, and for the NFS side
 * protocols. The walker does not know their XDR, but they carry no file data.
 */
static bool is_without_file_data(const struct rdm1_procedure *procedure)
{
    switch (procedure->program) {
    case RDM1_NFS_PROGRAM:
        return procedure->number == 0;
    case RPCBIND_PROGRAM:
    case MOUNT_PROGRAM:
    case LOCK_PROGRAM:
    case STATUS_PROGRAM:
    case NFSACL_PROGRAM:
        return true;
    default:
        return false;
    }
}

/*
 * Returns true if the walker may have mistaken one field for another, as when a reply belongs to a different
 * call with the same XID.
 */
static bool may_be_misaligned(const struct walk *w)
{
    switch (w->end.how) {
    case RDM1_NFS_COMPLETE:
        return w->call && w->call->protection == RDM1_RPC_UNPROTECTED && !w->edited->provisional &&
               w->end.at < w->rpc.length;
    case RDM1_NFS_UNKNOWN_OPERATION:
        return w->end.operation > UINT16_MAX;
    case RDM1_NFS_CUT:
    case RDM1_NFS_NOT_NFS:
    case RDM1_NFS_ENCRYPTED:
        return false;
    default:
        return true;
    }
}

static void edit_rpc(struct walk *w)
{
    w->end = visit(w, survey_leaf);
    if (!w->needs_edits) {
        edited_keep(w->edited, (uint64_t)w->start + w->rpc.length);
        return;
    }

    const struct rdm1_rpc_call rpc = w->call ? (struct rdm1_rpc_call){0} : rdm1_rpc_read_call(w->rpc);
    w->holds_no_file_data = is_without_file_data(
        w->call ? &w->call->procedure : &(struct rdm1_procedure){rpc.program, rpc.version, rpc.procedure, 0});
    w->misaligned = may_be_misaligned(w);
    visit(w, edit_leaf);
}

/*
 * Edits a payload that is not an RPC message of the expected type. It keeps only the bytes that a finding
 * depends on: the word at `quoted_at`, and a leading record mark.
 */
static void edit_other_payload(const struct walk *w, uint32_t quoted_at, uint32_t xid)
{
    struct edited *e = w->edited;

    if (rdm1_rpc_has_record_mark(w->rpc)) {
        edited_keep(e, w->start + RPC_OPENING_SIZE);
    } else if (w->rpc.captured >= XDR_WORD) {
        const bool has_type = w->rpc.captured >= 2 * XDR_WORD;

        edited_keep(e, w->start + (has_type ? 2 * XDR_WORD : XDR_WORD));
        if (quoted_at != 0 && xdr_load32(w->rpc.bytes) != xid)
            edited_set_word(e, w->start, 0);
        if (quoted_at == 0 && has_type && xdr_load32(w->rpc.bytes + XDR_WORD) > RDM1_RPC_REPLY)
            edited_set_word(e, w->start + XDR_WORD, UINT32_MAX);
    }
}

void edit_long_message(struct edited *e, const struct rdm1_message *header, const struct call_info *call)
{
    struct walk w = {e, 0, e->original, header, call, .cuts = CUT_ALL_DATA};

    if (w.rpc.captured >= 2 * XDR_WORD &&
        xdr_load32(w.rpc.bytes + XDR_WORD) == (call ? RDM1_RPC_REPLY : RDM1_RPC_CALL))
        edit_rpc(&w);
    else
        edit_other_payload(&w, 0, 0);
}

static void edit_segments(struct edited *e, const struct rdm1_message *m, const struct rdm1_list *list)
{
    for (struct rdm1_chunk chunk = {0}; list->segments > 0 && rdm1_next_chunk_as_sent(m, list, &chunk);) {
        for (uint32_t i = 0; i < chunk.count; i++) {
            const uint32_t at = rdm1_chunk_segment_at(&chunk, i);

            edited_memory(e, at, at + 2 * XDR_WORD);
        }
    }
}

/*
 * For a header whose chunk list does not decode, keeps just enough to make the decoder fail in the same way.
 */
static void edit_unfinished_list(struct edited *e, const struct rdm1_message *m)
{
    if (m->reads.start == 0 || m->captured - m->decoded < XDR_WORD)
        return;
    edited_keep(e, m->decoded + XDR_WORD);

    /*
     * A finding quotes an invalid presence word, and a Read list entry starts with a position. Any other word
     * may be a handle, so replace it.
     */
    const bool quoted = m->status == RDM1_BAD_HEADER && m->fault.kind == RDM1_NOT_BOOLEAN;
    if (!quoted && m->reads.whole && !m->reply.whole && xdr_load32(m->bytes + m->decoded) != 0)
        edited_set_word(e, m->decoded, 1);
}

/*
 * The engine recognises a flow with a malformed first header by the RPC call after three empty lists, so keep
 * the start of that call.
 */
static void keep_call_opening(struct edited *e, const struct rdm1_message *m)
{
    for (uint32_t at = RDM1_FIXED_SIZE + EMPTY_LISTS_SIZE;
         at <= RDM1_FIXED_SIZE + EMPTY_LISTS_SIZE + XDR_WORD; at += XDR_WORD) {
        if (at + RPC_OPENING_SIZE <= m->captured && xdr_load32(m->bytes + at) == m->xid &&
            xdr_load32(m->bytes + at + XDR_WORD) == RDM1_RPC_CALL &&
            xdr_load32(m->bytes + at + 2 * XDR_WORD) == RDM1_RPC_VERSION) {
            edited_remove(e, at, RANGE_ZEROS);
            edited_keep(e, at + RPC_OPENING_SIZE);
        }
    }
}

void edit_message(struct edited *e, const struct rdm1_message *m, const struct call_info *call, bool framed)
{
    edited_keep(e, m->decoded);
    if (e->rules->replace_memory) {
        edit_segments(e, m, &m->reads);
        edit_segments(e, m, &m->writes);
        edit_segments(e, m, &m->reply);
    }
    if (m->status != RDM1_WHOLE) {
        edit_unfinished_list(e, m);
        keep_call_opening(e, m);
    } else if (rdm1_has_payload(m)) {
        const enum rdm1_rpc_type type = rdm1_rpc_type(m);
        struct walk w = {e,
                         m->decoded,
                         rdm1_payload(m),
                         m,
                         type == RDM1_RPC_REPLY ? call : NULL,
                         .cuts = framed && !rdm1_has_chunks(m) ? CUT_LAST_DATA : CUT_TAIL};

        if (type == RDM1_RPC_UNKNOWN)
            edit_other_payload(&w, XDR_WORD, m->xid);
        else
            edit_rpc(&w);
    }
    edited_remove(e, m->length, RANGE_ZEROS);
}
