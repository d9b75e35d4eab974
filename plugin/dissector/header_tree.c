/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "header_tree.h"

#include "core/base/printable.h"
#include "core/codec/frame.h"
#include "core/codec/xdr.h"
#include "fields.h"

struct segment_fields {
    int handle, length, offset;
};

struct chunk_fields {
    int list, chunk, segments;
    struct segment_fields segment;
};

static int hf_magic, hf_length, hf_encoding, hf_xid, hf_version, hf_credit, hf_proc, hf_align, hf_threshold;
static int hf_follows, hf_segment, hf_position, hf_error_code, hf_error_low, hf_error_high;
static int hf_payload_length, hf_trailing, hf_undecoded;
static struct chunk_fields read_fields, write_fields, reply_fields;
static int ett_list, ett_chunk, ett_segment;

/* `at` is an offset in the message, as in the core, and so excludes the prefix. */
static proto_item *add(proto_tree *tree, int field, tvbuff_t *tvb, uint32_t at, uint32_t size)
{
    return proto_tree_add_item(tree, field, tvb, (int)(RDM1_PREFIX_SIZE + at), (int)size, ENC_BIG_ENDIAN);
}

static proto_tree *add_group(proto_tree *tree, int field, int subtree, tvbuff_t *tvb, uint32_t start,
                             uint32_t end)
{
    return proto_item_add_subtree(
        proto_tree_add_item(tree, field, tvb, (int)(RDM1_PREFIX_SIZE + start), (int)(end - start), ENC_NA),
        subtree);
}

static void append_totals(proto_item *item, uint32_t segments, uint64_t bytes)
{
    proto_item_append_text(item, "%u segment%s, %" PRIu64 " byte%s", segments, rdm1_plural(segments), bytes,
                           rdm1_plural(bytes));
}

/* A presence word is hidden, and is there only for filters: the list's own line says the same. */
static void add_presence_word(proto_tree *tree, tvbuff_t *tvb, uint32_t at)
{
    proto_item_set_hidden(add(tree, hf_follows, tvb, at, XDR_WORD));
}

static void add_follows(proto_tree *tree, tvbuff_t *tvb, const struct rdm1_message *m, uint32_t at)
{
    if (m->encoding == RDM1_XDR)
        add_presence_word(tree, tvb, at);
}

static proto_tree *open_segment(proto_tree *tree, tvbuff_t *tvb, uint32_t start, uint32_t end,
                                uint32_t number, struct rdm1_segment segment)
{
    tree = add_group(tree, hf_segment, ett_segment, tvb, start, end);
    proto_item_append_text(tree, " %u: handle 0x%08x, %u byte%s", number, segment.handle, segment.length,
                           rdm1_plural(segment.length));
    return tree;
}

static void add_segment(proto_tree *tree, const struct segment_fields *fields, tvbuff_t *tvb, uint32_t at)
{
    add(tree, fields->handle, tvb, at, XDR_WORD);
    add(tree, fields->length, tvb, at + XDR_WORD, XDR_WORD);
    add(tree, fields->offset, tvb, at + 2 * XDR_WORD, 2 * XDR_WORD);
}

static proto_tree *open_chunk(proto_tree *list, tvbuff_t *tvb, const struct rdm1_chunk *chunk,
                              const struct chunk_fields *fields)
{
    proto_tree *tree = list;

    if (chunk->kind != RDM1_REPLY_CHUNK) {
        tree = add_group(list, fields->chunk, ett_chunk, tvb, chunk->start, chunk->end);
        if (chunk->kind == RDM1_READ_CHUNK)
            proto_item_append_text(tree, " at position %u: ", chunk->position);
        else
            proto_item_append_text(tree, " %u: ", chunk->number);
        append_totals(tree, chunk->count, chunk->bytes);
    }
    if (chunk->kind != RDM1_READ_CHUNK) {
        add_follows(tree, tvb, chunk->message, chunk->start);
        add(tree, fields->segments, tvb, rdm1_chunk_segment_at(chunk, 0) - XDR_WORD, XDR_WORD);
    }
    return tree;
}

/* Adds a list's chunks. Returns the offset up to which the list is shown. */
static uint32_t add_chunks(proto_tree *list, tvbuff_t *tvb, const struct rdm1_message *m,
                           const struct rdm1_list *which, const struct chunk_fields *fields)
{
    struct rdm1_chunk chunk = {0};
    uint32_t shown = which->start;

    while (!tree_is_full(list) && rdm1_next_chunk_as_sent(m, which, &chunk)) {
        proto_tree *tree = open_chunk(list, tvb, &chunk, fields);
        shown = chunk.kind == RDM1_READ_CHUNK ? chunk.start : rdm1_chunk_segment_at(&chunk, 0);
        for (uint32_t i = 0; i < chunk.count && !tree_is_full(list); i++) {
            uint32_t at = rdm1_chunk_segment_at(&chunk, i);
            proto_tree *segment =
                open_segment(tree, tvb, shown, at + RDM1_SEGMENT_SIZE, i + 1, rdm1_chunk_segment(&chunk, i));
            if (chunk.kind == RDM1_READ_CHUNK) {
                add_follows(segment, tvb, m, shown);
                add(segment, hf_position, tvb, at - XDR_WORD, XDR_WORD);
            }
            add_segment(segment, &fields->segment, tvb, at);
            shown = at + RDM1_SEGMENT_SIZE;
        }
    }
    return shown;
}

static void add_list(proto_tree *tree, tvbuff_t *tvb, const struct rdm1_message *m,
                     const struct rdm1_list *list, const struct chunk_fields *fields)
{
    bool is_reply = list == &m->reply;

    if (list->end == list->start)
        return;
    tree = add_group(tree, fields->list, ett_list, tvb, list->start, list->end);
    proto_item_append_text(tree, ": ");
    if (list->chunks == 0)
        proto_item_append_text(tree, is_reply ? "absent" : "empty");
    else if (!is_reply)
        proto_item_append_text(tree, "%u chunk%s, ", list->chunks, rdm1_plural(list->chunks));
    if (list->chunks > 0)
        append_totals(tree, list->segments, list->bytes);
    if (!list->whole)
        proto_item_append_text(tree, " so far");

    uint32_t end = list->end - (list->whole && (!is_reply || list->chunks == 0) ? XDR_WORD : 0);
    uint32_t shown = add_chunks(tree, tvb, m, list, fields);
    if (shown < end)
        proto_item_append_text(add(tree, hf_undecoded, tvb, shown, end - shown),
                               " (too many segments to list)");
    if (end < list->end)
        add_presence_word(tree, tvb, end);
}

/* Adds one field for each decoded word from `at` on. */
static void add_words(proto_tree *tree, tvbuff_t *tvb, const struct rdm1_message *m, uint32_t at,
                      const int *fields, size_t count)
{
    for (size_t i = 0; i < count && at < m->decoded; i++, at += XDR_WORD)
        add(tree, fields[i], tvb, at, XDR_WORD);
}

void header_tree_add(proto_tree *tree, tvbuff_t *tvb, const struct rdm1_message *m)
{
    const int fixed[] = {hf_xid, hf_version, hf_credit, hf_proc};
    const int padding[] = {hf_align, hf_threshold};
    const int error[] = {hf_error_code, hf_error_low, hf_error_high};
    uint32_t end = m->decoded + m->payload_length;

    proto_tree_add_item(tree, hf_magic, tvb, 0, XDR_WORD, ENC_ASCII);
    proto_tree_add_item(tree, hf_length, tvb, XDR_WORD, XDR_WORD, ENC_BIG_ENDIAN);
    generated(proto_tree_add_string(tree, hf_encoding, tvb, 0, 0, rdm1_encoding_name(m->encoding)));
    add_words(tree, tvb, m, 0, fixed, G_N_ELEMENTS(fixed));
    if (m->proc == RDMA_MSGP)
        add_words(tree, tvb, m, RDM1_FIXED_SIZE, padding, G_N_ELEMENTS(padding));
    if (m->proc == RDMA_ERROR)
        add_words(tree, tvb, m, RDM1_FIXED_SIZE, error, G_N_ELEMENTS(error));
    add_list(tree, tvb, m, &m->reads, &read_fields);
    add_list(tree, tvb, m, &m->writes, &write_fields);
    add_list(tree, tvb, m, &m->reply, &reply_fields);
    if (m->reply.whole && m->decoded > m->reply.end)
        add(tree, hf_payload_length, tvb, m->reply.end, XDR_WORD);
    else if (rdm1_has_payload(m))
        add_generated(tree, hf_payload_length, tvb, m->payload_length);
    if (end < m->captured)
        add(tree, m->trailing > 0 ? hf_trailing : hf_undecoded, tvb, end, m->captured - end);
}

#define SEGMENT_FIELDS(fields, prefix)                                                                       \
    FIELD((fields).segment.handle, "Handle", prefix ".handle", FT_UINT32, BASE_HEX, NULL,                    \
          "The key of the registered memory"),                                                               \
        FIELD((fields).segment.length, "Length", prefix ".length", FT_UINT32, BASE_DEC, NULL,                \
              "In a call, the bytes offered; in a reply, the bytes written"),                                \
        FIELD((fields).segment.offset, "Offset", prefix ".offset", FT_UINT64, BASE_HEX, NULL,                \
              "The address within the registered memory")

void header_tree_register(int proto)
{
    static const value_string procs[] = {{RDMA_MSG, "RDMA_MSG"},     {RDMA_NOMSG, "RDMA_NOMSG"},
                                         {RDMA_MSGP, "RDMA_MSGP"},   {RDMA_DONE, "RDMA_DONE"},
                                         {RDMA_ERROR, "RDMA_ERROR"}, {0, NULL}};
    static const value_string errors[] = {{ERR_VERS, "ERR_VERS"}, {ERR_CHUNK, "ERR_CHUNK"}, {0, NULL}};
    static const value_string follows[] = {{0, "No"}, {1, "Yes"}, {0, NULL}};
    static hf_register_info fields[] = {
        FIELD(hf_magic, "Magic", "rdm1.magic", FT_STRING, BASE_NONE, NULL, NULL),
        FIELD(hf_length, "Length", "rdm1.length", FT_UINT32, BASE_DEC, NULL,
              "The length of the message, without the RDM1 frame's 8-byte prefix"),
        FIELD(hf_encoding, "Encoding", "rdm1.encoding", FT_STRING, BASE_NONE, NULL,
              "The header's encoding: compact or xdr"),
        FIELD(hf_xid, "XID", "rdm1.xid", FT_UINT32, BASE_HEX, NULL, NULL),
        FIELD(hf_version, "Version", "rdm1.version", FT_UINT32, BASE_DEC, NULL, NULL),
        FIELD(hf_credit, "Credit", "rdm1.credit", FT_UINT32, BASE_DEC, NULL,
              "In a call, the credits requested; in a reply, the credits granted"),
        FIELD(hf_proc, "Proc", "rdm1.proc", FT_UINT32, BASE_DEC, VALS(procs), NULL),
        FIELD(hf_align, "Alignment", "rdm1.align", FT_UINT32, BASE_DEC, NULL,
              "The padding alignment of an RDMA_MSGP"),
        FIELD(hf_threshold, "Padding threshold", "rdm1.threshold", FT_UINT32, BASE_DEC, NULL,
              "The padding threshold of an RDMA_MSGP"),
        FIELD(hf_follows, "Item follows", "rdm1.follows", FT_UINT32, BASE_DEC, VALS(follows),
              "A presence word, or the zero that ends a list"),
        FIELD(hf_segment, "Segment", "rdm1.segment", FT_NONE, BASE_NONE, NULL, NULL),
        FIELD(read_fields.list, "Read list", "rdm1.read_list", FT_NONE, BASE_NONE, NULL, NULL),
        FIELD(read_fields.chunk, "Read chunk", "rdm1.read", FT_NONE, BASE_NONE, NULL,
              "The read segments that share one position"),
        FIELD(hf_position, "Position", "rdm1.read.position", FT_UINT32, BASE_DEC, NULL,
              "Where the chunk's data belongs in the RPC message"),
        SEGMENT_FIELDS(read_fields, "rdm1.read"),
        FIELD(write_fields.list, "Write list", "rdm1.write_list", FT_NONE, BASE_NONE, NULL, NULL),
        FIELD(write_fields.chunk, "Write chunk", "rdm1.write", FT_NONE, BASE_NONE, NULL, NULL),
        FIELD(write_fields.segments, "Segments", "rdm1.write.segments", FT_UINT32, BASE_DEC, NULL, NULL),
        SEGMENT_FIELDS(write_fields, "rdm1.write"),
        FIELD(reply_fields.list, "Reply chunk", "rdm1.reply_chunk", FT_NONE, BASE_NONE, NULL,
              "The Reply chunk, whether it is present or absent"),
        FIELD(reply_fields.segments, "Segments", "rdm1.reply.segments", FT_UINT32, BASE_DEC, NULL, NULL),
        SEGMENT_FIELDS(reply_fields, "rdm1.reply"),
        FIELD(hf_error_code, "Error", "rdm1.error.code", FT_UINT32, BASE_DEC, VALS(errors), NULL),
        FIELD(hf_error_low, "Lowest version", "rdm1.error.low", FT_UINT32, BASE_DEC, NULL,
              "The lowest version that the responder supports"),
        FIELD(hf_error_high, "Highest version", "rdm1.error.high", FT_UINT32, BASE_DEC, NULL,
              "The highest version that the responder supports"),
        FIELD(hf_payload_length, "Payload length", "rdm1.payload_length", FT_UINT32, BASE_DEC, NULL,
              "The length of the inline RPC message"),
        FIELD(hf_trailing, "Trailing bytes", "rdm1.trailing", FT_BYTES, BASE_NONE, NULL,
              "Bytes after the end of the message"),
        FIELD(hf_undecoded, "Undecoded", "rdm1.undecoded", FT_BYTES, BASE_NONE, NULL,
              "The bytes from the point at which the header cannot be decoded"),
    };

    fields_register(proto, fields, G_N_ELEMENTS(fields));
    subtree_register(&ett_list);
    subtree_register(&ett_chunk);
    subtree_register(&ett_segment);
}
