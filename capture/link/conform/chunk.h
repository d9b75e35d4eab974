/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The memory behind one chunk of a call. Each segment has its own handle, and guard bytes on both sides. The
 * guards lie inside the exposed memory, so an RDMA Write past a segment is detected here instead of breaking
 * the connection.
 */
#ifndef RDM1_LINK_CONFORM_CHUNK_H
#define RDM1_LINK_CONFORM_CHUNK_H

#include "link/endpoint/endpoint.h"

enum {
    /* RFC 8267 section 6.4.2: every NFSv4 server must accept this many segments in a chunk. */
    CHUNK_MAX_SEGMENTS = 16,
    /* The byte that fills the guards, and the segments until the server writes to them. */
    CHUNK_FILL = 0xa5,
};

struct chunk {
    /* The caller sets these three members, and zeroes the rest. */
    uint32_t size;
    uint32_t count;      /* the number of segments; a chunk of fewer bytes gets one segment for each byte */
    const uint8_t *data; /* the contents of a Read chunk; NULL for a Write chunk or a Reply chunk */

    /* Set by chunk_expose. */
    uint32_t exposed; /* the number of segments that are exposed */
    struct rdm1_segment segments[CHUNK_MAX_SEGMENTS];
    uint8_t *memory[CHUNK_MAX_SEGMENTS]; /* each segment's memory, starting with its front guard */

    /* Set by chunk_gather. */
    uint32_t returned_count; /* the number of segments in the reply */
    GByteArray *returned;    /* the bytes that the reply's segments cover */
};

/*
 * Splits the chunk into segments, all but the last of odd length, and exposes them to the server. Call
 * chunk_revoke even after a failure.
 */
enum link_result chunk_expose(struct chunk *chunk, struct endpoint *endpoint);
/* Revokes the server's access to the chunk, but keeps the memory. */
void chunk_revoke(const struct chunk *chunk, struct endpoint *endpoint);
/* Frees the memory of a revoked chunk. The chunk can then be exposed again. */
void chunk_clear(struct chunk *chunk);

/*
 * Copies the bytes that the reply's chunk covers into chunk->returned. Returns false if the reply has more or
 * longer segments than the call offered.
 */
bool chunk_gather(struct chunk *chunk, const struct rdm1_chunk *returned);
/* Returns how far into the chunk the server has written: the end of the last byte that is not CHUNK_FILL. */
uint32_t chunk_extent(const struct chunk *chunk);
/* Describes the first overwritten guard in a new string. Returns NULL if all guards are intact. */
char *chunk_describe_overrun(const struct chunk *chunk);

#endif
