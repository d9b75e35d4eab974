/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The memory behind one chunk of a call. Each segment has a handle of its own, and guard bytes on both sides.
 * The guards lie inside the exposed memory, so a write past the segment is seen here and does not break the
 * connection.
 */
#ifndef RDM1_LINK_CONFORM_CHUNK_H
#define RDM1_LINK_CONFORM_CHUNK_H

#include "link/endpoint/endpoint.h"

enum {
    /* RFC 8267 section 6.4.2: every NFSv4 server must take this many segments in a chunk. */
    CHUNK_MAX_SEGMENTS = 16,
    /* What the guards hold, and the segments until the server writes to them. */
    CHUNK_FILL = 0xa5,
};

struct chunk {
    /* The caller sets these, and zeroes the rest. */
    uint32_t size;
    uint32_t count;      /* of segments; a chunk with fewer bytes than that gets one segment for each byte */
    const uint8_t *data; /* the contents of a Read chunk; NULL for a Write chunk or a Reply chunk */

    /* From chunk_expose. */
    uint32_t exposed; /* the number of segments */
    struct rdm1_segment segments[CHUNK_MAX_SEGMENTS];
    uint8_t *memory[CHUNK_MAX_SEGMENTS]; /* each begins with its first guard */

    /* From chunk_gather. */
    uint32_t returned_count; /* of segments in the reply */
    GByteArray *returned;    /* the bytes that the reply's segments cover */
};

/*
 * Splits the chunk into segments of odd lengths, none of them 0, and exposes them. Revoke whatever the
 * result.
 */
enum link_result chunk_expose(struct chunk *chunk, struct endpoint *endpoint);
/* Takes the server's access away, and keeps the memory. */
void chunk_revoke(const struct chunk *chunk, struct endpoint *endpoint);
/* Frees the memory of a chunk that is not exposed any longer, so that it can be exposed again. */
void chunk_clear(struct chunk *chunk);

/*
 * Copies the bytes that `returned` covers. Returns false if it has segments or lengths that were not offered.
 */
bool chunk_gather(struct chunk *chunk, const struct rdm1_chunk *returned);
/* How far into the chunk the server has written: the end of the last byte that is not CHUNK_FILL. */
uint32_t chunk_extent(const struct chunk *chunk);
/* Describes the first guard that was overwritten, in a new string; NULL when all are whole. */
char *chunk_describe_overrun(const struct chunk *chunk);

#endif
