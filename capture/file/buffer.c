/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "buffer.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <zlib.h>

enum {
    /* Small enough for the bytes to be parsed while they are still in the processor's cache. */
    READ_SIZE = 128 << 10,
    GZIP_ONLY = 16 + MAX_WBITS,
    GZIP_FIRST_BYTE = 0x1f,
};

struct inflater {
    z_stream stream;
    bool inside; /* a gzip member has begun and not ended */
    const char *damage;
    uint8_t packed[READ_SIZE];
};

bool file_buffer_damaged(const struct file_buffer *buffer, const char *what, GError **error)
{
    g_set_error(error, FILE_ERROR, FILE_ERROR_DAMAGED, "%s is damaged or corrupt at byte %" PRIu64 ": %s",
                buffer->stream.name, buffer->offset, what);
    return false;
}

static ssize_t read_stream(struct file_buffer *buffer, void *bytes, size_t size, GError **error)
{
    ssize_t count = buffer->stream.read(buffer->stream.context, bytes, size);

    buffer->idle = count < 0 && errno == EAGAIN;
    if (count < 0 && !buffer->idle)
        g_set_error(error, FILE_ERROR, FILE_ERROR_UNREADABLE, "cannot read %s: %s", buffer->stream.name,
                    g_strerror(errno));
    return count;
}

/* Returns as soon as any bytes are inflated. Damage is reported only after the bytes that precede it. */
static ssize_t read_inflated(struct file_buffer *buffer, uint8_t *bytes, size_t size, GError **error)
{
    struct inflater *inflater = buffer->inflater;
    z_stream *stream = &inflater->stream;

    stream->next_out = bytes;
    stream->avail_out = (uInt)size;
    while (!inflater->damage) {
        /* Padding after the last member is ignored, as gzip(1) does. */
        if (!inflater->inside && stream->avail_in > 0 && *stream->next_in != GZIP_FIRST_BYTE)
            return 0;
        inflater->inside |= stream->avail_in > 0;

        int status = inflate(stream, Z_NO_FLUSH);
        if (status == Z_STREAM_END)
            inflater->inside = inflateReset(stream) != Z_OK;
        else if (status != Z_OK && status != Z_BUF_ERROR)
            inflater->damage = stream->msg ? stream->msg : zError(status);
        if (stream->next_out > bytes)
            return stream->next_out - bytes;
        if (stream->avail_in > 0 || inflater->damage)
            continue;

        ssize_t count = read_stream(buffer, inflater->packed, READ_SIZE, error);
        if (count <= 0)
            return count;
        stream->next_in = inflater->packed;
        stream->avail_in = (uInt)count;
    }
    file_buffer_damaged(buffer, inflater->damage, error);
    return -1;
}

static ssize_t read_more(struct file_buffer *buffer, GError **error)
{
    /* The buffer grows with the bytes that arrive, never with a length field, which may be corrupt. */
    if (buffer->end == buffer->capacity) {
        buffer->capacity = MAX(2 * buffer->capacity, READ_SIZE);
        buffer->bytes = g_realloc(buffer->bytes, buffer->capacity);
    }

    size_t room = MIN(buffer->capacity - buffer->end, READ_SIZE);
    ssize_t count = buffer->inflater ? read_inflated(buffer, buffer->bytes + buffer->end, room, error)
                                     : read_stream(buffer, buffer->bytes + buffer->end, room, error);
    buffer->end += (size_t)MAX(count, 0);
    return count;
}

/*
 * Reads the first two bytes, and starts to inflate if they are gzip's magic. Returns the result of read_more.
 */
static ssize_t probe(struct file_buffer *buffer, GError **error)
{
    ssize_t count = 1;

    while (buffer->end < 2 && count > 0)
        count = read_more(buffer, error);
    buffer->probed = count > 0;
    if (count <= 0 || memcmp(buffer->bytes, "\x1f\x8b", 2) != 0)
        return count;

    struct inflater *inflater = buffer->inflater = g_new0(struct inflater, 1);
    inflater->stream.next_in = memcpy(inflater->packed, buffer->bytes, buffer->end);
    inflater->stream.avail_in = (uInt)buffer->end;
    buffer->end = 0;
    if (inflateInit2(&inflater->stream, GZIP_ONLY) != Z_OK)
        g_error("zlib is out of memory");
    return count;
}

const uint8_t *file_buffer_fill(struct file_buffer *buffer, size_t size, GError **error)
{
    ssize_t count = buffer->probed ? 1 : probe(buffer, error);

    buffer->end -= buffer->start;
    memmove(buffer->bytes, buffer->bytes + buffer->start, buffer->end);
    buffer->start = 0;
    while (buffer->end < size && count > 0)
        count = read_more(buffer, error);
    if (count == 0 && (buffer->end > 0 || (buffer->inflater && buffer->inflater->inside)))
        g_set_error(error, FILE_ERROR, FILE_ERROR_CUT_SHORT,
                    "%s is cut short in the record at byte %" PRIu64
                    "; `editcap IN OUT` saves what comes before it",
                    buffer->stream.name, buffer->offset);
    return count > 0 ? buffer->bytes : NULL;
}

void file_buffer_clear(struct file_buffer *buffer)
{
    if (buffer->inflater)
        inflateEnd(&buffer->inflater->stream);
    g_free(buffer->inflater);
    g_free(buffer->bytes);
}
