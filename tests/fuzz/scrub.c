/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes rdm1cap scrub.
 * The copy must be a valid file that has the packets which scrub says it kept, in their order and with their
 * lengths.
 */
#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include "edit/scrub/scrub.h"
#include "file/reader.h"
#include "input_file.h"

enum {
    /* A short gzipped input can hold very many packets. */
    MAX_PACKETS = 2000
};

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
    const int input = input_file_of(data, size);

    scrub(input);
    close(input);
    return 0;
}
