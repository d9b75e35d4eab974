/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "writer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "destination.h"

enum {
    PAGE = 4096,
    HUGE_PAGE = 2 << 20,
    MIN_BLOCK = 12,
    SPARE = 256 << 10,
    /* If one direct write takes this long, the writer goes back to the page cache for a while. */
    SLOW_WRITE_US = 25000,
    SLOW_DISK_REST_US = 2 * G_USEC_PER_SEC,
    MAX_INTERRUPTIONS = 3,
};

struct pcapng_writer {
    char *name;
    int fd;
    int failure; /* the errno of the first failed write, or 0 */
    bool swapped, own_file;
    bool filled;        /* the buffer has filled since the last pcapng_writer_flush_if_slow */
    gint64 direct_from; /* the monotonic time from which the page cache may be bypassed */
    uint8_t *buffer;
    size_t used, capacity;
    uint64_t flushed, packets;
};

static bool fail(GError **error, const char *name, int number)
{
    g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(number), "cannot write to %s: %s", name,
                number == EINTR ? "nothing is reading it" : g_strerror(number));
    return false;
}

static void grow(struct pcapng_writer *writer, size_t spare)
{
    const size_t capacity =
        (PCAPNG_WRITER_BUFFER + spare + PCAPNG_MAX_PADDING) / HUGE_PAGE * HUGE_PAGE + HUGE_PAGE;
    uint8_t *buffer = aligned_alloc(HUGE_PAGE, capacity);

    if (!buffer)
        g_error("out of memory");
    /* A direct write pins each page of the buffer, so huge pages make it cheaper. */
    madvise(buffer, capacity, MADV_HUGEPAGE);
    if (writer->used)
        memcpy(buffer, writer->buffer, writer->used);
    free(writer->buffer);
    writer->buffer = buffer;
    writer->capacity = PCAPNG_WRITER_BUFFER + spare;
}

struct pcapng_writer *pcapng_writer_adopt(int fd, const char *name)
{
    struct pcapng_writer *writer = g_new0(struct pcapng_writer, 1);

    writer->name = g_strdup(name);
    writer->fd = fd;
    writer->direct_from = G_MAXINT64;
    grow(writer, SPARE);
    return writer;
}

struct pcapng_writer *pcapng_writer_open(const char *path, bool force, GError **error)
{
    struct destination destination;

    if (!destination_open(&destination, path, force ? DESTINATION_FORCE : 0, error))
        return NULL;

    struct pcapng_writer *writer = pcapng_writer_adopt(destination.fd, destination.label);
    writer->own_file = destination.created;
    destination_clear(&destination);
    return writer;
}

void pcapng_writer_bypass_cache(struct pcapng_writer *writer)
{
    if (writer->own_file)
        writer->direct_from = 0;
}

static bool cut_off(struct pcapng_writer *writer, size_t size)
{
    const off_t end = lseek(writer->fd, -(off_t)size, SEEK_CUR);

    return end >= 0 && ftruncate(writer->fd, end) == 0;
}

/*
 * Truncates the file to a block boundary, after a write that stored only the buffer's first `written` bytes.
 */
static void keep_whole_blocks(struct pcapng_writer *writer, size_t written)
{
    size_t whole = 0;

    for (size_t at = 0; at < writer->used;) {
        uint32_t type_and_size[2];

        memcpy(type_and_size, writer->buffer + at, sizeof type_and_size);
        at += writer->swapped ? __builtin_bswap32(type_and_size[1]) : type_and_size[1];
        if (at <= written)
            whole = at;
        else if (type_and_size[0] == PCAPNG_PACKET && writer->packets)
            writer->packets--;
    }
    cut_off(writer, written - whole);
    writer->flushed += whole;
}

/* Writes the buffer, except its first `written` bytes, which are already in the file. */
static void drain(struct pcapng_writer *writer, size_t written)
{
    for (int interruptions = 0; written < writer->used && !writer->failure;) {
        const ssize_t count = write(writer->fd, writer->buffer + written, writer->used - written);

        if (count >= 0) {
            written += (size_t)count;
            interruptions = 0;
        } else if (errno == EAGAIN && poll(&(struct pollfd){writer->fd, POLLOUT, 0}, 1, -1) > 0) {
            continue; /* the pipe's creator has made it non-blocking */
        } else if (errno != EINTR || ++interruptions == MAX_INTERRUPTIONS) {
            writer->failure = errno;
        }
    }
    if (written < writer->used)
        keep_whole_blocks(writer, written);
    else
        writer->flushed += written;
    writer->used = 0;
}

static uint8_t *store(uint8_t *at, uint32_t word)
{
    memcpy(at, &word, sizeof word);
    return at + sizeof word;
}

/*
 * A direct write must end on a page boundary. A padding block makes that a block boundary too, so the file
 * stays valid if the process is killed.
 */
static void pad_to_page(struct pcapng_writer *writer)
{
    const size_t missing = -pcapng_writer_size(writer) % PAGE;
    const uint32_t size = (uint32_t)(missing && missing < MIN_BLOCK ? missing + PAGE : missing);
    uint8_t *block = writer->buffer + writer->used;

    if (!size)
        return;
    memset(block, 0, size);
    store(store(block, PCAPNG_PADDING), size);
    store(block + size - sizeof size, size);
    writer->used += size;
}

/*
 * Returns the number of bytes that O_DIRECT wrote. The caller writes the rest normally, which reports any
 * error.
 */
static size_t write_direct(struct pcapng_writer *writer, gint64 start)
{
    const ssize_t count =
        fcntl(writer->fd, F_SETFL, O_DIRECT) == 0 ? write(writer->fd, writer->buffer, writer->used) : -1;
    const gint64 end = g_get_monotonic_time();

    fcntl(writer->fd, F_SETFL, 0);
    if (count != (ssize_t)writer->used)
        writer->direct_from = G_MAXINT64;
    else if (end - start > SLOW_WRITE_US)
        writer->direct_from = end + SLOW_DISK_REST_US;
    return (size_t)MAX(count, 0);
}

static void drain_full(struct pcapng_writer *writer)
{
    const gint64 now = g_get_monotonic_time();
    const bool direct = now >= writer->direct_from;

    if (direct)
        pad_to_page(writer);
    drain(writer, direct && writer->flushed % PAGE == 0 ? write_direct(writer, now) : 0);
    writer->filled = true;
}

/* Reserves buffer space for one block. Returns NULL after a failure. */
static uint8_t *claim(struct pcapng_writer *writer, size_t size)
{
    if (G_UNLIKELY(writer->used >= PCAPNG_WRITER_BUFFER))
        drain_full(writer);
    if (G_UNLIKELY(writer->failure))
        return NULL;
    if (G_UNLIKELY(writer->used + size > writer->capacity))
        grow(writer, size);
    writer->used += size;
    return writer->buffer + writer->used - size;
}

bool pcapng_write_block(struct pcapng_writer *writer, const struct pcapng_block *block)
{
    /* The buffer holds only one byte order at a time, so that its blocks can be walked after a failure. */
    if (block->swapped != writer->swapped)
        drain(writer, 0);
    writer->swapped = block->swapped;

    uint8_t *space = claim(writer, block->bytes->len);
    if (space)
        memcpy(space, block->bytes->data, block->bytes->len);
    return space != NULL;
}

static bool write_with_options(struct pcapng_writer *writer, uint32_t interface,
                               const struct rdm1_captured *packet)
{
    struct pcapng_block block = {0};

    pcapng_begin_packet(&block, interface, (uint64_t)packet->ns, packet->bytes);
    pcapng_put_text_option(&block, PCAPNG_OPT_COMMENT, packet->excerpt);
    if (packet->dropped > 0)
        pcapng_put_count_option(&block, PCAPNG_EPB_DROPCOUNT, packet->dropped);
    pcapng_end_options(&block);
    pcapng_end(&block);

    const bool ok = pcapng_write_block(writer, &block);
    pcapng_block_clear(&block);
    return ok;
}

bool pcapng_write_captured(struct pcapng_writer *writer, uint32_t interface,
                           const struct rdm1_captured *packet)
{
    if (G_UNLIKELY(packet->excerpt || packet->dropped > 0))
        return write_with_options(writer, interface, packet);

    const struct rdm1_span *bytes = &packet->bytes;
    const uint64_t time = (uint64_t)packet->ns;
    const uint32_t size =
        (uint32_t)(PCAPNG_PACKET_DATA + pcapng_padded(bytes->captured) + PCAPNG_TRAILER_SIZE);
    uint8_t *at = claim(writer, size);

    if (!at)
        return false;
    /* Zero the last word of the data first: the bytes that the packet does not overwrite are the padding. */
    store(store(at + size - 2 * sizeof size, 0), size);
    at = store(store(at, PCAPNG_PACKET), size);
    at = store(at, interface);
    at = store(store(at, (uint32_t)(time >> 32)), (uint32_t)time);
    memcpy(store(store(at, bytes->captured), bytes->length), bytes->bytes, bytes->captured);
    writer->packets++;
    return true;
}

bool pcapng_writer_flush(struct pcapng_writer *writer, GError **error)
{
    drain(writer, 0);
    return !writer->failure || fail(error, writer->name, writer->failure);
}

bool pcapng_writer_flush_if_slow(struct pcapng_writer *writer, GError **error)
{
    const bool busy = writer->filled && !writer->failure;

    writer->filled = false;
    return busy || pcapng_writer_flush(writer, error);
}

static bool read_word(const struct pcapng_writer *writer, uint64_t offset, uint32_t *word)
{
    return pread(writer->fd, word, sizeof *word, (off_t)offset) == sizeof *word;
}

bool pcapng_writer_make_room(struct pcapng_writer *writer, size_t size)
{
    for (size_t freed = 0; freed < size;) {
        uint32_t length = 0, type = 0;

        if (!read_word(writer, writer->flushed - PCAPNG_TRAILER_SIZE, &length) ||
            !read_word(writer, writer->flushed - length, &type) ||
            (type != PCAPNG_PACKET && type != PCAPNG_PADDING && type != PCAPNG_STATISTICS) ||
            !cut_off(writer, length))
            return false;
        writer->flushed -= length;
        writer->packets -= type == PCAPNG_PACKET;
        freed += length;
    }
    writer->failure = 0;
    return true;
}

uint64_t pcapng_writer_size(const struct pcapng_writer *writer)
{
    return writer->flushed + writer->used;
}

uint64_t pcapng_writer_packets(const struct pcapng_writer *writer)
{
    return writer->packets;
}

int pcapng_writer_fd(const struct pcapng_writer *writer)
{
    return writer->fd;
}

bool pcapng_writer_close(struct pcapng_writer *writer, GError **error)
{
    bool ok = pcapng_writer_flush(writer, error);

    /* NFS may report a full disk only at close. */
    if (close(writer->fd) != 0 && ok)
        ok = fail(error, writer->name, errno);
    free(writer->buffer);
    g_free(writer->name);
    g_free(writer);
    return ok;
}
