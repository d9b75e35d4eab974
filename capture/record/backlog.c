/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "backlog.h"

#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "wall_clock.h"

/* In a chunk, each entry is followed by its packet's bytes. */
struct entry {
    uint64_t time;
    uint32_t kept, length;
};

G_STATIC_ASSERT(sizeof(struct entry) >= BACKLOG_HEADROOM);

struct chunk {
    size_t used;
    uint8_t bytes[BACKLOG_CHUNK];
};

struct backlog {
    int full_chunks; /* an eventfd, signalled when a chunk is full */
    size_t max_chunks;
    /*
     * Only the consumer uses these: the chunk being read, its next entry, and whether it was the last in the
     * queue.
     */
    struct chunk *current;
    size_t next;
    bool was_last;
    GMutex lock; /* guards the members below */
    GCond room;
    GQueue chunks; /* every chunk holds at least one packet */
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
    g_free(backlog->current);
    g_cond_clear(&backlog->room);
    g_mutex_clear(&backlog->lock);
    close(backlog->full_chunks);
    g_free(backlog);
}

/* The caller must hold the lock. */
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
    /* Read the clock under the lock; backlog_settled depends on that. */
    const struct entry entry = {wall_clock(), kept, length};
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

static bool has_current(const struct backlog *backlog)
{
    return backlog->current && backlog->next < backlog->current->used;
}

static bool begin_chunk(struct backlog *backlog)
{
    const bool pause = backlog->current && backlog->was_last;

    g_clear_pointer(&backlog->current, g_free);
    if (pause)
        return false;
    eventfd_read(backlog->full_chunks, &(eventfd_t){0});
    g_mutex_lock(&backlog->lock);
    backlog->current = g_queue_pop_head(&backlog->chunks);
    backlog->was_last = backlog->chunks.length == 0;
    g_cond_signal(&backlog->room);
    g_mutex_unlock(&backlog->lock);
    backlog->next = 0;
    return backlog->current != NULL;
}

bool backlog_take(struct backlog *backlog, struct rdm1_captured *packet)
{
    if (!has_current(backlog) && !begin_chunk(backlog))
        return false;

    const struct entry entry = entry_at(backlog->current, backlog->next);
    packet->ns = (int64_t)entry.time;
    packet->bytes =
        (struct rdm1_span){backlog->current->bytes + backlog->next + sizeof entry, entry.kept, entry.length};
    backlog->next += sizeof entry + entry.kept;
    return true;
}

uint64_t backlog_settled(struct backlog *backlog)
{
    if (has_current(backlog))
        return entry_at(backlog->current, backlog->next).time;
    g_mutex_lock(&backlog->lock);

    const struct chunk *oldest = g_queue_peek_head(&backlog->chunks);
    const uint64_t time = oldest ? entry_at(oldest, 0).time : wall_clock();
    g_mutex_unlock(&backlog->lock);
    return time;
}
