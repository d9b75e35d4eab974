/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A source that reads pcap or pcapng, plain or gzipped, and numbers and times packets as Wireshark does.
 *
 * Every block of the file is one item, and the first is a section header. Classic pcap comes as one section
 * with one interface, in nanoseconds. A block that Wireshark numbers although it holds no packet comes as an
 * empty packet. A block has room for its type's fixed fields and its packet, and the options of sections and
 * interfaces lie inside their block.
 */
#ifndef RDM1_FILE_READER_H
#define RDM1_FILE_READER_H

#include "buffer.h"
#include "source.h"

enum {
    /* In all sections together. */
    FILE_MAX_INTERFACES = 1 << 16,
};

/*
 * Nothing is read before source_next. The packets' descriptions are kept in `descriptions`, or if that is
 * NULL until the source is closed.
 */
struct source *reader_new(const struct file_stream *stream, GStringChunk *descriptions);
struct source *reader_open(const char *path, GError **error);

/* These two are for a reader that is idle. How many bytes its items have taken so far. */
uint64_t reader_offset(const struct source *source);
/* Whether its stream has stopped exactly between two blocks. Never for gzip, which may hold bytes back. */
bool reader_is_between_blocks(const struct source *source);

#endif
