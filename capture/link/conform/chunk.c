/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "chunk.h"

#include <sys/mman.h>

#include "core/base/printable.h"

enum {
    GUARD_SIZE = 256
};

static uint32_t memory_size(uint32_t length)
{
    return length + 2 * GUARD_SIZE;
}

/*
 * Memory registration works on whole pages. Each segment gets its own pages, so that no other data of this
 * process is exposed with it.
 */
static uint8_t *allocate(uint32_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED)
        g_error("cannot allocate %u bytes", size);
    return memset(memory, CHUNK_FILL, size);
}

enum link_result chunk_expose(struct chunk *chunk, struct endpoint *endpoint)
{
    /* RFC 8166 allows a segment of length 0, but deployed servers crash on one. */
    uint32_t count = MIN(MIN(chunk->count, CHUNK_MAX_SEGMENTS), chunk->size);

    for (uint32_t at = 0; chunk->exposed < count;) {
        uint32_t length = chunk->exposed + 1 < count ? (chunk->size / count - 1) | 1 : chunk->size - at;
        uint8_t *memory = allocate(memory_size(length));
        struct rdm1_segment whole;

        if (chunk->data)
            memcpy(memory + GUARD_SIZE, chunk->data + at, length);

        enum link_result result =
            endpoint_expose(endpoint, memory, memory_size(length),
                            chunk->data ? ENDPOINT_PEER_READS : ENDPOINT_PEER_WRITES, &whole);
        if (result != LINK_OK) {
            munmap(memory, memory_size(length));
            return result;
        }
        chunk->memory[chunk->exposed] = memory;
        chunk->segments[chunk->exposed++] =
            (struct rdm1_segment){whole.handle, length, whole.offset + GUARD_SIZE};
        at += length;
    }
    return LINK_OK;
}

void chunk_revoke(const struct chunk *chunk, struct endpoint *endpoint)
{
    for (uint32_t i = 0; i < chunk->exposed; i++)
        endpoint_revoke(endpoint, chunk->segments[i].handle);
}

void chunk_clear(struct chunk *chunk)
{
    for (uint32_t i = 0; i < chunk->exposed; i++)
        munmap(chunk->memory[i], memory_size(chunk->segments[i].length));
    g_clear_pointer(&chunk->returned, g_byte_array_unref);
    chunk->exposed = chunk->returned_count = 0;
}

bool chunk_gather(struct chunk *chunk, const struct rdm1_chunk *returned)
{
    chunk->returned = g_byte_array_new();
    chunk->returned_count = returned->count;
    for (uint32_t i = 0; i < returned->count; i++) {
        uint32_t length = rdm1_chunk_segment(returned, i).length;

        if (i >= chunk->exposed || length > chunk->segments[i].length)
            return false;
        g_byte_array_append(chunk->returned, chunk->memory[i] + GUARD_SIZE, length);
    }
    return true;
}

static uint32_t end_of_writes(const uint8_t *bytes, uint32_t size)
{
    while (size > 0 && bytes[size - 1] == CHUNK_FILL)
        size--;
    return size;
}

uint32_t chunk_extent(const struct chunk *chunk)
{
    uint32_t extent = 0;

    for (uint32_t i = 0, at = 0; i < chunk->exposed; at += chunk->segments[i++].length) {
        uint32_t end = end_of_writes(chunk->memory[i] + GUARD_SIZE, chunk->segments[i].length);
        extent = end > 0 ? at + end : extent;
    }
    return extent;
}

char *chunk_describe_overrun(const struct chunk *chunk)
{
    for (uint32_t i = 0; i < chunk->exposed; i++) {
        uint32_t length = chunk->segments[i].length;
        uint32_t past = end_of_writes(chunk->memory[i] + GUARD_SIZE + length, GUARD_SIZE);

        if (end_of_writes(chunk->memory[i], GUARD_SIZE) > 0)
            return g_strdup_printf("before the start of segment %u", i + 1);
        if (past > 0)
            return g_strdup_printf("%u byte%s past the end of segment %u, which has %u", past,
                                   rdm1_plural(past), i + 1, length);
    }
    return NULL;
}
