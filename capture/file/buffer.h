/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Buffers the bytes of a file or a pipe, and inflates them if they are gzip. zlib's gzread is not used,
 * because it blocks until its buffer is full, which on a live pipe may never happen.
 */
#ifndef RDM1_FILE_BUFFER_H
#define RDM1_FILE_BUFFER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define FILE_ERROR g_quark_from_static_string("capture file")

enum file_error {
    FILE_ERROR_UNREADABLE,
    FILE_ERROR_EMPTY,
    FILE_ERROR_CUT_SHORT,
    FILE_ERROR_DAMAGED,
    FILE_ERROR_ARCHIVE, /* a compression that Wireshark cannot open either */
    FILE_ERROR_FOREIGN, /* another format or compression, which Wireshark may read */
};

struct file_stream {
    const char *name; /* the name to use in error messages */
    /* Works like read(2). EAGAIN means that no byte has arrived yet, and makes the source idle. */
    ssize_t (*read)(void *context, void *bytes, size_t size);
    void *context;
};

/* Initialise `stream`, and zero the rest. */
struct file_buffer {
    struct file_stream stream;
    uint8_t *bytes;
    size_t start, end, capacity;
    uint64_t offset; /* the offset of `start` in the inflated file */
    bool probed;     /* the first bytes have shown whether the file is gzip */
    bool idle;       /* the latest fill got EAGAIN, and can be retried */
    struct inflater *inflater;
};

void file_buffer_clear(struct file_buffer *buffer);
const uint8_t *file_buffer_fill(struct file_buffer *buffer, size_t size, GError **error);

/*
 * Returns the next `size` bytes, valid until the next call. Returns NULL without an error at the end of the
 * file, or when idle.
 */
static inline const uint8_t *file_buffer_peek(struct file_buffer *buffer, size_t size, GError **error)
{
    return buffer->end - buffer->start >= size ? buffer->bytes + buffer->start
                                               : file_buffer_fill(buffer, size, error);
}

static inline void file_buffer_skip(struct file_buffer *buffer, size_t size)
{
    buffer->start += size;
    buffer->offset += size;
}

/* Sets FILE_ERROR_DAMAGED, with the current offset in the message. Returns false. */
bool file_buffer_damaged(const struct file_buffer *buffer, const char *what, GError **error);

#endif
