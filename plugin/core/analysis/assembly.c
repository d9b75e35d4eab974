/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "assembly.h"

#include "core/nfs/reduction.h"

/*
 * This madvise() flag is newer than the headers of RHEL 8 and 9. A kernel before 5.14 refuses it, which is
 * harmless.
 */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

/* Bytes of a segment that arrived out of order, ahead of a hole. */
struct early {
    uint32_t start, size;
    uint8_t bytes[];
};

struct segment {
    GByteArray *bytes; /* the bytes from the segment's start up to its first hole */
    GSequence *early;
};

/* The data kept for one message: Read chunks for the call, Write and Reply chunks for the reply. */
struct part {
    size_t size;
    GArray *frames;
};

struct rdm1_assembly {
    struct rdm1_capture_state *capture;
    struct rdm1_message *call; /* a copy of the reduced call; NULL once it has been delivered */
    void *user;
    GList link; /* in the capture's `assemblies`, from the first chunk data on */
    bool doubt;
    struct part parts[2];
    uint32_t read_segments, count;
    struct segment segments[];
};

/* A message under construction. `bytes` stops at the first hole, and `length` keeps counting. */
struct output {
    GByteArray *bytes;
    uint64_t length;
};

struct rdm1_assembly *rdm1_assembly_new(struct rdm1_capture_state *capture, const struct rdm1_event *event)
{
    const struct rdm1_message *m = event->send.message;
    uint32_t count = m->reads.segments + m->writes.segments + m->reply.segments;
    struct rdm1_assembly *a = g_malloc0(sizeof *a + count * sizeof a->segments[0]);

    a->capture = capture;
    a->user = event->send.user;
    a->read_segments = m->reads.segments;
    a->count = count;
    if (rdm1_is_reduced(m)) {
        a->call = g_malloc(sizeof *m + m->captured);
        *a->call = *m;
        a->call->bytes = memcpy(a->call + 1, m->bytes, m->captured);
    }
    return a;
}

static void release(struct rdm1_assembly *a, bool reply)
{
    for (uint32_t i = reply ? a->read_segments : 0; i < (reply ? a->count : a->read_segments); i++) {
        g_clear_pointer(&a->segments[i].bytes, g_byte_array_unref);
        g_clear_pointer(&a->segments[i].early, g_sequence_free);
    }
    g_clear_pointer(&a->parts[reply].frames, g_array_unref);
    a->capture->data_bytes -= a->parts[reply].size;
    a->parts[reply].size = 0;
}

static void release_all(struct rdm1_assembly *a)
{
    release(a, false);
    release(a, true);
    if (g_steal_pointer(&a->link.data))
        g_queue_unlink(&a->capture->assemblies, &a->link);
}

/*
 * Drops the data of the longest idle exchanges. Exchanges whose replies the capture lost would otherwise
 * crowd out later ones.
 */
static void make_room(struct rdm1_assembly *a)
{
    GQueue *assemblies = &a->capture->assemblies;

    if (a->link.data)
        g_queue_unlink(assemblies, &a->link);
    while (a->capture->data_bytes >= RDM1_MAX_DATA_BYTES && assemblies->head)
        release_all(assemblies->head->data);
    a->link.data = a;
    g_queue_push_tail_link(assemblies, &a->link);
}

void rdm1_assembly_free(struct rdm1_assembly *a)
{
    release_all(a);
    g_free(a->call);
    g_free(a);
}

static gint by_start(gconstpointer first, gconstpointer second, gpointer unused G_GNUC_UNUSED)
{
    const struct early *a = first, *b = second;

    return a->start < b->start ? -1 : a->start > b->start;
}

/* A later write overwrites an earlier one, as it does in the requester's memory. */
static void write_at(GByteArray *array, uint32_t start, const uint8_t *bytes, uint32_t size)
{
    if (start + size > array->len)
        g_byte_array_set_size(array, start + size);
    memcpy(array->data + start, bytes, size);
}

static void store(struct segment *s, uint32_t start, struct rdm1_span data)
{
    s->bytes = s->bytes ? s->bytes : g_byte_array_new();
    if (start > s->bytes->len) {
        struct early *early = g_malloc(sizeof *early + data.captured);
        *early = (struct early){start, data.captured};
        memcpy(early->bytes, data.bytes, data.captured);
        s->early = s->early ? s->early : g_sequence_new(g_free);
        g_sequence_insert_sorted(s->early, early, by_start, NULL);
        return;
    }
    write_at(s->bytes, start, data.bytes, data.captured);
    while (s->early && !g_sequence_is_empty(s->early)) {
        const struct early *early = g_sequence_get(g_sequence_get_begin_iter(s->early));
        if (early->start > s->bytes->len)
            break;

        uint32_t had = MIN(s->bytes->len - early->start, early->size);
        g_byte_array_append(s->bytes, early->bytes + had, early->size - had);
        g_sequence_remove(g_sequence_get_begin_iter(s->early));
    }
}

void rdm1_assembly_add(struct rdm1_assembly *a, const struct rdm1_piece *piece)
{
    const struct rdm1_event *event = piece->info.event;
    bool reply = piece->info.kind != RDM1_READ_CHUNK;
    struct part *part = &a->parts[reply];
    size_t limit = a->capture->options.max_message;
    struct rdm1_span data = rdm1_span_first(piece->data, (uint32_t)(limit - MIN(limit, part->size)));
    const GByteArray *had = a->segments[piece->index].bytes;

    if (data.captured == 0 || (!reply && !a->call))
        return;
    make_room(a);

    /* Retransmitted bytes take no more room. */
    uint32_t known =
        had && had->len > piece->info.start ? MIN(had->len - piece->info.start, data.captured) : 0;
    store(&a->segments[piece->index], piece->info.start, data);
    part->size += data.captured - known;
    a->capture->data_bytes += data.captured - known;
    part->frames = part->frames ? part->frames : g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; known < data.captured && i < MAX(event->frame_count, 1); i++) {
        uint32_t frame = event->frame_count > 0 ? event->frames[i] : event->frame;
        if (part->frames->len == 0 || g_array_index(part->frames, uint32_t, part->frames->len - 1) != frame)
            g_array_append_val(part->frames, frame);
    }
}

static void put(struct output *out, struct rdm1_span bytes)
{
    if (out->bytes->len == out->length && bytes.captured > 0)
        g_byte_array_append(out->bytes, bytes.bytes, bytes.captured);
    out->length += bytes.length;
}

/*
 * Appends a chunk's data and padding. `first` is the index of its first segment in the offer; `a` may be
 * NULL.
 */
static void put_chunk(struct output *out, const struct rdm1_assembly *a, const struct rdm1_chunk *chunk,
                      uint32_t first)
{
    static const uint8_t padding[XDR_WORD];
    uint32_t pad = (uint32_t)(xdr_round_up(chunk->bytes) - chunk->bytes);

    for (uint32_t i = 0; i < chunk->count; i++) {
        const GByteArray *bytes = a && first + i < a->count ? a->segments[first + i].bytes : NULL;
        uint32_t length = rdm1_chunk_segment(chunk, i).length;
        put(out, (struct rdm1_span){bytes ? bytes->data : NULL, bytes ? MIN(bytes->len, length) : 0, length});
    }
    put(out, (struct rdm1_span){padding, pad, pad});
}

/* A cursor over one of the call's chunk lists, which gives the index of each chunk's first segment. */
struct numbering {
    struct rdm1_chunk chunk;
    uint32_t next;
};

static uint32_t first_segment(struct numbering *n, const struct rdm1_message *call,
                              const struct rdm1_list *list, uint32_t number)
{
    while (call && n->chunk.number < number && rdm1_next_chunk(call, list, &n->chunk))
        n->next += n->chunk.count;
    return n->next - n->chunk.count;
}

static void deliver(const struct rdm1_capture_state *capture, const struct rdm1_assembly *a,
                    struct rdm1_reduction *reduction, const struct rdm1_message *call,
                    struct rdm1_whole_message whole)
{
    const struct part *part = a ? &a->parts[reduction->reply] : &(const struct part){0};
    struct output out = {
        g_byte_array_sized_new(reduction->reduced.captured + (guint)part->size + 2 * XDR_WORD), 0};
    struct numbering numbering = {.next = a && reduction->reply ? a->read_segments : 0};
    const struct rdm1_list *list = !call ? NULL : reduction->reply ? &call->writes : &call->reads;
    uint32_t at = 0;

    whole.data_at = UINT32_MAX;
    while (rdm1_reduction_next(reduction)) {
        put(&out, rdm1_span_after(rdm1_span_first(reduction->reduced, reduction->at), at));
        whole.data_at = MIN(whole.data_at, reduction->at);
        at = MAX(at, reduction->at);
        put_chunk(&out, a, &reduction->chunk, first_segment(&numbering, call, list, reduction->chunk.number));
    }
    put(&out, rdm1_span_after(reduction->reduced, at));
    whole.length = (uint32_t)MIN(out.length, INT32_MAX / 2);
    whole.bytes = g_byte_array_free_to_bytes(out.bytes);
    whole.frames = part->frames ? (const uint32_t *)(void *)part->frames->data : NULL;
    whole.frame_count = part->frames ? part->frames->len : 0;
    RDM1_NOTIFY(&capture->listeners, whole, &whole);
    g_bytes_unref(whole.bytes);
}

/*
 * Returns the reduced RPC message: the inline payload, or else the position-zero or Reply chunk, which is
 * copied to `out`.
 */
static struct rdm1_span reduced_message(struct output *out, const struct rdm1_assembly *a,
                                        const struct rdm1_message *m, bool reply, uint32_t first)
{
    struct rdm1_chunk chunk = {0};

    if (m->proc != RDMA_NOMSG)
        return rdm1_payload(m);
    if (rdm1_next_chunk(m, reply ? &m->reply : &m->reads, &chunk) && chunk.position == 0)
        put_chunk(out, a, &chunk, first);
    return (struct rdm1_span){out->bytes->data, out->bytes->len, (uint32_t)MIN(out->length, INT32_MAX)};
}

void rdm1_assembly_doubt(struct rdm1_assembly *a, bool doubt)
{
    a->doubt = doubt;
}

void rdm1_assembly_deliver_call(struct rdm1_assembly *a, uint32_t frame)
{
    struct rdm1_reduction reduction;

    if (!a->call)
        return;
    if (a->doubt)
        release(a, false);

    struct output long_call = {g_byte_array_new(), 0};
    rdm1_reduction_of_call(&reduction, a->call, reduced_message(&long_call, a, a->call, false, 0));
    deliver(a->capture, a, &reduction, a->call, (struct rdm1_whole_message){a->user, .frame = frame});
    g_byte_array_unref(long_call.bytes);
    g_clear_pointer(&a->call, g_free);
    release(a, false);
}

void rdm1_assembly_deliver_reply(struct rdm1_capture_state *capture, const struct rdm1_assembly *a,
                                 const struct rdm1_event *event, const struct rdm1_call *call)
{
    static const struct rdm1_procedure unknown = {0};
    const struct rdm1_message *m = event->send.message, *offer = a && call ? call->header : NULL;
    struct output long_reply = {g_byte_array_new(), 0};
    struct rdm1_reduction reduction;

    a = offer ? a : NULL;
    rdm1_reduction_of_reply(
        &reduction, m, reduced_message(&long_reply, a, m, true, a ? a->count - offer->reply.segments : 0),
        call && !call->nfs.rpc.wrapped ? &call->exchange.procedure : &unknown);
    deliver(capture, a, &reduction, offer,
            (struct rdm1_whole_message){event->send.user, .frame = event->frame});
    g_byte_array_unref(long_reply.bytes);
}
