/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where packets come from: a file or a pipe (reader.h), a file that grows (growing.h), a network interface or
 * an adapter (record/live.h), or tshark. feed.h passes what any source gives to the engine.
 */
#ifndef RDM1_FILE_SOURCE_H
#define RDM1_FILE_SOURCE_H

#include "block.h"
#include "core/captured.h"

enum source_item {
    SOURCE_END, /* of the source, or an error */
    SOURCE_PACKET,
    SOURCE_STATISTICS,
    SOURCE_OTHER_BLOCK, /* a section header, an interface, or a block that the engine does not read */
    SOURCE_END_OF_FILE, /* one file of a rotation has ended, and the next file follows */
    SOURCE_IDLE,        /* nothing has arrived yet; ask again later */
};

/* The first member of each kind's own struct. */
struct source {
    /* The latest item of each kind, valid until source_next. feed_item numbers their frame and file. */
    struct rdm1_captured packet;
    struct rdm1_statistics statistics;
    uint32_t file; /* the number of the current file in its set, from 0 */

    enum source_item (*next)(struct source *source, GError **error);
    const struct pcapng_block *(*block)(struct source *source); /* NULL for tshark, which gives no blocks */
    void (*close)(struct source *source);
};

/* `error` must not be NULL. An error of the domain FILE_ERROR says what is wrong with a file. */
static inline enum source_item source_next(struct source *source, GError **error)
{
    return source->next(source, error);
}

/*
 * The pcapng block of the latest packet, statistics or other block, valid until source_next. A block of a
 * pcapng file comes byte for byte, in the file's byte order; any other is built on demand.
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
