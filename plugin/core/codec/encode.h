/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Encodes a header in either encoding. The caller appends the payload. */
#ifndef RDM1_CODEC_ENCODE_H
#define RDM1_CODEC_ENCODE_H

#include "message.h"

struct rdm1_write_chunk {
    const struct rdm1_segment *segments;
    uint32_t count;
};

/* Any version and proc can be encoded; an unknown proc gets only the four fixed words. */
struct rdm1_header {
    uint32_t xid, version, credit, proc;
    uint32_t align, threshold;                  /* RDMA_MSGP */
    uint32_t error_code, error_low, error_high; /* RDMA_ERROR */
    uint32_t read_count, write_count, payload_length;
    const struct rdm1_read_entry *reads;
    const struct rdm1_write_chunk *writes;
    const struct rdm1_write_chunk *reply; /* NULL if there is no Reply chunk */
};

/*
 * Returns the header's size. As with snprintf, `out` holds the whole header only if that is at most `size`.
 *
 * The compact encoding cannot express a read segment at position 0, or a chunk without segments. Those are
 * written as the Go encoder writes them, and no peer can decode them.
 */
size_t rdm1_encode(const struct rdm1_header *header, enum rdm1_encoding encoding, uint8_t *out, size_t size);

#endif
