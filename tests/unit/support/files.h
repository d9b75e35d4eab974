/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Capture files, spelt big-endian from the formats' drafts, and streams that read them. */
#ifndef RDM1_TESTS_FILES_H
#define RDM1_TESTS_FILES_H

#include "file/buffer.h"
#include "unit.h"

struct bytes block(uint32_t type, struct bytes body);
struct bytes option(uint32_t code, struct bytes value);
struct bytes section_block(void);
struct bytes interface_block(uint32_t link_type, struct bytes options_bytes);
struct bytes packet_block(uint32_t interface, uint64_t ticks, struct bytes data);
/* Of classic pcap with Ethernet, in microseconds. */
struct bytes pcap_header(void);
struct bytes pcap_record(uint32_t seconds, uint32_t ticks, uint32_t length, struct bytes data);
/* Each word in the other byte order. */
struct bytes little_endian(struct bytes words);
struct bytes gzipped(struct bytes bytes);

/* Named "the file". No read gives more than `most` bytes; after the last it ends, or fails with `error`. */
const struct file_stream *stream_of(struct bytes bytes, uint32_t most, int error);
/* The path of a file with these contents, which lasts for the case. */
const char *file_with(struct bytes bytes);
struct bytes contents_of(const char *path);

/* It takes the error. */
const char *text_of_error(GError **error, enum file_error code);
#define assert_file_error(error, code, part)                                                                 \
    assert_string_equal(part_of(text_of_error(error, code), part), part)

#endif
