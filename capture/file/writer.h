/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Buffered output of whole pcapng blocks. After a failed write, the file is truncated to its last whole
 * block, further blocks are discarded, and every flush reports the failure as a G_FILE_ERROR.
 */
#ifndef RDM1_FILE_WRITER_H
#define RDM1_FILE_WRITER_H

#include "block.h"
#include "core/captured.h"

enum {
    PCAPNG_WRITER_BUFFER = 1536 << 10,
    PCAPNG_MAX_PADDING = 4096 + 8,
};

struct pcapng_writer;

/* Opens the file with destination_open: an existing file gives G_FILE_ERROR_EXIST, unless `force` is set. */
struct pcapng_writer *pcapng_writer_open(const char *path, bool force, GError **error);
/* Takes over an open descriptor. `name` is for messages. */
struct pcapng_writer *pcapng_writer_adopt(int fd, const char *name);

/*
 * For a regular file that the writer opened: writes each full buffer with O_DIRECT, which takes a tenth of
 * the CPU, as long as the disk is fast. Such a write must end on a page boundary, so a padding block ends it.
 */
void pcapng_writer_bypass_cache(struct pcapng_writer *writer);

/* Returns false after a failure. */
bool pcapng_write_block(struct pcapng_writer *writer, const struct pcapng_block *block);

/*
 * Writes an enhanced packet block in nanoseconds and this host's byte order, with the packet's bytes, time,
 * drop count and excerpt comment. It allocates only for those two, and for a packet of over 256 KiB. Returns
 * false after a failure.
 */
bool pcapng_write_captured(struct pcapng_writer *writer, uint32_t interface,
                           const struct rdm1_captured *packet);

/* Writes the buffer. The write fails if three signals in a row interrupt it without progress. */
bool pcapng_writer_flush(struct pcapng_writer *writer, GError **error);
/* Call this at intervals. It flushes, unless the buffer has filled and been written since the last call. */
bool pcapng_writer_flush_if_slow(struct pcapng_writer *writer, GError **error);

/*
 * After a failed write to a regular file: removes the last packet and statistics blocks until `size` bytes
 * are free, and accepts blocks again. Returns false if that is impossible. The file must be in host byte
 * order.
 */
bool pcapng_writer_make_room(struct pcapng_writer *writer, size_t size);

/* The size and the packet count include buffered blocks, and exclude blocks that a failed write lost. */
uint64_t pcapng_writer_size(const struct pcapng_writer *writer);
uint64_t pcapng_writer_packets(const struct pcapng_writer *writer);
int pcapng_writer_fd(const struct pcapng_writer *writer);

/* Flushes, closes and frees the writer. */
bool pcapng_writer_close(struct pcapng_writer *writer, GError **error);

#endif
