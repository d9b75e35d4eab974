/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes the stream that rdm1check reads from the plugin. Its items must be the same after they are written
 * and read again.
 */
#include "fuzz.h"

#include "relay/relay.h"

static uint64_t mix_packet(uint64_t digest, const struct rdm1_captured *p)
{
    const int64_t fields[] = {p->ns,        p->frame,     p->bytes.captured, p->bytes.length,
                              p->link_type, p->interface, p->hint,           p->description != NULL};

    REQUIRE(p->ns >= 0 && p->bytes.bytes);
    fuzz_mix(&digest, fields, sizeof fields);
    fuzz_mix(&digest, p->bytes.bytes, p->bytes.captured);
    if (p->description)
        fuzz_mix(&digest, p->description, strlen(p->description));
    return digest;
}

/* Reads a relay stream and writes it out again. Returns a digest of the items. */
static uint64_t copy(const void *bytes, size_t size, char **written, size_t *written_size)
{
    struct rdm1_relay reader = {fmemopen((void *)bytes, size, "r"), .descriptions = g_string_chunk_new(64),
                                .bytes = g_byte_array_new()};
    struct rdm1_relay writer = {.file = open_memstream(written, written_size)};
    enum rdm1_relayed relayed = RDM1_RELAYED_NOTHING;
    uint64_t digest = 0;

    REQUIRE(reader.file && writer.file);
    while ((relayed = rdm1_relay_read(&reader)) == RDM1_RELAYED_PACKET ||
           relayed == RDM1_RELAYED_STATISTICS) {
        if (relayed == RDM1_RELAYED_PACKET) {
            digest = mix_packet(digest, &reader.packet);
            rdm1_relay_write(&writer, &reader.packet);
        } else {
            REQUIRE(reader.statistics.ns >= 0 && reader.statistics.start_ns >= 0);
            fuzz_mix(&digest, &reader.statistics, sizeof reader.statistics);
            rdm1_relay_write_statistics(&writer, &reader.statistics);
        }
    }
    if (relayed == RDM1_RELAYED_END)
        rdm1_relay_write_end(&writer);
    fuzz_mix(&digest, &relayed, sizeof relayed);
    fclose(writer.file);
    fclose(reader.file);
    g_byte_array_unref(reader.bytes);
    g_string_chunk_free(reader.descriptions);
    return digest;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *first = NULL, *second = NULL;
    size_t first_size = 0, second_size = 0;

    if (size == 0)
        return 0;

    uint64_t digest = copy(data, size, &first, &first_size);
    REQUIRE(first_size == 0 || copy(first, first_size, &second, &second_size) == digest);
    free(first);
    free(second);
    return 0;
}
