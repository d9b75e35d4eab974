/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes rdm1cap scrub. The input is an odd byte and a capture file, or an even byte and a capture's packets.
 * The copy must be a valid file that has the packets which scrub says it kept, in their order and with their
 * lengths.
 */
#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include "edit/scrub/scrub.h"
#include "file/reader.h"
#include "packet_step.h"

enum {
    /* A short gzipped input can hold very many packets. */
    MAX_PACKETS = 2000
};

static void write_whole(struct pcapng_writer *writer, struct pcapng_block *block)
{
    pcapng_end(block);
    pcapng_write_block(writer, block);
}

/* Writes the steps as a pcapng file that has one interface for each link type. */
static void write_packets(int fd, const uint8_t *data, size_t size)
{
    struct pcapng_writer *writer = pcapng_writer_adopt(dup(fd), "IN");
    struct pcapng_block block = {0};
    int64_t ns = 1700000000 * RDM1_SECOND;

    pcapng_begin_section(&block);
    write_whole(writer, &block);
    for (uint8_t kind = 0; kind < 4; kind++) {
        pcapng_begin_interface(&block, (uint16_t)packet_of(&(struct fuzz_step){.kind = kind}, &ns).link_type,
                               0);
        pcapng_put_option(&block, PCAPNG_IF_TSRESOL, &(uint8_t){9}, 1);
        write_whole(writer, &block);
    }
    for (struct fuzz_step step = {0}; fuzz_next_step(&data, &size, &step);) {
        const struct rdm1_captured packet = packet_of(&step, &ns);

        pcapng_write_captured(writer, step.kind & 3, &packet);
    }
    pcapng_block_clear(&block);
    REQUIRE(pcapng_writer_close(writer, NULL));
}

/* Returns the captured and original length of each packet, as far as the file can be read. */
static GArray *sizes_in(const char *path, GError **error)
{
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(struct rdm1_span));
    struct source *source = reader_open(path, error);

    for (enum source_item item;
         sizes->len <= MAX_PACKETS && (item = source_next(source, error)) != SOURCE_END;)
        if (item == SOURCE_PACKET)
            g_array_append_val(sizes, source->packet.bytes);
    source_close(source);
    return sizes;
}

static void check_copy(const GArray *whole, const char *path, const struct scrub_counts *counts)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) copied = sizes_in(path, &error);
    uint64_t kept = 0;

    REQUIRE(!error && copied->len == counts->kept + counts->emptied);
    for (guint i = 0, next = 0; i < copied->len; i++) {
        const struct rdm1_span *copy = &g_array_index(copied, struct rdm1_span, i), *original = NULL;

        kept += copy->captured > 0;
        while (copy->captured > 0 &&
               !(original && original->captured == copy->captured && original->length == copy->length)) {
            REQUIRE(next < whole->len);
            original = &g_array_index(whole, struct rdm1_span, next++);
        }
    }
    REQUIRE(kept == counts->kept);
}

static void scrub(int input)
{
    static const uint8_t key[PSEUDONYM_KEY_SIZE];
    const int output = memfd_create("OUT", MFD_CLOEXEC);
    g_autofree char *in = g_strdup_printf("/proc/self/fd/%d", input),
                    *out = g_strdup_printf("/proc/self/fd/%d", output);
    g_autoptr(GError) unreadable = NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) whole = sizes_in(in, &unreadable);
    struct pcapng_writer *writer = pcapng_writer_adopt(dup(output), "OUT");
    struct scrub_result result = {0};
    const bool copied = whole->len <= MAX_PACKETS && scrub_file(in, key, writer, &result, &error);

    REQUIRE(pcapng_writer_close(writer, NULL));
    if (copied) {
        REQUIRE(!error && !unreadable && result.map);
        check_copy(whole, out, &result.counts);
    } else {
        REQUIRE((error || whole->len > MAX_PACKETS) && lseek(output, 0, SEEK_END) == 0);
    }
    g_free(result.map);
    close(output);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size-- == 0)
        return 0;

    const int input = memfd_create("IN", MFD_CLOEXEC);
    if (*data++ % 2)
        REQUIRE(write(input, data, size) == (ssize_t)size);
    else
        write_packets(input, data, size);
    scrub(input);
    close(input);
    return 0;
}
