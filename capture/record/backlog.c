/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "backlog.h"

#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* In a chunk, each is followed by its packet's bytes. */
struct entry {
    uint64_t time;
    uint32_t kept, length;
};

struct chunk {
    size_t used;
    uint8_t bytes[BACKLOG_CHUNK];
};

struct backlog {
    int full_chunks; /* an eventfd */
    size_t max_chunks;
    GMutex lock; /* of the rest */
    GCond room;
    GQueue chunks; /* none is empty */
    bool limit_lifted;
};

struct backlog *backlog_new(size_t max_chunks)
{
    const int fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);

    if (fd < 0)
        return NULL;

    struct backlog *backlog = g_new0(struct backlog, 1);
    backlog->full_chunks = fd;
    backlog->max_chunks = max_chunks;
    g_mutex_init(&backlog->lock);
    g_cond_init(&backlog->room);
    return backlog;
}

void backlog_free(struct backlog *backlog)
{
    if (!backlog)
        return;
    g_queue_clear_full(&backlog->chunks, g_free);
    g_cond_clear(&backlog->room);
    g_mutex_clear(&backlog->lock);
    close(backlog->full_chunks);
    g_free(backlog);
}

/* The lock must be held. */
static struct chunk *chunk_with_room(struct backlog *backlog, size_t size)
{
    struct chunk *chunk = g_queue_peek_tail(&backlog->chunks);

    if (chunk && chunk->used + size <= sizeof chunk->bytes)
        return chunk;
    if (chunk)
        eventfd_write(backlog->full_chunks, 1);
    while (backlog->chunks.length >= backlog->max_chunks && !backlog->limit_lifted)
        g_cond_wait(&backlog->room, &backlog->lock);
    chunk = g_new(struct chunk, 1);
    chunk->used = 0;
    g_queue_push_tail(&backlog->chunks, chunk);
    return chunk;
}

void backlog_put(struct backlog *backlog, const uint8_t *bytes, uint32_t kept, uint32_t length)
{
    g_mutex_lock(&backlog->lock);

    struct chunk *chunk = chunk_with_room(backlog, sizeof(struct entry) + kept);
    /* The clock is read under the lock, which is what makes backlog_settled true. */
    const struct entry entry = {source_now(), kept, length};
    memcpy(chunk->bytes + chunk->used, &entry, sizeof entry);
    memcpy(chunk->bytes + chunk->used + sizeof entry, bytes, kept);
    chunk->used += sizeof entry + kept;
    g_mutex_unlock(&backlog->lock);
}

void backlog_lift_limit(struct backlog *backlog, bool lifted)
{
    g_mutex_lock(&backlog->lock);
    backlog->limit_lifted = lifted;
    g_cond_signal(&backlog->room);
    g_mutex_unlock(&backlog->lock);
}

int backlog_fd(const struct backlog *backlog)
{
    return backlog->full_chunks;
}

static struct entry entry_at(const struct chunk *chunk, size_t offset)
{
    struct entry entry;

    memcpy(&entry, chunk->bytes + offset, sizeof entry);
    return entry;
}

bool backlog_take(struct backlog *backlog, source_sink *sink, void *context)
{
    eventfd_read(backlog->full_chunks, &(eventfd_t){0});
    g_mutex_lock(&backlog->lock);

    g_autofree struct chunk *chunk = g_queue_pop_head(&backlog->chunks);
    const bool more = backlog->chunks.length > 0;
    g_cond_signal(&backlog->room);
    g_mutex_unlock(&backlog->lock);

    for (size_t at = 0; chunk && at < chunk->used;) {
        const struct entry entry = entry_at(chunk, at);
        const struct pcapng_packet packet = {.time = entry.time,
                                             .data = chunk->bytes + at + sizeof entry,
                                             .data_size = entry.kept,
                                             .left_out = entry.length - entry.kept};

        if (!sink(context, &packet))
            return false;
        at += sizeof entry + entry.kept;
    }
    return more;
}

uint64_t backlog_settled(struct backlog *backlog)
{
    g_mutex_lock(&backlog->lock);

    const struct chunk *oldest = g_queue_peek_head(&backlog->chunks);
    const uint64_t time = oldest ? entry_at(oldest, 0).time : source_now();
    g_mutex_unlock(&backlog->lock);
    return time;
}
