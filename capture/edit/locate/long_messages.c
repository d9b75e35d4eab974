/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "long_messages.h"

#include "core/analysis/judge.h"
#include "fpdus.h"

enum {
    /*
     * The most long calls that may wait for their data. Linux has at most 128 calls in flight on a
     * connection.
     */
    MAX_OFFERED = 8192,
};

/* A part of a chunk that is contiguous in the byte map. */
struct piece {
    uint32_t segment; /* the index of the RDMA segment, from 0 */
    uint32_t start, size, captured;
    int64_t position;
    uint8_t *bytes; /* allocated together with the piece */
};

struct long_message {
    uint64_t key;
    bool reply;
    GList offered;               /* the entry in long_messages.offered, until the first data arrives */
    struct rdm1_message *header; /* for a call: its RPC-over-RDMA header, without the payload */
    struct call_info call;       /* for a reply: its call's procedure and protection */
    struct direction *direction;
    struct space *space;
    GPtrArray *pieces;
    uint64_t last_packet;
    uint64_t captured;  /* the sum over all pieces */
    uint64_t read_size; /* the value of `captured` when the message was last decoded */
};

struct long_messages {
    struct byte_map_clock *clock;
    struct edited *edited;
    GHashTable *by_key[2]; /* [0] holds calls, and [1] replies */
    GQueue offered;        /* the long calls without data yet, oldest first */
};

static uint64_t key_of(const struct rdm1_exchange *exchange)
{
    return (uint64_t)exchange->call_frame << 32 | exchange->xid;
}

static void message_free(gpointer data)
{
    struct long_message *message = data;

    if (message->direction)
        direction_unref(message->direction);
    g_ptr_array_unref(message->pieces);
    g_free(message->header);
    g_free(message);
}

struct long_messages *long_messages_new(struct byte_map_clock *clock, struct edited *edited)
{
    struct long_messages *messages = g_new0(struct long_messages, 1);

    messages->clock = clock;
    messages->edited = edited;
    for (int reply = 0; reply < 2; reply++)
        messages->by_key[reply] = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, message_free);
    return messages;
}

void long_messages_free(struct long_messages *messages)
{
    g_hash_table_unref(messages->by_key[0]);
    g_hash_table_unref(messages->by_key[1]);
    g_free(messages);
}

static struct long_message *find(const struct long_messages *messages, bool reply, uint64_t key)
{
    return g_hash_table_size(messages->by_key[reply]) > 0 ? g_hash_table_lookup(messages->by_key[reply], &key)
                                                          : NULL;
}

static struct long_message *add(struct long_messages *messages, bool reply, uint64_t key)
{
    struct long_message *message = g_new(struct long_message, 1);

    *message = (struct long_message){key, reply, .pieces = g_ptr_array_new_with_free_func(g_free)};
    g_hash_table_insert(messages->by_key[reply], &message->key, message);
    return message;
}

static void stop_offering(struct long_messages *messages, struct long_message *message)
{
    if (message->offered.data)
        g_queue_unlink(&messages->offered, &message->offered);
    message->offered.data = NULL;
}

static void drop(struct long_messages *messages, struct long_message *message)
{
    stop_offering(messages, message);
    g_hash_table_remove(messages->by_key[message->reply], &message->key);
}

/*
 * Returns the offset in the message of each of the chunk's segments, followed by the end of the last segment.
 */
static GArray *segment_starts(const struct rdm1_message *header, bool reply)
{
    GArray *starts = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    struct rdm1_chunk chunk = {0};
    uint64_t end = 0;

    g_array_append_val(starts, end);
    if (!header) {
        /* Without the reply's Send, the used length of the first segment is unknown. */
        end = INT32_MAX;
        g_array_append_val(starts, end);
    } else if (rdm1_next_chunk(header, reply ? &header->reply : &header->reads, &chunk)) {
        for (uint32_t i = 0; i < chunk.count; i++) {
            end += rdm1_chunk_segment(&chunk, i).length;
            g_array_append_val(starts, end);
        }
    }
    return starts;
}

/*
 * Returns how many of the piece's bytes belong to the message, and sets *at to their offset in the message.
 */
static uint32_t part_in_message(const struct piece *piece, const GArray *starts, uint64_t *at)
{
    if (piece->segment + 1 >= starts->len)
        return 0;

    const uint64_t end = g_array_index(starts, uint64_t, piece->segment + 1);
    *at = g_array_index(starts, uint64_t, piece->segment) + piece->start;
    return *at < end ? (uint32_t)MIN(piece->size, end - *at) : 0;
}

static gint by_place_in_chunk(gconstpointer first, gconstpointer second)
{
    const struct piece *a = *(struct piece *const *)first, *b = *(struct piece *const *)second;

    if (a->segment != b->segment)
        return a->segment < b->segment ? -1 : 1;
    return a->start < b->start ? -1 : a->start > b->start;
}

/* Returns the message up to its first gap. Where pieces overlap, the bytes of the earlier piece are used. */
static GByteArray *join(const struct long_message *message, const GArray *starts)
{
    GByteArray *bytes = g_byte_array_new();

    g_ptr_array_sort(message->pieces, by_place_in_chunk);
    for (guint i = 0; i < message->pieces->len; i++) {
        const struct piece *piece = message->pieces->pdata[i];
        uint64_t at = 0;
        const uint32_t size = part_in_message(piece, starts, &at), captured = MIN(size, piece->captured);

        if (captured > 0 && at <= bytes->len && at + captured > bytes->len)
            g_byte_array_append(bytes, piece->bytes + (bytes->len - at), (guint)(at + captured - bytes->len));
    }
    return bytes;
}

static void read_message(struct long_messages *messages, struct long_message *message,
                         const struct rdm1_message *header, bool provisional)
{
    g_autoptr(GArray) starts = segment_starts(header, message->reply);
    g_autoptr(GByteArray) bytes = join(message, starts);
    const uint32_t length = (uint32_t)MIN(g_array_index(starts, uint64_t, starts->len - 1), INT32_MAX);

    edited_begin(messages->edited, (struct rdm1_span){bytes->data, bytes->len, length}, provisional);
    edit_long_message(messages->edited, header, message->reply ? &message->call : NULL);
    for (guint i = 0; i < message->pieces->len; i++) {
        const struct piece *piece = message->pieces->pdata[i];
        struct byte_map *map = &message->space->map;
        uint64_t at = 0;
        const uint32_t size = part_in_message(piece, starts, &at);

        edited_place(messages->edited, at, size, map, piece->position);
        byte_map_put(map, (struct range){piece->position + size, piece->size - size, .kind = RANGE_DATA},
                     NULL);
    }
    message->read_size = message->captured;
}

void long_messages_read(struct long_messages *messages, const struct range *range)
{
    struct long_message *message = find(messages, range->kind == RANGE_LONG_REPLY, range->key);

    if (message && message->read_size < message->captured)
        read_message(messages, message, message->header, true);
}

static void offer(struct long_messages *messages, const struct rdm1_exchange *exchange,
                  const struct rdm1_message *m)
{
    if (find(messages, false, key_of(exchange)))
        return;
    if (messages->offered.length == MAX_OFFERED)
        drop(messages, g_queue_peek_head(&messages->offered));

    struct long_message *call = add(messages, false, key_of(exchange));
    call->header = g_malloc(sizeof *m + m->decoded);
    *call->header = *m;
    call->header->bytes = memcpy(call->header + 1, m->bytes, m->decoded);
    call->header->captured = m->decoded;
    call->offered.data = call;
    g_queue_push_tail_link(&messages->offered, &call->offered);
}

void long_messages_take_send(struct long_messages *messages, const struct rdm1_message_info *info)
{
    const struct rdm1_message *m = info->event->send.message;
    const uint64_t key = key_of(info->exchange);
    uint64_t size = 0;

    if (info->role == RDM1_CALL) {
        if (rdm1_position_zero(m, &size) && rdm1_is_native(info->event->connection->transport))
            offer(messages, info->exchange, m);
        return;
    }

    struct long_message *call = find(messages, false, key), *reply = find(messages, true, key);
    if (call) {
        if (call->read_size < call->captured)
            read_message(messages, call, call->header, false);
        drop(messages, call);
    }
    if (reply) {
        read_message(messages, reply, m->proc == RDMA_NOMSG && m->reply.bytes > 0 ? m : NULL, false);
        drop(messages, reply);
    }
}

static void add_piece(struct long_messages *messages, struct long_message *message, struct piece head,
                      struct rdm1_span data)
{
    if (data.captured == 0 || message->captured > RDM1_DEFAULT_MAX_MESSAGE)
        return;

    struct piece *piece = g_malloc(sizeof *piece + data.captured);
    *piece = (struct piece){head.segment,  head.start,    data.length,
                            data.captured, head.position, (uint8_t *)(piece + 1)};
    memcpy(piece->bytes, data.bytes, data.captured);
    g_ptr_array_add(message->pieces, piece);
    message->captured += data.captured;
    messages->clock->growth += sizeof *piece + data.captured;
    byte_map_put(&message->space->map,
                 (struct range){piece->position, piece->size, .key = message->key,
                                .kind = message->reply ? RANGE_LONG_REPLY : RANGE_LONG_CALL},
                 NULL);
}

/* Markers may split the payload of the event's FPDU into several ranges. */
static void add_fpdu(struct long_messages *messages, struct long_message *message, struct piece head,
                     struct rdm1_span data, uint32_t skipped, const struct rdm1_event *event)
{
    const struct byte_map *map = &message->space->map;
    const struct rdm1_transfer *t = &event->transfer;
    const uint64_t key = message->reply ? fpdus_tagged_key(t->access.handle, t->access.offset)
                                        : fpdus_tagged_key(t->sink_handle, t->sink_offset);
    const int64_t end = direction_position(message->direction, message->space, event->end, true);
    int64_t position = end - (event->end - event->position) - MARKERS_IN_FPDU;

    for (const struct range *r; (r = byte_map_find(map, position)) && r->position < end;) {
        const struct range part = *r;
        const uint32_t from = MAX(part.offset, skipped),
                       to = MIN(part.offset + part.size, skipped + data.length);

        position = range_end(&part);
        if (part.kind == RANGE_DATA && part.key == key && from < to)
            add_piece(messages, message,
                      (struct piece){head.segment, head.start + from - skipped,
                                     .position = part.position + (from - part.offset)},
                      rdm1_span_first(rdm1_span_after(data, from - skipped), to - from));
    }
}

void long_messages_take_data(struct long_messages *messages, struct direction *d,
                             const struct rdm1_transfer_info *info, uint32_t skipped)
{
    const struct rdm1_event *event = info->event;
    const bool reply = info->kind == RDM1_REPLY_CHUNK, iwarp = event->connection->transport == RDM1_IWARP;
    const struct rdm1_span data =
        rdm1_span_first(rdm1_span_after(event->transfer.data, skipped), info->length);
    struct long_message *message = find(messages, reply, key_of(info->exchange));
    struct piece head = {info->segment - 1, .start = info->start};

    if (!message && reply)
        message = add(messages, true, key_of(info->exchange));
    if (!message || (message->direction && message->direction != d))
        return;
    if (!message->direction)
        message->direction = direction_ref(d);
    stop_offering(messages, message);
    message->space = reply || iwarp ? &d->requests : &d->responses;
    message->call = (struct call_info){info->exchange->procedure, info->exchange->protection};
    message->last_packet = messages->clock->packet;

    const uint64_t before = message->captured;
    if (iwarp) {
        add_fpdu(messages, message, head, data, skipped, event);
    } else {
        head.position =
            direction_position(d, message->space, reply ? event->position : event->acked - 1, true) + skipped;
        /* A retransmitted Read response has the same PSN as the original, so skip it. */
        if (!byte_map_at(&message->space->map, head.position))
            add_piece(messages, message, head, data);
    }

    uint64_t length = 0;
    if (!reply && rdm1_position_zero(message->header, &length) && before < length &&
        message->captured >= length)
        read_message(messages, message, message->header, false);
}

static gboolean is_older(gpointer key G_GNUC_UNUSED, gpointer value, gpointer packet)
{
    const struct long_message *message = value;

    return !message->offered.data && message->last_packet < *(const uint64_t *)packet;
}

void long_messages_forget(struct long_messages *messages, uint64_t packet)
{
    for (int reply = 0; reply < 2; reply++)
        g_hash_table_foreach_remove(messages->by_key[reply], is_older, &packet);
}
