/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "files.h"

#include <errno.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

struct bytes block(uint32_t type, struct bytes body)
{
    uint32_t size = 12 + padded(body).size;

    return JOIN(WORDS(type, size), padded(body), WORDS(size));
}

struct bytes option(uint32_t code, struct bytes value)
{
    return JOIN(SHORTS(code, value.size), padded(value));
}

struct bytes section_block(void)
{
    return block(0x0a0d0d0a, WORDS(0x1a2b3c4d, 1 << 16, UINT32_MAX, UINT32_MAX));
}

struct bytes interface_block(uint32_t link_type, struct bytes options_bytes)
{
    return block(1, JOIN(WORDS(link_type << 16, 0), options_bytes));
}

struct bytes packet_block(uint32_t interface, uint64_t ticks, struct bytes data)
{
    return block(
        6, JOIN(WORDS(interface, (uint32_t)(ticks >> 32), (uint32_t)ticks, data.size, data.size), data));
}

struct bytes pcap_header(void)
{
    return WORDS(0xa1b2c3d4, 2 << 16 | 4, 0, 0, 65535, 1);
}

struct bytes pcap_record(uint32_t seconds, uint32_t ticks, uint32_t length, struct bytes data)
{
    return JOIN(WORDS(seconds, ticks, data.size, length), data);
}

struct bytes little_endian(struct bytes words)
{
    uint8_t *data = scratch_keep(g_malloc(words.size), g_free);

    for (uint32_t at = 0; at < words.size; at++)
        data[at] = words.data[at ^ 3];
    return (struct bytes){data, words.size};
}

struct bytes gzipped(struct bytes bytes)
{
    uint32_t room = bytes.size + 1024;
    g_autofree uint8_t *packed = g_malloc(room);
    z_stream stream = {.next_in = bytes.data, .avail_in = bytes.size, .next_out = packed, .avail_out = room};

    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return bytes_of(packed, room - stream.avail_out);
}

struct memory {
    struct file_stream stream;
    struct bytes rest;
    uint32_t most;
    int error;
};

static ssize_t read_memory(void *context, void *bytes, size_t size)
{
    struct memory *m = context;
    uint32_t count = (uint32_t)MIN(size, MIN(m->most, m->rest.size));

    memcpy(bytes, m->rest.data, count);
    m->rest = (struct bytes){m->rest.data + count, m->rest.size - count};
    errno = m->error;
    return count == 0 && m->error != 0 ? -1 : (ssize_t)count;
}

const struct file_stream *stream_of(struct bytes bytes, uint32_t most, int error)
{
    struct memory *m = scratch_new(struct memory);

    *m = (struct memory){{"the file", read_memory, m}, bytes, most, error};
    return &m->stream;
}

static void remove_file(void *path)
{
    unlink(path);
    g_free(path);
}

const char *file_with(struct bytes bytes)
{
    char *path = NULL;
    int fd = g_file_open_tmp("rdm1-unit-XXXXXX", &path, NULL);

    assert_int_equal(write(fd, bytes.data, bytes.size), bytes.size);
    close(fd);
    return scratch_keep(path, remove_file);
}

struct bytes contents_of(const char *path)
{
    g_autofree char *data = NULL;
    gsize size = 0;

    assert_true(g_file_get_contents(path, &data, &size, NULL));
    return bytes_of(data, size);
}

const char *text_of_error(GError **error, enum file_error code)
{
    const char *text = scratch_printf("%s", *error ? (*error)->message : "no error");

    if (!g_error_matches(*error, FILE_ERROR, (gint)code))
        fail_msg("not an error of kind %d: %s", code, text);
    g_clear_error(error);
    return text;
}
