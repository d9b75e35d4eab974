/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A pcap or pcapng file, gzipped or not, as rdm1check reads and judges it. It must give the same in small
 * reads, as from a pipe, and once it is gzipped; and when it is cut, the same as far as it goes.
 */
#include "fuzz.h"

#define ZLIB_CONST
#include <zlib.h>

#include "checked_engine.h"
#include "file/packets.h"

enum {
    /* gzip makes a great many out of a short input. */
    MAX_PACKETS = 2000,
    NO_ERROR = -1,
};

struct input {
    const uint8_t *bytes;
    size_t size, read_size;
};

struct reading {
    GArray *digests; /* of each packet */
    int error;
};

static ssize_t read_input(void *context, void *bytes, size_t size)
{
    struct input *input = context;

    size = MIN(size, MIN(input->size, input->read_size));
    memcpy(bytes, input->bytes, size);
    input->bytes += size;
    input->size -= size;
    return (ssize_t)size;
}

static uint64_t digest_of(const struct file_packet *p)
{
    const int64_t fields[] = {p->captured, p->length, p->seconds, p->ns, p->link_type, p->interface};
    uint64_t digest = 0;

    REQUIRE(p->bytes && p->captured <= p->length && p->ns >= 0 && p->interface < FILE_MAX_INTERFACES);
    fuzz_mix(&digest, fields, sizeof fields);
    fuzz_mix(&digest, p->bytes, p->captured);
    if (p->description)
        fuzz_mix(&digest, p->description, strlen(p->description));
    return digest;
}

static void take_statistics(struct checked_engine *checked, const struct file_statistics *s)
{
    struct rdm1_statistics statistics = {rdm1_time(s->time.seconds, s->time.ns),
                                         rdm1_time(s->start.seconds, s->start.ns), .interface = s->interface};

    for (struct pcapng_option option = {.next = PCAPNG_STATISTICS_OPTIONS};
         pcapng_next_option(&s->block, &option);)
        if (option.size == sizeof(uint64_t))
            rdm1_statistics_set(&statistics, option.code, pcapng_get64(&s->block, option.offset));
    if (checked)
        checked_engine_statistics(checked, &statistics);
}

static struct reading read_file(struct input input, bool judge)
{
    struct reading reading = {g_array_new(FALSE, FALSE, sizeof(uint64_t)), NO_ERROR};
    struct checked_engine *checked = judge ? checked_engine_new(0) : NULL;
    GStringChunk *descriptions = g_string_chunk_new(64);
    g_autoptr(GError) error = NULL;
    struct file_packets file;
    const struct file_packet *p = &file.packet;
    bool opened =
        file_packets_init(&file, &(struct file_source){"it", read_input, &input}, descriptions, &error);

    REQUIRE(opened == (error == NULL));
    for (enum file_item item; opened && reading.digests->len < MAX_PACKETS &&
                              (item = file_packets_next(&file, &error)) != FILE_END;) {
        REQUIRE(!error);
        if (item == FILE_STATISTICS) {
            take_statistics(checked, &file.statistics);
            continue;
        }
        g_array_append_vals(reading.digests, &(uint64_t){digest_of(p)}, 1);
        if (checked)
            checked_engine_feed(checked, (struct rdm1_captured){{p->bytes, p->captured, p->length},
                                                                rdm1_time(p->seconds, p->ns),
                                                                .link_type = p->link_type,
                                                                .interface = p->interface,
                                                                .description = p->description,
                                                                .dropped = p->dropped});
    }
    REQUIRE(!error || (error->domain == FILE_ERROR && g_str_has_prefix(error->message, "it is ")));
    reading.error = error ? error->code : NO_ERROR;
    if (checked)
        checked_engine_finish(checked);
    file_packets_clear(&file);
    g_string_chunk_free(descriptions);
    return reading;
}

/* Returns the error. With `all`, no packet may be lacking. */
static int read_again(const struct reading *first, struct input input, bool all)
{
    struct reading again = read_file(input, false);
    guint count = again.digests->len;

    REQUIRE(all ? count == first->digests->len : count <= first->digests->len);
    REQUIRE(count == 0 || memcmp(again.digests->data, first->digests->data, count * sizeof(uint64_t)) == 0);
    g_array_unref(again.digests);
    return again.error;
}

static GBytes *gzipped(const uint8_t *data, size_t size)
{
    const size_t room = size + size / 8 + 128;
    uint8_t *packed = g_malloc(room);
    z_stream stream = {.next_in = data, .avail_in = (uInt)size, .next_out = packed, .avail_out = (uInt)room};

    /* The smallest window and tables, since setting them up is most of the work. */
    REQUIRE(deflateInit2(&stream, 1, Z_DEFLATED, 16 + 9, 1, Z_DEFAULT_STRATEGY) == Z_OK);
    REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    deflateEnd(&stream);
    return g_bytes_new_take(packed, stream.total_out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;

    const size_t small = 1U + data[size - 1] % 64U;
    struct reading first = read_file((struct input){data, size, size}, true);
    REQUIRE(read_again(&first, (struct input){data, size, small}, true) == first.error);

    int error = read_again(&first, (struct input){data, size - 1 - data[size - 2] % size, size}, false);
    REQUIRE(error != FILE_ERROR_DAMAGED || first.error == FILE_ERROR_DAMAGED);
    if (memcmp(data, "\x1f\x8b", 2) != 0) {
        g_autoptr(GBytes) packed = gzipped(data, size);
        struct input input = {g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), small};
        REQUIRE(read_again(&first, input, true) == first.error);
    }
    g_array_unref(first.digests);
    return 0;
}
