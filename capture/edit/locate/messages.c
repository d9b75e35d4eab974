/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "messages.h"

#include "core/codec/xdr.h"

enum {
    /* A shorter cut would save next to nothing. */
    SHORTEST_CUT = 64,
    EMPTY_LISTS_SIZE = 3 * XDR_WORD,
    /* The XID, the type, and the RPC version or the reply_stat. */
    RPC_OPENING_SIZE = 3 * XDR_WORD,
    /* Up to the procedure number. */
    CALL_NUMBERS_SIZE = 6 * XDR_WORD,
    RPCBIND_PROGRAM = 100000,
    MOUNT_PROGRAM = 100005,
    LOCK_PROGRAM = 100021,
    STATUS_PROGRAM = 100024,
    NFSACL_PROGRAM = 100227,
};

/* Which file data of a message may be cut. The analysis reads a message only as far as its first cut. */
enum cuts {
    CUT_TAIL, /* only what nothing follows */
    /* Also the last data, although operations follow it. A call without chunks loses no check by that. */
    CUT_LAST_DATA,
    CUT_ALL_DATA, /* the analysis reads only the first packet of a long message */
};

/* An RPC message, which begins at offset `start` of the edited bytes. */
struct walk {
    struct edited *edited;
    uint32_t start;
    struct rdm1_span rpc;
    const struct rdm1_message *header;
    const struct call_facts *call; /* NULL for a call */
    enum cuts cuts;

    /* What the first visit finds out for the second. */
    bool needs_edits;
    uint32_t last_data; /* the offset of the last leaf of file data */
    struct rdm1_nfs_end end;

    bool misplaced, holds_no_file_data;
    bool stopped; /* the place of the remaining leaves is not known */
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

/* Whether the analysis comes to the same result when the packet is cut at this leaf. */
static bool may_cut(const struct walk *w, const struct rdm1_nfs_leaf *leaf, enum rdm1_nfs_type type)
{
    const enum rdm1_nfs_ending how = w->end.how;

    if (leaf->size < SHORTEST_CUT)
        return false;
    if (w->cuts == CUT_ALL_DATA || how == RDM1_NFS_NOT_NFS || how == RDM1_NFS_ENCRYPTED)
        return true;
    /* A cut would hide that the message is too short. */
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
    struct field field = {type_of(w, leaf), .in_reply = w->call != NULL, .misplaced = w->misplaced};
    uint64_t end = (uint64_t)leaf->at + leaf->size;

    if (w->stopped)
        return;
    /* Without the reply's Write list, the item's bytes may not be there at all. */
    w->stopped = leaf->ddp_eligible && !w->header;
    if (field.type == RDM1_NFS_NUMBER && leaf->at == 0)
        edited_keep(w->edited, w->start + MIN(end, w->call ? RPC_OPENING_SIZE : CALL_NUMBERS_SIZE));
    /* A sender may pad file data with the bytes that follow it in the file. */
    if (field.type == RDM1_NFS_FILE_DATA)
        end = MIN(xdr_round_up(end), w->rpc.length);
    edited_field(w->edited, w->start + end, field, may_cut(w, leaf, field.type) ? RANGE_DATA : RANGE_ZEROS);
}

/* NULL, RPCSEC_GSS's own calls, and the protocols beside NFS have no layout here, and move no file data. */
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

/* Whether the walk may have taken one field for another, as when a reply is to another call with its XID. */
static bool may_be_misplaced(const struct walk *w)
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
    w->misplaced = may_be_misplaced(w);
    visit(w, edit_leaf);
}

/*
 * Bytes that are no RPC message of the expected type. A finding quotes the word at `quoted_at`, and says so
 * if they open with a record mark.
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

void edit_long_message(struct edited *e, const struct rdm1_message *header, const struct call_facts *call)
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

/* Keeps what makes the decoder stop in a list for the same reason again. */
static void edit_unfinished_list(struct edited *e, const struct rdm1_message *m)
{
    if (m->reads.start == 0 || m->captured - m->decoded < XDR_WORD)
        return;
    edited_keep(e, m->decoded + XDR_WORD);

    /* A finding quotes a bad presence word, and a read entry opens with no handle. Any other word may be one.
     */
    const bool quoted = m->status == RDM1_BAD_HEADER && m->fault.kind == RDM1_NOT_BOOLEAN;
    if (!quoted && m->reads.whole && !m->reply.whole && xdr_load32(m->bytes + m->decoded) != 0)
        edited_set_word(e, m->decoded, 1);
}

/* A flow whose first header is faulty is recognised by the RPC call that follows three empty lists. */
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

void edit_message(struct edited *e, const struct rdm1_message *m, const struct call_facts *call, bool framed)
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
