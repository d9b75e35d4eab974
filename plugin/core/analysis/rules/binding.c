/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "binding.h"

#include <inttypes.h>

#include "core/nfs/walk.h"
#include "thresholds.h"

static bool applies(const struct rdm1_judge *judge)
{
    const struct rdm1_procedure *procedure = &judge->call->exchange.procedure;

    return procedure->program == RDM1_NFS_PROGRAM && procedure->number != 0 &&
           !judge->call->nfs.rpc.wrapped && !judge->call->errors && judge->errors == 0;
}

/* The evidence gap that stopped the walk, or RDM1_CERTAIN if the walk has not run out of captured bytes. */
static enum rdm1_evidence_gap damage_at(const struct rdm1_judge *judge, const struct rdm1_nfs_walk *walk)
{
    return xdr_inside(&walk->cursor) ? RDM1_CERTAIN : judge->event->send.damage;
}

/* The evidence gap that kept the walk from reaching a chunk's data item. */
static enum rdm1_evidence_gap chunk_unreached(const struct rdm1_judge *judge,
                                              const struct rdm1_nfs_walk *walk)
{
    bool unknown = rdm1_nfs_is_compound(&walk->procedure) && walk->code != 0 && !walk->layout->arguments;

    return unknown && xdr_inside(&walk->cursor) ? RDM1_UNKNOWN_OPERATION : damage_at(judge, walk);
}

/* Records that the checks of a chunk were skipped, because the capture does not show its data item. */
static void leave_unjudged(struct rdm1_judge *judge, enum rdm1_chunk_kind kind, enum rdm1_evidence_gap gap)
{
    rdm1_can_judge(judge, RULE_INELIGIBLE_ITEM, gap);
    rdm1_can_judge(judge, RULE_ITEM_LENGTH_MISMATCH, gap);
    rdm1_can_judge(judge, kind == RDM1_READ_CHUNK ? RULE_MISPLACED_CHUNK : RULE_PADDING_WRITTEN, gap);
    if (kind == RDM1_WRITE_CHUNK)
        rdm1_can_judge(judge, RULE_WRITE_CHUNK_IGNORED, gap);
}

/* The state of a walk through a call's operations, with the chunks that are still to be matched. */
struct arguments {
    struct rdm1_judge *judge;
    const struct rdm1_message *m;
    struct rdm1_nfs_walk walk;
    struct rdm1_chunk read; /* the next Read chunk that holds data; valid if `reading` */
    bool reading;
    uint64_t removed; /* bytes that earlier Read chunks took out of the message */
    struct rdm1_chunk write;
    /* The first operation that asks for more data than its reply has room for. */
    const char *oversized;
    uint32_t asked;
    uint64_t room;
    bool room_is_chunk;
};

static void next_read_chunk(struct arguments *a)
{
    do
        a->reading = a->m->reads.segments > 0 && rdm1_next_chunk(a->m, &a->m->reads, &a->read);
    while (a->reading && a->read.bytes == 0);
}

static uint32_t position_word(const struct rdm1_chunk *chunk)
{
    return rdm1_chunk_segment_at(chunk, 0) - XDR_WORD;
}

static void raise_misplaced(struct arguments *a, uint64_t item)
{
    rdm1_find(a->judge, RULE_MISPLACED_CHUNK, position_word(&a->read), XDR_WORD,
              "the Read chunk is at position %u, but %s's %s begins at %" PRIu64, a->read.position,
              rdm1_nfs_walk_name(&a->walk), a->walk.layout->argument_item, item);
}

/*
 * Matches the next Read chunk with the DDP-eligible item at offset `item` of the unreduced message. Returns
 * false if it raised a finding.
 */
static bool check_item(struct arguments *a, uint64_t item)
{
    struct rdm1_nfs_walk *walk = &a->walk;
    uint64_t padded = xdr_round_up(walk->item_length);

    if (a->read.position > item && walk->cursor.at + padded <= a->m->payload_length)
        return true; /* this item is inline, and the chunk belongs to a later one */
    if (a->read.position != item) {
        raise_misplaced(a, item);
        return false;
    }
    if (a->read.bytes != walk->item_length && a->read.bytes != padded) {
        rdm1_find(a->judge, RULE_ITEM_LENGTH_MISMATCH, a->read.start, a->read.end - a->read.start,
                  "the Read chunk has %" PRIu64 " bytes, but the length word of %s's %s says %u",
                  a->read.bytes, rdm1_nfs_walk_name(walk), walk->layout->argument_item, walk->item_length);
        return false;
    }
    walk->item_reduced = true;
    a->removed += padded;
    next_read_chunk(a);
    return true;
}

static void raise_stray_chunk(struct arguments *a, uint64_t item)
{
    const struct rdm1_nfs_walk *walk = &a->walk;

    if (item != 0)
        raise_misplaced(a, item);
    else if (walk->stop == RDM1_NFS_STUCK && walk->layout->argument_item)
        rdm1_find(
            a->judge, RULE_MISPLACED_CHUNK, position_word(&a->read), XDR_WORD,
            "the Read chunk is at position %u, before %s's %s, but the %u inline bytes end before that item",
            a->read.position, rdm1_nfs_walk_name(walk), walk->layout->argument_item, a->m->payload_length);
    else
        rdm1_find(a->judge, RULE_INELIGIBLE_ITEM, a->read.start, a->read.end - a->read.start,
                  "the Read chunk of %" PRIu64
                  " bytes at position %u lies in %s, which has no DDP-eligible argument",
                  a->read.bytes, a->read.position, rdm1_nfs_walk_name(walk));
}

/* Walks the current operation to its end. Returns false if the walk cannot continue, or raised a finding. */
static bool check_read_chunks(struct arguments *a)
{
    struct rdm1_nfs_walk *walk = &a->walk;
    bool compound = rdm1_nfs_is_compound(&walk->procedure);
    /* Before NFSv4, a procedure whose layout names no item is known to have no DDP-eligible argument. */
    bool itemless = !compound && !walk->layout->argument_item;
    uint64_t item = 0;

    if (compound ? !walk->layout->arguments : !rdm1_operation_name(&walk->procedure))
        return false;
    while (rdm1_nfs_advance(walk) == RDM1_NFS_AT_ITEM) {
        item = walk->cursor.at + a->removed;
        if (a->reading && !check_item(a, item))
            return false;
    }
    if (a->reading && (itemless || damage_at(a->judge, walk) == RDM1_CERTAIN) &&
        (itemless || walk->remaining == 0 || a->read.position < walk->cursor.at + a->removed)) {
        raise_stray_chunk(a, item);
        return false;
    }
    /* If the capture cut the call inside its last item, only file data or link text is missing. */
    return itemless || walk->stop == RDM1_NFS_AT_END ||
           (item != 0 && walk->remaining == 0 && walk->cursor.at == a->m->payload_length);
}

static void check_room(struct arguments *a, uint32_t threshold, enum rdm1_evidence_gap unknown)
{
    const struct rdm1_message *m = a->m;
    bool chunk = a->walk.layout->result_item && m->writes.chunks > 0 &&
                 rdm1_next_chunk(m, &m->writes, &a->write) && a->write.count > 0;
    uint64_t room =
        chunk ? a->write.bytes : MAX(m->reply.bytes, threshold ? threshold : RDM1_DEFAULT_THRESHOLD);

    if (a->oversized || a->walk.limit <= room)
        return;
    if (!chunk && threshold == 0) {
        rdm1_can_judge(a->judge, RULE_NO_ROOM_FOR_REPLY, unknown);
        return;
    }
    a->oversized = rdm1_nfs_walk_name(&a->walk);
    a->asked = a->walk.limit;
    a->room = chunk ? room : m->reply.bytes;
    a->room_is_chunk = chunk;
}

static void raise_no_room(const struct arguments *a, uint32_t threshold)
{
    if (a->room_is_chunk)
        rdm1_find(a->judge, RULE_NO_ROOM_FOR_REPLY, a->m->writes.start, a->m->writes.end - a->m->writes.start,
                  "%s asks for %u bytes of data, but its Write chunk holds %" PRIu64, a->oversized, a->asked,
                  a->room);
    else
        rdm1_find(a->judge, RULE_NO_ROOM_FOR_REPLY, a->m->reply.start, a->m->reply.end - a->m->reply.start,
                  "%s asks for a result of %u bytes, but the Reply chunk holds %" PRIu64
                  " and the inline threshold is %u",
                  a->oversized, a->asked, a->room, threshold);
}

void rdm1_binding_call(struct rdm1_binding *binding, struct rdm1_judge *judge,
                       const struct rdm1_rpc_call *rpc, uint32_t threshold, enum rdm1_evidence_gap unknown)
{
    const struct rdm1_message *m = judge->event->send.message;
    const struct rdm1_nfs_call *nfs = &judge->call->nfs;
    bool has_room =
        (threshold == 0 && unknown == RDM1_CERTAIN) || (nfs->end.how == RDM1_NFS_COMPLETE && !nfs->has_limit);

    if (!rdm1_has_payload(m) || (!rdm1_has_chunks(m) && has_room))
        return;
    if (rpc->arguments == 0 && (rpc->program == 0 || applies(judge))) {
        rdm1_can_judge(judge, RULE_NO_ROOM_FOR_REPLY, judge->event->send.damage);
        if (m->reads.bytes > 0)
            leave_unjudged(judge, RDM1_READ_CHUNK, judge->event->send.damage);
        return;
    }

    struct arguments a = {.judge = judge, .m = m};
    if (!applies(judge) ||
        !rdm1_nfs_walk_arguments(&a.walk, &judge->call->exchange.procedure, rdm1_payload(m), rpc->arguments))
        return;
    next_read_chunk(&a);
    while (!binding->complete && rdm1_nfs_next_operation(&a.walk) && check_read_chunks(&a)) {
        binding->results += a.walk.layout->result_item != NULL;
        binding->complete = a.walk.remaining == 0;
        check_room(&a, threshold, unknown);
    }
    if (judge->errors > 0)
        return;
    if (a.oversized)
        raise_no_room(&a, threshold);
    if (a.reading)
        leave_unjudged(judge, RDM1_READ_CHUNK, chunk_unreached(judge, &a.walk));
    else if (!binding->complete || a.walk.layout->has_limit)
        rdm1_can_judge(judge, RULE_NO_ROOM_FOR_REPLY,
                       m->writes.chunks > 0 ? chunk_unreached(judge, &a.walk) : damage_at(judge, &a.walk));
}

bool rdm1_binding_may_decline(const struct rdm1_call *call)
{
    const struct rdm1_procedure *p = &call->exchange.procedure;

    return p->program != RDM1_NFS_PROGRAM || (p->version != 2 && p->version != 3) ||
           !rdm1_nfs_layout(p, p->number)->result_item;
}

/* Matches a returned Write chunk with the result item at the walk. Returns false if it raised an error. */
static bool check_result(struct rdm1_judge *judge, struct rdm1_nfs_walk *walk,
                         const struct rdm1_chunk *returned, const struct rdm1_offer *offer)
{
    const char *operation = rdm1_nfs_walk_name(walk), *item = walk->layout->result_item;
    uint32_t length = walk->item_length, at = returned->start, size = returned->end - returned->start;
    uint64_t padded = xdr_round_up(length);

    if (returned->bytes == 0 && length > 0)
        rdm1_find(judge, RULE_WRITE_CHUNK_IGNORED, at, size,
                  "%s's %s has %u bytes, but Write chunk %u comes back with 0", operation, item, length,
                  returned->number);
    else if (returned->bytes == padded && padded != length)
        rdm1_find(judge, RULE_PADDING_WRITTEN, at, size,
                  "%s's %s has %u bytes, but Write chunk %u comes back with %" PRIu64
                  ", which includes the XDR padding",
                  operation, item, length, returned->number, padded);
    else if (returned->bytes != length)
        rdm1_find(judge, RULE_ITEM_LENGTH_MISMATCH, at, size,
                  "Write chunk %u comes back with %" PRIu64 " bytes, but the length word of %s's %s says %u",
                  returned->number, returned->bytes, operation, item, length);
    else if (padded != length && rdm1_offer_written(offer, returned->number) == padded &&
             rdm1_can_judge(judge, RULE_PADDING_WRITTEN,
                            rdm1_hides_operation(judge->evidence, judge->event->side, judge->call->after)))
        rdm1_find(judge, RULE_PADDING_WRITTEN, at, size,
                  "%s's %s has %u bytes, but the RDMA Writes put %" PRIu64
                  " into Write chunk %u, which includes the XDR padding",
                  operation, item, length, padded, returned->number);
    walk->item_reduced = true;
    return judge->errors == 0;
}

static bool check_spare_chunks(struct rdm1_judge *judge, uint32_t results)
{
    const struct rdm1_message *m = judge->event->send.message;
    const char *operation = rdm1_operation_name(&judge->call->exchange.procedure);

    for (struct rdm1_chunk returned = {0}; operation && rdm1_next_chunk(m, &m->writes, &returned);) {
        if (returned.number <= results || returned.bytes == 0)
            continue;
        rdm1_find(judge, RULE_INELIGIBLE_ITEM, returned.start, returned.end - returned.start,
                  "Write chunk %u comes back with %" PRIu64 " bytes, but %s has %u DDP-eligible result%s",
                  returned.number, returned.bytes, operation, results, rdm1_plural(results));
        return false;
    }
    return true;
}

void rdm1_binding_reply(const struct rdm1_binding *binding, struct rdm1_judge *judge,
                        const struct rdm1_rpc_reply *rpc, const struct rdm1_offer *offer)
{
    const struct rdm1_message *m = judge->event->send.message, *call = judge->call->header;
    struct rdm1_nfs_walk walk;

    if (m->writes.chunks == 0)
        return;
    if (judge->call->exchange.procedure.program == 0)
        leave_unjudged(judge, RDM1_WRITE_CHUNK, judge->call->damage);
    if (!call || !applies(judge) || (binding->complete && !check_spare_chunks(judge, binding->results)))
        return;
    if (rpc->status == RDM1_RPC_NO_STATUS && rdm1_has_payload(m))
        leave_unjudged(judge, RDM1_WRITE_CHUNK, judge->event->send.damage);
    if (!rdm1_nfs_walk_results(&walk, &judge->call->exchange.procedure, rdm1_payload(m), rpc->results))
        return;
    for (struct rdm1_chunk returned = {0}, offered = {0};
         rdm1_next_chunk(m, &m->writes, &returned) && rdm1_next_chunk(call, &call->writes, &offered);) {
        if (!rdm1_nfs_next_item(&walk)) {
            leave_unjudged(judge, RDM1_WRITE_CHUNK,
                           returned.bytes > 0 ? chunk_unreached(judge, &walk) : damage_at(judge, &walk));
            return;
        }
        /* A Write chunk with no segments asks for its result to be sent inline. */
        if (offered.count > 0 && !check_result(judge, &walk, &returned, offer))
            return;
    }
}
