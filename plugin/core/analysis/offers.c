/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "offers.h"

#include <inttypes.h>

#include "ranges.h"

/* The most overlapping segments of one handle that are searched for an address. */
enum {
    MAX_NEIGHBOURS = 64
};

struct rdm1_offered {
    struct rdm1_offer *offer;
    struct rdm1_segment segment;
    enum rdm1_chunk_kind kind;
    uint32_t chunk, index; /* as `chunk` and `segment` in struct rdm1_transfer_info */
    uint32_t extent;       /* the highest offset in the segment that an operation has reached */
    uint32_t moved;
    struct rdm1_ranges asked, arrived;
    uint32_t requested;
    bool shared;
    bool replaces;   /* it took the place of a segment whose call's reply may have been lost */
    uint64_t serial; /* segments are numbered in the order of offering; 0 if the segment is not in the tree */
};

struct rdm1_offer {
    struct rdm1_call *call;
    /*
     * The requester's count at the time of the call; a later out-of-bounds operation explains a wrong length.
     */
    uint32_t out_of_bounds;
    uint32_t count;
    uint64_t to_read, requested, read;
    int64_t first_read; /* the position of the first RDMA Read request, or INT64_MAX */
    struct rdm1_offered segments[];
};

static size_t size_for(size_t segments)
{
    return sizeof(struct rdm1_offer) + segments * sizeof(struct rdm1_offered);
}

static bool is_write(const struct rdm1_offered *offered)
{
    return offered->kind != RDM1_READ_CHUNK;
}

static bool same_region(const struct rdm1_offered *a, const struct rdm1_offered *b)
{
    return a->segment.handle == b->segment.handle && is_write(a) == is_write(b);
}

static gint compare(gconstpointer first, gconstpointer second)
{
    const struct rdm1_offered *a = first, *b = second;

    if (is_write(a) != is_write(b))
        return is_write(a) ? 1 : -1;
    if (a->segment.handle != b->segment.handle)
        return a->segment.handle < b->segment.handle ? -1 : 1;
    if (a->segment.offset != b->segment.offset)
        return a->segment.offset < b->segment.offset ? -1 : 1;
    return a->serial < b->serial ? -1 : a->serial > b->serial;
}

static bool holds(const struct rdm1_offered *offered, uint64_t offset)
{
    return offset - offered->segment.offset < offered->segment.length;
}

static void withdraw(struct rdm1_offers *offers, struct rdm1_offered *offered)
{
    if (offers->served == offered)
        offers->served = NULL;
    if (offered->serial != 0)
        g_tree_remove(offers->on_offer, offered);
    offered->serial = 0;
}

static bool may_be_answered(const struct rdm1_offers *offers, const struct rdm1_offered *offered)
{
    const struct rdm1_call *call = offered->offer->call;

    return rdm1_hides_message(offers->evidence, !call->side, call->after) != RDM1_CERTAIN;
}

static void mark_overlap(struct rdm1_offers *offers, struct rdm1_offered *added, GTreeNode *neighbour)
{
    if (!neighbour)
        return;

    struct rdm1_offered *old = g_tree_node_key(neighbour);
    if (!same_region(added, old) || !(holds(old, added->segment.offset) || holds(added, old->segment.offset)))
        return;
    old->shared = true;
    /*
     * If the capture may have lost the reply to the old segment's call, the memory has most likely been
     * reused, and the new segment replaces the old. Otherwise the two share it.
     */
    if (old->offer == added->offer || added->segment.length <= sizeof(uint32_t) ||
        !may_be_answered(offers, old)) {
        added->shared = true;
        return;
    }
    added->replaces = true;
    if (old->segment.offset >= added->segment.offset &&
        holds(added, old->segment.offset + old->segment.length - 1))
        withdraw(offers, old);
}

static void add_chunks(struct rdm1_offers *offers, struct rdm1_offer *offer, const struct rdm1_message *m,
                       const struct rdm1_list *list)
{
    for (struct rdm1_chunk chunk = {0}; list->segments > 0 && rdm1_next_chunk(m, list, &chunk);) {
        for (uint32_t i = 0; i < chunk.count; i++) {
            struct rdm1_offered *offered = &offer->segments[offer->count++];
            *offered = (struct rdm1_offered){offer, rdm1_chunk_segment(&chunk, i), chunk.kind,
                                             chunk.kind == RDM1_READ_CHUNK ? chunk.position : chunk.number,
                                             .index = i + 1};
            if (offered->segment.length == 0)
                continue;
            offered->serial = ++offers->offered;

            GTreeNode *node = g_tree_insert_node(offers->on_offer, offered, NULL);
            mark_overlap(offers, offered, g_tree_node_previous(node));
            mark_overlap(offers, offered, g_tree_node_next(node));
        }
    }
}

void rdm1_offers_doubt(struct rdm1_offers *offers, struct rdm1_call *call, enum rdm1_evidence_gap gap)
{
    offers->unknown += call->offer_unknown == RDM1_CERTAIN;
    offers->unknown_gap = call->offer_unknown = gap;
}

struct rdm1_offer *rdm1_offers_make(struct rdm1_offers *offers, struct rdm1_judge *judge,
                                    struct rdm1_call *call, const struct rdm1_message *m)
{
    size_t count = (size_t)m->reads.segments + m->writes.segments + m->reply.segments;

    if (count == 0)
        return NULL;
    if (!offers->on_offer)
        offers->on_offer = g_tree_new(compare);
    offers->evidence = judge->evidence;

    struct rdm1_offer *offer = g_malloc(size_for(count));
    *offer =
        (struct rdm1_offer){call, offers->out_of_bounds, .to_read = m->reads.bytes, .first_read = INT64_MAX};
    judge->capture->offer_bytes += 2 * size_for(count);
    call->exchange.offered = m->reads.bytes + m->writes.bytes + m->reply.bytes;
    add_chunks(offers, offer, m, &m->reads);
    add_chunks(offers, offer, m, &m->writes);
    add_chunks(offers, offer, m, &m->reply);
    return offer;
}

void rdm1_offers_withdraw(struct rdm1_offers *offers, struct rdm1_capture_state *capture,
                          const struct rdm1_call *call, struct rdm1_offer *offer)
{
    offers->unknown -= call->offer_unknown != RDM1_CERTAIN;
    if (!offer)
        return;
    for (struct rdm1_offered *offered = offer->segments; offered < offer->segments + offer->count;
         offered++) {
        withdraw(offers, offered);
        rdm1_ranges_clear(&offered->asked);
        rdm1_ranges_clear(&offered->arrived);
    }
    capture->offer_bytes -= 2 * size_for(offer->count);
    g_free(offer);
}

void rdm1_offers_clear(struct rdm1_offers *offers)
{
    g_clear_pointer(&offers->on_offer, g_tree_unref);
}

enum rdm1_evidence_gap rdm1_offers_hidden(const struct rdm1_offers *offers,
                                          const struct rdm1_evidence *evidence, int requester)
{
    return offers->unknown > 0 ? offers->unknown_gap : rdm1_hides_offer(evidence, requester);
}

/*
 * Finds the segment that holds the event's address plus `skipped`. If several do, it prefers the one whose
 * call was accessed last, and then the oldest. A segment whose reply may have been lost gives way to a later
 * one.
 */
static struct rdm1_offered *locate(struct rdm1_offers *offers, const struct rdm1_event *event,
                                   uint32_t skipped, bool *sure)
{
    const struct rdm1_segment *access = &event->transfer.access;
    struct rdm1_offered key = {.segment = {access->handle, 0, access->offset + skipped},
                               .kind = event->kind == RDM1_EVENT_WRITE ? RDM1_WRITE_CHUNK : RDM1_READ_CHUNK,
                               .serial = UINT64_MAX};
    struct rdm1_offered *best = offers->served;

    *sure = true;
    if (best && !best->shared && same_region(best, &key) && holds(best, key.segment.offset))
        return best;
    if (!offers->on_offer)
        return NULL;
    best = NULL;

    GTreeNode *node = g_tree_upper_bound(offers->on_offer, &key);
    for (int n = 0; n < MAX_NEIGHBOURS; n++) {
        node = node ? g_tree_node_previous(node) : g_tree_node_last(offers->on_offer);
        if (!node)
            return best;

        struct rdm1_offered *offered = g_tree_node_key(node);
        if (!same_region(offered, &key))
            return best;
        if (!holds(offered, key.segment.offset) || (best && may_be_answered(offers, offered)))
            continue;
        if (best)
            best->shared = offered->shared = true;
        best = offered;
        if (!offered->shared || offered->offer->call->exchange.xid == offers->served_xid)
            return best;
    }
    *sure = false;
    return best;
}

bool rdm1_offers_hold(struct rdm1_offers *offers, const struct rdm1_event *event,
                      const struct rdm1_call **call)
{
    bool sure = true;
    struct rdm1_offered *offered = locate(offers, event, 0, &sure);

    offers->served = offered ? offered : offers->served;
    *call = offered ? offered->offer->call : NULL;
    return offered || !sure;
}

bool rdm1_offers_next(struct rdm1_offers *offers, const struct rdm1_event *event, bool data, uint32_t *done,
                      struct rdm1_piece *piece)
{
    const struct rdm1_transfer *t = &event->transfer;
    uint32_t total = data ? t->data.length : t->access.length;
    bool sure = true;
    struct rdm1_offered *offered = *done < total ? locate(offers, event, *done, &sure) : NULL;

    if (!offered) {
        *done = sure ? *done : total;
        return false;
    }

    struct rdm1_offer *offer = offered->offer;
    /* A late Read response, which ACKs its own request, may be for an earlier call that offered the same
     * memory. */
    if (event->kind == RDM1_EVENT_READ_RESPONSE && event->acked <= offer->first_read)
        return false;
    /*
     * An operation that was captured before the call may be for an earlier call that offered the same memory.
     */
    if (event->frame < offer->call->exchange.call_frame)
        offered->shared |=
            offered->replaces || rdm1_hides_offer(offers->evidence, offer->call->side) != RDM1_CERTAIN;

    uint32_t start = (uint32_t)(t->access.offset + *done - offered->segment.offset);
    uint32_t length = MIN(total - *done, offered->segment.length - start);
    *piece = (struct rdm1_piece){
        {event, &offer->call->exchange, offered->kind, offered->chunk, offered->index, t->access.handle,
         start, length, data},
        offer->call,
        (uint32_t)(offered - offer->segments),
        rdm1_span_first(rdm1_span_after(t->data, *done), data ? length : 0),
        .was_reading = rdm1_offer_is_reading(offer),
        .shared = offered->shared,
    };
    *done += length;
    offers->served = offered;
    offers->served_xid = offer->call->exchange.xid;
    offered->extent = MAX(offered->extent, start + length);
    if (data) {
        uint32_t fresh = rdm1_ranges_add(&offered->arrived, start, start + length);
        offered->moved += fresh;
        offer->read += is_write(offered) ? 0 : fresh;
        offer->call->exchange.moved += fresh;
        piece->fresh = fresh;
    } else if (!is_write(offered)) {
        uint32_t fresh = rdm1_ranges_add(&offered->asked, start, start + length);
        offered->requested += fresh;
        offer->requested += fresh;
        offer->first_read = MIN(offer->first_read, event->position);
    }
    return true;
}

void rdm1_offers_out_of_bounds(struct rdm1_offers *offers, struct rdm1_judge *judge, uint32_t done,
                               const struct rdm1_piece *last)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_segment *access = &event->transfer.access;
    bool write = event->kind == RDM1_EVENT_WRITE,
         again = offers->write_is_out_of_bounds && event->transfer.continues;
    enum rdm1_evidence_gap hidden = rdm1_offers_hidden(offers, judge->evidence, !event->side);

    offers->write_is_out_of_bounds = done < access->length || again;
    if (done == access->length || again)
        return;
    if (done > 0)
        judge->call = last->call;
    if (!rdm1_can_judge_absence(judge, RULE_RDMA_OUT_OF_BOUNDS, hidden))
        return;
    offers->out_of_bounds++;
    if (done > 0)
        rdm1_find(judge, RULE_RDMA_OUT_OF_BOUNDS, 0, 0,
                  "RDMA %s of %u bytes at handle 0x%08x, offset 0x%" PRIx64
                  " runs past the %u bytes at 0x%" PRIx64 " that frame %u offered",
                  write ? "Write" : "Read", access->length, access->handle, access->offset,
                  offers->served->segment.length, offers->served->segment.offset,
                  last->call->exchange.call_frame);
    else
        rdm1_find(judge, RULE_RDMA_OUT_OF_BOUNDS, 0, 0,
                  "RDMA %s of %u bytes at handle 0x%08x, offset 0x%" PRIx64
                  " lies in no segment that a pending call offers for %s",
                  write ? "Write" : "Read", access->length, access->handle, access->offset,
                  write ? "writing" : "reading");
}

bool rdm1_offer_has_handle(const struct rdm1_offer *offer, uint32_t handle)
{
    for (uint32_t i = 0; offer && i < offer->count; i++)
        if (offer->segments[i].segment.handle == handle)
            return true;
    return false;
}

bool rdm1_offer_is_reading(const struct rdm1_offer *offer)
{
    return offer && offer->read < offer->requested;
}

bool rdm1_offer_is_read(const struct rdm1_offer *offer)
{
    return !offer || offer->read >= offer->to_read;
}

uint64_t rdm1_offer_written(const struct rdm1_offer *offer, uint32_t number)
{
    uint64_t written = 0;

    for (uint32_t i = 0; offer && i < offer->count; i++) {
        const struct rdm1_offered *offered = &offer->segments[i];
        if (offered->kind == RDM1_WRITE_CHUNK && offered->chunk == number && !offered->shared)
            written += offered->extent;
    }
    return written;
}

/*
 * The length that the reply returns for a segment. Call it in the order of the offer; `chunk` is the cursor.
 */
static uint32_t returned_length(const struct rdm1_message *reply, struct rdm1_chunk *chunk,
                                const struct rdm1_offered *offered)
{
    const struct rdm1_list *list = offered->kind == RDM1_REPLY_CHUNK ? &reply->reply : &reply->writes;

    if (chunk->kind != offered->kind)
        *chunk = (struct rdm1_chunk){0};
    while (chunk->number < offered->chunk)
        if (!rdm1_next_chunk(reply, list, chunk))
            return 0;
    return offered->index <= chunk->count ? rdm1_chunk_segment(chunk, offered->index - 1).length : 0;
}

void rdm1_offers_check(const struct rdm1_offers *offers, const struct rdm1_offer *offer,
                       struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    struct rdm1_chunk chunk = {0};
    uint64_t expected = 0, missing = 0;

    if (!offer || offer->out_of_bounds != offers->out_of_bounds)
        return;

    enum rdm1_evidence_gap hidden = rdm1_hides_operation(judge->evidence, event->side, offer->call->after);
    for (const struct rdm1_offered *offered = offer->segments; offered < offer->segments + offer->count;
         offered++) {
        uint32_t due = hidden ? offered->segment.length : offered->requested;

        if (is_write(offered))
            due = returned_length(event->send.message, &chunk, offered);
        if (offered->shared)
            continue;
        if (is_write(offered) && due > offered->extent &&
            rdm1_can_judge(judge, RULE_CHUNK_LENGTH_MISMATCH, hidden)) {
            rdm1_find(judge, RULE_CHUNK_LENGTH_MISMATCH, 0, 0,
                      "the reply says that %u bytes were written to handle 0x%08x, but the RDMA Writes "
                      "covered only %u",
                      due, offered->segment.handle, offered->extent);
            return;
        }
        expected += due;
        missing += due - MIN(due, offered->moved);
    }
    if (missing > 0 && hidden != RDM1_NO_TRACE)
        rdm1_find(judge, RULE_CHUNK_INCOMPLETE, 0, 0,
                  "the capture shows %" PRIu64 " of the %" PRIu64
                  " bytes that moved by chunk for the call in frame %u",
                  expected - missing, expected, offer->call->exchange.call_frame);
}
