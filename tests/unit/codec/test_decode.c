/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tests decode.c and encode.c against the same hand-written bytes. */
#include "unit/support/unit.h"

#include "core/codec/decode.h"
#include "core/codec/encode.h"

static const struct rdm1_read_entry reads[] = {
    {8, {0xa, 5, 0x100000002}}, {8, {0xb, 6, 3}}, {24, {0xc, 7, 4}}};
static const struct rdm1_segment segments[] = {{0xd, 100, 5}, {0xe, 200, 6}};
static const struct rdm1_write_chunk writes[] = {{segments, 2}}, reply_chunk = {segments + 1, 1};
static const struct rdm1_header with_lists = {.xid = 7,
                                              .version = 1,
                                              .credit = 32,
                                              .reads = reads,
                                              .read_count = 3,
                                              .writes = writes,
                                              .write_count = 1,
                                              .reply = &reply_chunk,
                                              .payload_length = 8};

static struct rdm1_message decoded_as(const struct bytes *bytes, enum rdm1_encoding encoding)
{
    struct rdm1_message m;

    rdm1_decode(&m, bytes->data, bytes->size, bytes->size, encoding);
    return m;
}

static void assert_encodes(const struct rdm1_header *header, enum rdm1_encoding encoding,
                           const struct bytes *want)
{
    uint8_t out[256];
    size_t size = want->size - header->payload_length;

    assert_int_equal(rdm1_encode(header, encoding, out, sizeof out), size);
    assert_memory_equal(out, want->data, size);
}

static void assert_lists(struct bytes bytes, enum rdm1_encoding encoding)
{
    struct rdm1_message m = decoded_as(&bytes, encoding);
    struct rdm1_chunk chunk = {0};

    assert_encodes(&with_lists, encoding, &bytes);
    assert_int_equal(m.status, RDM1_WHOLE);
    assert_int_equal(m.credit, 32);
    assert_int_equal(m.reads.chunks, 2);
    assert_int_equal(m.reads.bytes, 18);
    assert_int_equal(rdm1_read_entry(&m, 0).segment.offset, 0x100000002);
    assert_int_equal(rdm1_read_entry(&m, 2).position, 24);
    assert_true(rdm1_next_chunk(&m, &m.writes, &chunk));
    assert_int_equal(rdm1_chunk_segment(&chunk, 1).handle, 0xe);
    assert_int_equal(chunk.bytes, 300);
    assert_false(rdm1_next_chunk(&m, &m.writes, &chunk));
    assert_int_equal(m.reply.bytes, 200);
    assert_int_equal(m.payload_length, 8);
    assert_int_equal(rdm1_rpc_type(&m), RDM1_RPC_REPLY);
}

CASE(xdr_has_presence_words)
{
    assert_lists(WORDS(7, 1, 32, 0, 1, 8, 0xa, 5, 1, 2, 1, 8, 0xb, 6, 0, 3, 1, 24, 0xc, 7, 0, 4, 0, 1, 2, 0xd,
                       100, 0, 5, 0xe, 200, 0, 6, 0, 1, 1, 0xe, 200, 0, 6, 7, 1),
                 RDM1_XDR);
}

CASE(compact_has_none_and_a_payload_length)
{
    assert_lists(WORDS(7, 1, 32, 0, 8, 0xa, 5, 1, 2, 8, 0xb, 6, 0, 3, 24, 0xc, 7, 0, 4, 0, 2, 0xd, 100, 0, 5,
                       0xe, 200, 0, 6, 0, 1, 0xe, 200, 0, 6, 8, 7, 1),
                 RDM1_COMPACT);
}

CASE(errors_done_and_msgp_are_the_same_in_both)
{
    const struct {
        struct rdm1_header header;
        struct bytes bytes;
    } cases[] = {
        {{7, 2, 1, RDMA_ERROR, .error_code = ERR_VERS, .error_low = 1, .error_high = 3},
         WORDS(7, 2, 1, 4, 1, 1, 3)},
        {{7, 1, 1, RDMA_ERROR, .error_code = ERR_CHUNK}, WORDS(7, 1, 1, 4, 2)},
        {{7, 1, 1, .proc = RDMA_DONE}, WORDS(7, 1, 1, 3)},
        {{7, 1, 1, RDMA_MSGP, 4096, 64, .payload_length = 8}, WORDS(7, 1, 1, 2, 4096, 64, 0, 0, 0, 7, 0)},
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (enum rdm1_encoding encoding = RDM1_COMPACT; encoding <= RDM1_XDR; encoding++) {
            struct rdm1_message m = decoded_as(&cases[i].bytes, encoding);
            assert_encodes(&cases[i].header, encoding, &cases[i].bytes);
            assert_int_equal(m.status, RDM1_WHOLE);
            assert_int_equal(m.trailing, 0);
            assert_int_equal(m.error_high, cases[i].header.error_high);
            assert_int_equal(m.threshold, cases[i].header.threshold);
        }
}

CASE(another_version_or_proc_keeps_only_the_fixed_words)
{
    const struct bytes cases[] = {WORDS(7, 2, 1, 0, 9, 9), WORDS(7, 1, 1, 5, 9, 9)};

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct rdm1_message m = decoded_as(&cases[i], RDM1_XDR);
        assert_int_equal(m.status, RDM1_OPAQUE);
        assert_int_equal(m.decoded, RDM1_FIXED_SIZE);
    }
}

CASE(a_fault_says_what_and_at_which_byte)
{
    const struct {
        struct bytes bytes;
        enum rdm1_encoding encoding;
        struct rdm1_fault fault;
    } cases[] = {
        {WORDS(7, 1), RDM1_XDR, {RDM1_PAST_END, "the fixed header", 8, 4}},
        {WORDS(7, 1, 1, 0, 1, 4, 5), RDM1_XDR, {RDM1_PAST_END, "the read list", 16, 24}},
        {WORDS(7, 1, 1, 0, 0, 0, 2), RDM1_XDR, {RDM1_NOT_BOOLEAN, "the reply chunk", 24, 2}},
        {WORDS(7, 1, 1, 0, 0, 1U << 28, 0, 0),
         RDM1_COMPACT,
         {RDM1_PAST_END, "the write list", 24, 1ULL << 32}},
        {WORDS(7, 1, 1, 0, 0, 0, 0, UINT32_MAX),
         RDM1_COMPACT,
         {RDM1_PAST_END, "the payload", 32, UINT32_MAX}},
        {WORDS(7, 1, 1, 4, 1, 1), RDM1_XDR, {RDM1_PAST_END, "the version range", 24, 4}},
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct rdm1_message m = decoded_as(&cases[i].bytes, cases[i].encoding);
        assert_int_equal(m.status, RDM1_BAD_HEADER);
        assert_int_equal(m.fault.kind, cases[i].fault.kind);
        assert_string_equal(m.fault.what, cases[i].fault.what);
        assert_int_equal(m.fault.at, cases[i].fault.at);
        assert_int_equal(m.fault.value, cases[i].fault.value);
    }
}

CASE(the_encoder_stays_inside_a_short_buffer)
{
    uint8_t out[12] = {0};

    assert_int_equal(rdm1_encode(&with_lists, RDM1_XDR, out, 7), 160);
    assert_memory_equal(out, "\0\0\0\7\0\0\0\0\0\0\0\0", sizeof out);
}
