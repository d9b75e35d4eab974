/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Fuzzes the reader and the engine with a pcap or pcapng file, gzipped or not. The reader must return the
 * same packets when the file arrives in small reads with EAGAIN between them, as from a pipe, and when it is
 * gzipped. A truncated copy must give a prefix of those packets.
 */
#include "fuzz.h"

#include <errno.h>
#define ZLIB_CONST
#include <zlib.h>

#include "checked_engine.h"
#include "file/reader.h"

enum {
    /* A short gzipped input can hold very many packets. */
    MAX_PACKETS = 2000,
    NO_ERROR = -1,
};

struct input {
    const uint8_t *bytes;
    size_t size, read_size;
    unsigned reads;
};

struct reading {
    GArray *digests; /* of each packet */
    int error;
};

static ssize_t read_input(void *context, void *bytes, size_t size)
{
    struct input *input = context;

    errno = EAGAIN;
    if (input->read_size < input->size && ++input->reads % 3 == 0)
        return -1;
    size = MIN(size, MIN(input->size, input->read_size));
    memcpy(bytes, input->bytes, size);
    input->bytes += size;
    input->size -= size;
    return (ssize_t)size;
}

static uint64_t digest_of(const struct rdm1_captured *p)
{
    const struct rdm1_span *bytes = &p->bytes;
    const int64_t fields[] = {bytes->captured, bytes->length, p->ns, p->link_type, p->interface};
    uint64_t digest = 0;

    REQUIRE(bytes->bytes && bytes->captured <= bytes->length && p->ns >= 0 &&
            p->interface < FILE_MAX_INTERFACES);
    fuzz_mix(&digest, fields, sizeof fields);
    fuzz_mix(&digest, bytes->bytes, bytes->captured);
    if (p->description)
        fuzz_mix(&digest, p->description, strlen(p->description));
    return digest;
}

static struct reading read_file(struct input input, bool judge)
{
    struct reading reading = {g_array_new(FALSE, FALSE, sizeof(uint64_t)), NO_ERROR};
    struct checked_engine *checked = judge ? checked_engine_new(0) : NULL;
    g_autoptr(GError) error = NULL;
    struct source *source = reader_new(&(struct file_stream){"it", read_input, &input}, NULL);

    for (enum source_item item;
         reading.digests->len < MAX_PACKETS && (item = source_next(source, &error)) != SOURCE_END;) {
        REQUIRE(!error);
        if (item == SOURCE_PACKET)
            g_array_append_vals(reading.digests, &(uint64_t){digest_of(&source->packet)}, 1);
        if (checked && item == SOURCE_PACKET)
            checked_engine_feed(checked, source->packet);
        if (checked && item == SOURCE_STATISTICS)
            checked_engine_statistics(checked, &source->statistics);
    }
    REQUIRE(!error || (error->domain == FILE_ERROR && g_str_has_prefix(error->message, "it is ")));
    reading.error = error ? error->code : NO_ERROR;
    if (checked)
        checked_engine_finish(checked);
    source_close(source);
    return reading;
}

/*
 * Reads the input again, compares its packets with those of `first`, and returns the error code. Without
 * `all`, a prefix of the packets is enough.
 */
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

    /* Use the smallest window and tables, since setting them up is most of the work. */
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
    struct reading first = read_file((struct input){data, size, size, 0}, true);
    REQUIRE(read_again(&first, (struct input){data, size, small, 0}, true) == first.error);

    int error = read_again(&first, (struct input){data, size - 1 - data[size - 2] % size, size, 0}, false);
    REQUIRE(error != FILE_ERROR_DAMAGED || first.error == FILE_ERROR_DAMAGED);
    if (memcmp(data, "\x1f\x8b", 2) != 0) {
        g_autoptr(GBytes) packed = gzipped(data, size);
        struct input input = {g_bytes_get_data(packed, NULL), g_bytes_get_size(packed), small, 0};
        REQUIRE(read_again(&first, input, true) == first.error);
    }
    g_array_unref(first.digests);
    return 0;
}
