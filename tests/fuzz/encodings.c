/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Decodes one message in both encodings, complete and truncated. A message that decodes completely must
 * encode to the same bytes.
 */
#include "fuzz.h"

#include "core/analysis/rules/header.h"
#include "core/analysis/rules/returned.h"
#include "core/codec/decode.h"
#include "core/codec/encode.h"
#include "core/codec/encoding.h"
#include "core/nfs/reduction.h"

static void on_finding(void *context, struct rdm1_finding *finding)
{
    const struct rdm1_message *m = context;

    REQUIRE(finding->rule < RULE_COUNT && *finding->text);
    REQUIRE(finding->size == 0 || (uint64_t)finding->at + finding->size <= m->length);
}

static struct rdm1_write_chunk copy_chunk(const struct rdm1_chunk *chunk, struct rdm1_segment **next)
{
    struct rdm1_write_chunk copy = {*next, chunk->count};

    for (uint32_t i = 0; i < chunk->count; i++)
        *(*next)++ = rdm1_chunk_segment(chunk, i);
    return copy;
}

/* Checks that the chunk lists match their counts, and that a complete header encodes to the same bytes. */
static void encode_again(const struct rdm1_message *m)
{
    struct rdm1_read_entry *reads = g_new(struct rdm1_read_entry, m->reads.segments + 1);
    struct rdm1_write_chunk *writes = g_new(struct rdm1_write_chunk, m->writes.chunks + 1);
    struct rdm1_segment *segments = g_new(struct rdm1_segment, m->writes.segments + m->reply.segments + 1);
    struct rdm1_header header = {
        m->xid,        m->version,   m->credit,     m->proc,           m->align, m->threshold,
        m->error_code, m->error_low, m->error_high, m->reads.segments, 0,        m->payload_length,
        reads,         writes,       NULL};
    struct rdm1_segment *next = segments;
    struct rdm1_chunk chunk = {0};

    for (uint32_t i = 0; i < m->reads.segments; i++)
        reads[i] = rdm1_read_entry(m, i);
    while (rdm1_next_chunk(m, &m->writes, &chunk))
        writes[header.write_count++] = copy_chunk(&chunk, &next);
    REQUIRE(header.write_count == m->writes.chunks);
    chunk = (struct rdm1_chunk){0};
    if (rdm1_next_chunk(m, &m->reply, &chunk)) {
        writes[header.write_count] = copy_chunk(&chunk, &next);
        header.reply = &writes[header.write_count];
    }
    REQUIRE(next == segments + m->writes.segments + m->reply.segments);
    if (m->status == RDM1_WHOLE) {
        g_autofree uint8_t *again = g_malloc(m->decoded);
        REQUIRE(rdm1_encode(&header, m->encoding, again, m->decoded) == m->decoded);
        REQUIRE(memcmp(again, m->bytes, m->decoded) == 0);
    }
    g_free(segments);
    g_free(writes);
    g_free(reads);
}

static void exercise(const struct rdm1_message *m)
{
    struct rdm1_listener listener = {.finding = on_finding, .context = (void *)m};
    struct rdm1_capture_state capture = {.listeners = {&listener, &listener + 1}};
    struct rdm1_judge judge = {.capture = &capture};
    static const struct rdm1_procedure compound = {RDM1_NFS_PROGRAM, 4, 1, 0};

    REQUIRE(m->decoded <= m->captured);
    encode_again(m);

    uint32_t entries = 0;
    for (struct rdm1_chunk chunk = {0}; rdm1_next_chunk(m, &m->reads, &chunk);)
        for (uint32_t i = 0; i < chunk.count; i++, entries++)
            REQUIRE(xdr_load32(m->bytes + rdm1_chunk_segment_at(&chunk, i) - XDR_WORD) == chunk.position);
    REQUIRE(entries == m->reads.segments);

    struct rdm1_reduction reduction;
    for (rdm1_reduction_of_reply(&reduction, m, rdm1_payload(m), &compound); rdm1_reduction_next(&reduction);)
        REQUIRE(reduction.at <= m->payload_length);
    for (rdm1_reduction_of_call(&reduction, m, rdm1_payload(m)); rdm1_reduction_next(&reduction);)
        REQUIRE(reduction.at <= m->payload_length);
    rdm1_check_framed(m, &judge);
    rdm1_check_message(m, RDM1_CALL, &judge);
    if (m->status != RDM1_WHOLE)
        return;
    rdm1_check_returned(m, m, false, &judge);
    REQUIRE(m->decoded + m->payload_length + m->trailing == m->length);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct rdm1_message m;

    for (uint32_t cut = 0; size > 0 && cut < 2; cut++) {
        uint32_t captured = (uint32_t)size - 1, length = captured + cut * data[0];

        for (enum rdm1_encoding encoding = RDM1_UNSETTLED; encoding <= RDM1_XDR; encoding++) {
            enum rdm1_encoding settled = encoding;
            rdm1_decode(&m, data + 1, captured, length, encoding);
            exercise(&m);
            rdm1_decode_detect(&m, data + 1, captured, length, &settled);
            REQUIRE(encoding == RDM1_UNSETTLED || settled == encoding);
            REQUIRE(m.zero_positions + m.empty_write_chunks == 0 || rdm1_reads_cleanly(&m));
            exercise(&m);
        }
    }
    return 0;
}
