/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "growing.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "reader.h"
#include "rotation.h"

enum {
    /*
     * How long to retry opening a file. A recorder that starts at the same time must first create the file
     * and set its owner.
     */
    OPEN_RETRY_US = 3 * G_USEC_PER_SEC
};

struct file {
    char *path; /* NULL when there is no file */
    int fd;
};

struct growing {
    struct source source;
    char *given;
    /* The next file is opened as soon as it is found, since --keep may remove it. */
    struct file current, next;
    struct source *reader; /* reads the current file; NULL between two files */
    GStringChunk *descriptions;
    gint64 failing_since; /* monotonic microseconds; 0 unless the last attempt to open a file failed */
    bool cut_short;
};

static void file_clear(struct file *file)
{
    if (file->path)
        close(file->fd);
    g_clear_pointer(&file->path, g_free);
}

/* The end of the file counts as EOF only once the recorder has started the next file. */
static ssize_t read_current(void *context, void *bytes, size_t size)
{
    const struct growing *growing = context;
    const ssize_t count = TEMP_FAILURE_RETRY(read(growing->current.fd, bytes, size));

    if (count != 0 || growing->next.path)
        return count;
    errno = EAGAIN;
    return -1;
}

static char *find_next(const struct growing *growing)
{
    const struct file *current = &growing->current;
    struct stat own, named;

    if (!current->path) {
        char *first = rotation_first(growing->given);
        return first ? first : g_strdup(growing->given);
    }
    if (fstat(current->fd, &own) != 0)
        return NULL;
    if (stat(current->path, &named) == 0 && (named.st_ino != own.st_ino || named.st_dev != own.st_dev ||
                                             own.st_size < lseek(current->fd, 0, SEEK_CUR)))
        return g_strdup(current->path);
    return rotation_next(current->path, &own);
}

/* Opens the next file of the rotation, if it exists. Returns true on success. */
static bool open_next(struct growing *growing, GError **error)
{
    g_autofree char *path = find_next(growing);
    /* Use O_NONBLOCK, because the path could be a FIFO. */
    const int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK) : -1, cause = errno;

    if (fd >= 0 || !path)
        growing->failing_since = 0;
    else if (growing->failing_since == 0)
        growing->failing_since = g_get_monotonic_time();
    else if (g_get_monotonic_time() - growing->failing_since > OPEN_RETRY_US)
        g_set_error(error, FILE_ERROR, FILE_ERROR_UNREADABLE, "cannot open %s: %s", path, g_strerror(cause));
    if (fd >= 0)
        growing->next = (struct file){g_steal_pointer(&path), fd};
    return fd >= 0;
}

static void begin_next(struct growing *growing)
{
    growing->source.file += growing->current.path != NULL;
    file_clear(&growing->current);
    growing->current = growing->next;
    growing->next.path = NULL;
    growing->reader = reader_new(&(struct file_stream){growing->current.path, read_current, growing},
                                 growing->descriptions);
}

/* An empty or truncated file does not end the rotation, because a killed recorder leaves such a file. */
static enum source_item end_current(struct growing *growing, GError **error)
{
    const bool cut_short = g_error_matches(*error, FILE_ERROR, FILE_ERROR_CUT_SHORT);

    if (cut_short || g_error_matches(*error, FILE_ERROR, FILE_ERROR_EMPTY))
        g_clear_error(error);
    if (*error)
        return SOURCE_END;
    growing->cut_short |= cut_short;
    source_close(g_steal_pointer(&growing->reader));
    return SOURCE_END_OF_FILE;
}

static enum source_item growing_next(struct source *source, GError **error)
{
    struct growing *growing = (struct growing *)source;

    if (!growing->reader && !growing->next.path && !open_next(growing, error))
        return *error ? SOURCE_END : SOURCE_IDLE;
    if (!growing->reader)
        begin_next(growing);

    enum source_item item = source_next(growing->reader, error);
    /*
     * The recorder may have written more just before it started the next file, so read the current file once
     * more.
     */
    if (item == SOURCE_IDLE && !growing->next.path && open_next(growing, error))
        item = source_next(growing->reader, error);
    if (item == SOURCE_PACKET)
        source->packet = growing->reader->packet;
    else if (item == SOURCE_STATISTICS)
        source->statistics = growing->reader->statistics;
    return item == SOURCE_END || *error ? end_current(growing, error) : item;
}

static const struct pcapng_block *growing_block(struct source *source)
{
    return source_block(((struct growing *)source)->reader);
}

static void growing_close(struct source *source)
{
    struct growing *growing = (struct growing *)source;

    if (growing->reader)
        source_close(growing->reader);
    file_clear(&growing->current);
    file_clear(&growing->next);
    g_string_chunk_free(growing->descriptions);
    g_free(growing->given);
    g_free(growing);
}

struct source *growing_open(const char *path)
{
    struct growing *growing = g_new0(struct growing, 1);

    growing->source = (struct source){.next = growing_next, .block = growing_block, .close = growing_close};
    growing->given = g_strdup(path);
    growing->descriptions = g_string_chunk_new(256);
    return &growing->source;
}

bool growing_was_cut_short(const struct source *source)
{
    return ((const struct growing *)source)->cut_short;
}
