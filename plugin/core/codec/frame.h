/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An RDM1 frame: the magic number "RDM1", the length of one message, and the message. */
#ifndef RDM1_CODEC_FRAME_H
#define RDM1_CODEC_FRAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RDM1_MAGIC = 0x52444d31,
    RDM1_PREFIX_SIZE = 8,
    /* The bytes that rdm1_frame_plausible needs for a firm answer: the prefix and the four fixed words. */
    RDM1_PROBE_SIZE = 24,
    /* The default limit leaves ample room, since NFS messages reach only a little over 1 MiB. */
    RDM1_DEFAULT_MAX_FRAME = 16 << 20,
};

enum rdm1_prefix {
    RDM1_PREFIX_OK,
    RDM1_PREFIX_PARTIAL,   /* valid so far, but shorter than 8 bytes */
    RDM1_PREFIX_BAD_MAGIC, /* detected at the first wrong byte */
    RDM1_PREFIX_TOO_LONG,
};

/* Sets *length, which excludes the prefix, when the result is OK or TOO_LONG. */
enum rdm1_prefix rdm1_prefix_read(const uint8_t *bytes, size_t size, uint32_t max_frame, uint32_t *length);
void rdm1_prefix_write(uint8_t prefix[RDM1_PREFIX_SIZE], uint32_t length);

/*
 * Whether these bytes could start an RDM1 frame, where nothing else says that one begins. That needs the
 * magic number, a length that holds a header, version 1 and a known proc. With fewer than RDM1_PROBE_SIZE
 * bytes, true means "plausible so far".
 */
bool rdm1_frame_plausible(const uint8_t *bytes, size_t size, uint32_t max_frame);

/* The first offset at which rdm1_frame_plausible holds, or `size` if there is none. */
size_t rdm1_frame_find(const uint8_t *bytes, size_t size, uint32_t max_frame);

#endif
