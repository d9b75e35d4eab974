/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A source that reads pcap or pcapng, plain or gzipped, and numbers and timestamps packets as Wireshark does.
 *
 * Every block of the file is one item, and the first is a section header. Classic pcap is presented as one
 * section with one interface, in nanoseconds. A block that holds no packet but has a frame number in
 * Wireshark is presented as an empty packet. Every block is long enough for its fixed fields and its packet,
 * and the options of sections and interfaces lie inside their block.
 */
#ifndef RDM1_FILE_READER_H
#define RDM1_FILE_READER_H

#include "buffer.h"
#include "source.h"

enum {
    /* The limit over all sections together. */
    FILE_MAX_INTERFACES = 1 << 16,
};

/*
 * Nothing is read before source_next. The interface descriptions are stored in `descriptions`; if that is
 * NULL, they are valid until the source is closed.
 */
struct source *reader_new(const struct file_stream *stream, GStringChunk *descriptions);
struct source *reader_open(const char *path, GError **error);

/*
 * Returns the number of bytes that the reader's items have consumed. Call this function and the next only
 * while the reader is idle.
 */
uint64_t reader_offset(const struct source *source);
/*
 * Returns true if the stream has stopped exactly between two blocks. Always false for gzip, which may hold
 * bytes back.
 */
bool reader_is_between_blocks(const struct source *source);

#endif
