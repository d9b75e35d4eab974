/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A source of packets: a file or a pipe (reader.h), a growing file (growing.h), a network interface or an
 * adapter (record/live.h), or tshark. feed.h passes any source's items to the engine.
 */
#ifndef RDM1_FILE_SOURCE_H
#define RDM1_FILE_SOURCE_H

#include "block.h"
#include "core/captured.h"

enum source_item {
    SOURCE_END, /* the end of the source, or an error */
    SOURCE_PACKET,
    SOURCE_STATISTICS,
    SOURCE_OTHER_BLOCK, /* a section header, an interface, or a block that the engine does not read */
    SOURCE_END_OF_FILE, /* one file of a rotation has ended, and the next file follows */
    SOURCE_IDLE,        /* nothing has arrived yet; ask again later */
};

/* Each kind of source has this struct as its first member. */
struct source {
    /* The latest item of each kind, valid until source_next. feed_item sets their frame and file numbers. */
    struct rdm1_captured packet;
    struct rdm1_statistics statistics;
    uint32_t file; /* the number of the current file in its set, from 0 */

    enum source_item (*next)(struct source *source, GError **error);
    /* NULL for tshark, which provides no blocks */
    const struct pcapng_block *(*block)(struct source *source);
    void (*close)(struct source *source);
};

/* Returns the next item. `error` must not be NULL; a problem with a file has the domain FILE_ERROR. */
static inline enum source_item source_next(struct source *source, GError **error)
{
    return source->next(source, error);
}

/*
 * Returns the pcapng block of the latest item, valid until source_next. A block of a pcapng file is returned
 * unchanged, in the file's byte order; any other is built on demand.
 */
static inline const struct pcapng_block *source_block(struct source *source)
{
    return source->block(source);
}

static inline void source_close(struct source *source)
{
    source->close(source);
}

#endif
