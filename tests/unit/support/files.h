/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds big-endian capture files from the formats' drafts, and streams that read them. */
#ifndef RDM1_TESTS_FILES_H
#define RDM1_TESTS_FILES_H

#include "file/buffer.h"
#include "unit.h"

struct bytes block(uint32_t type, struct bytes body);
struct bytes option(uint32_t code, struct bytes value);
struct bytes section_block(void);
struct bytes interface_block(uint32_t link_type, struct bytes options_bytes);
struct bytes packet_block(uint32_t interface, uint64_t ticks, struct bytes data);
/* Classic pcap, with Ethernet and microsecond times. */
struct bytes pcap_header(void);
struct bytes pcap_record(uint32_t seconds, uint32_t ticks, uint32_t length, struct bytes data);
/* Swaps the bytes of each word. */
struct bytes little_endian(struct bytes words);
struct bytes gzipped(struct bytes bytes);

/*
 * Returns a stream named "the file". No read returns more than `most` bytes. After the last byte the stream
 * ends, or fails with `error` if that is not 0.
 */
const struct file_stream *stream_of(struct bytes bytes, uint32_t most, int error);
/* Returns the path of a temporary file with these contents. The file lasts until the case ends. */
const char *file_with(struct bytes bytes);
struct bytes contents_of(const char *path);

/* Checks the error's code, clears the error and returns its message. */
const char *text_of_error(GError **error, enum file_error code);
#define assert_file_error(error, code, part)                                                                 \
    assert_string_equal(part_of(text_of_error(error, code), part), part)

#endif
