/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Properties of every valid message, tested on random messages from a fixed seed. */
#include "unit/support/unit.h"

#include <glib.h>

#include "core/codec/decode.h"
#include "core/codec/encode.h"
#include "core/codec/encoding.h"
#include "core/codec/xdr.h"

enum {
    SEED = 8166,
    MESSAGES = 2000,
    MOST = 4
};

struct sample {
    enum rdm1_encoding encoding;
    struct rdm1_header header;
    struct rdm1_read_entry reads[MOST];
    struct rdm1_write_chunk chunks[MOST + 1];
    struct rdm1_segment segments[MOST + 1][MOST];
    uint8_t bytes[1024];
    uint32_t size;
};

static uint32_t below(GRand *random, uint32_t limit)
{
    return g_rand_int(random) % limit;
}

static struct rdm1_segment any_segment(GRand *random)
{
    uint32_t handle = g_rand_int(random), length = g_rand_int(random);
    uint64_t high = g_rand_int(random);

    return (struct rdm1_segment){handle, length, high << 32 | g_rand_int(random)};
}

static void make_lists(struct sample *s, GRand *random)
{
    uint32_t least = s->encoding == RDM1_COMPACT; /* compact cannot express a zero */

    s->header.read_count = below(random, MOST + 1);
    s->header.write_count = below(random, MOST + 1);
    for (uint32_t i = 0; i < MOST; i++) {
        s->reads[i].position = 4 * (least + below(random, 3));
        s->reads[i].segment = any_segment(random);
    }
    for (uint32_t i = 0; i <= MOST; i++) {
        s->chunks[i] = (struct rdm1_write_chunk){s->segments[i], least + below(random, MOST)};
        for (uint32_t j = 0; j < MOST; j++)
            s->segments[i][j] = any_segment(random);
    }
    s->header.reads = s->reads;
    s->header.writes = s->chunks;
    s->header.reply = g_rand_boolean(random) ? &s->chunks[MOST] : NULL;
}

static void for_each_sample(void (*check)(const struct sample *sample))
{
    GRand *random = g_rand_new_with_seed(SEED);

    for (int n = 0; n < MESSAGES; n++) {
        struct sample s = {.encoding = n % 2 ? RDM1_XDR : RDM1_COMPACT, .header.version = 1};

        s.header.xid = g_rand_boolean(random) ? g_rand_int(random) : below(random, 64);
        s.header.credit = g_rand_int(random);
        s.header.proc = below(random, RDMA_ERROR + 1);
        if (s.header.proc <= RDMA_MSGP)
            make_lists(&s, random);
        if (s.header.proc == RDMA_ERROR)
            s.header.error_code = 1 + below(random, 2);
        if (s.header.proc == RDMA_MSG || s.header.proc == RDMA_MSGP)
            s.header.payload_length = 8 + 4 * below(random, 14);
        s.size = (uint32_t)rdm1_encode(&s.header, s.encoding, s.bytes, sizeof s.bytes);
        xdr_store32(s.bytes + s.size, s.header.xid);
        s.size += s.header.payload_length;
        check(&s);
    }
    g_rand_free(random);
}

static void assert_same_segment(struct rdm1_segment got, struct rdm1_segment want)
{
    assert_memory_equal(&got, &want, sizeof want);
}

static void assert_same_chunks(const struct rdm1_message *m, const struct rdm1_list *list,
                               const struct rdm1_write_chunk *want, uint32_t count)
{
    struct rdm1_chunk chunk = {0};

    for (uint32_t i = 0; i < count; i++) {
        assert_true(rdm1_next_chunk(m, list, &chunk));
        assert_int_equal(chunk.count, want[i].count);
        for (uint32_t j = 0; j < chunk.count; j++)
            assert_same_segment(rdm1_chunk_segment(&chunk, j), want[i].segments[j]);
    }
    assert_false(rdm1_next_chunk(m, list, &chunk));
}

static void check_round_trip(const struct sample *s)
{
    enum rdm1_encoding settled = RDM1_UNSETTLED;
    struct rdm1_message m;

    assert_false(rdm1_decode_detect(&m, s->bytes, s->size, s->size, &settled));
    assert_true(settled == s->encoding || (settled == RDM1_UNSETTLED && s->header.proc != RDMA_MSG));
    assert_true(rdm1_reads_cleanly(&m));
    assert_int_equal(m.xid, s->header.xid);
    assert_int_equal(m.credit, s->header.credit);
    assert_int_equal(m.proc, s->header.proc);
    assert_int_equal(m.error_code, s->header.error_code);
    assert_int_equal(m.payload_length, s->header.payload_length);
    assert_int_equal(m.reads.segments, s->header.read_count);
    for (uint32_t i = 0; i < m.reads.segments; i++) {
        assert_int_equal(rdm1_read_entry(&m, i).position, s->reads[i].position);
        assert_same_segment(rdm1_read_entry(&m, i).segment, s->reads[i].segment);
    }
    assert_same_chunks(&m, &m.writes, s->chunks, s->header.write_count);
    assert_same_chunks(&m, &m.reply, s->header.reply, s->header.reply != NULL);
}

static void check_truncations(const struct sample *s)
{
    uint32_t header = s->size - s->header.payload_length;
    /* The xdr encoding has no payload length, so a message with a shorter payload is still valid. */
    uint32_t refused_below = s->encoding == RDM1_COMPACT && s->header.proc == RDMA_MSG ? s->size : header;
    struct rdm1_message m;

    for (uint32_t size = 0; size < s->size; size++) {
        uint8_t *copy = g_memdup2(s->bytes, size); /* so that a sanitizer sees any read past it */

        assert_int_equal(rdm1_decode(&m, copy, size, size, s->encoding),
                         size < refused_below ? RDM1_BAD_HEADER : RDM1_WHOLE);
        assert_true(m.status == RDM1_WHOLE || (m.fault.at <= size && m.fault.at + m.fault.value > size));
        assert_int_equal(rdm1_decode(&m, copy, size, s->size, s->encoding),
                         size < header ? RDM1_CUT : RDM1_WHOLE);
        g_free(copy);
    }
}

CASE(every_message_comes_back_as_it_was_written)
{
    for_each_sample(check_round_trip);
}

CASE(every_truncation_is_refused_and_every_snap_length_is_not)
{
    for_each_sample(check_truncations);
}
