/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A byte map says how to write each byte that one side sent, by the byte's position in its sequence space.
 * Every output packet is built from the map, so a retransmission is edited like its original, however it was
 * segmented.
 */
#ifndef RDM1_LOCATE_BYTE_MAP_H
#define RDM1_LOCATE_BYTE_MAP_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum range_kind {
    RANGE_BYTES, /* kept or replaced: the map stores the bytes to write */
    /* Removed, but written as zeros, since truncating here would hide something from the analysis. */
    RANGE_ZEROS,
    RANGE_DATA,    /* removed, and the packet may be truncated here */
    RANGE_SKIPPED, /* the bytes belong to no record; written like RANGE_ZEROS */
    RANGE_MARKER,  /* an MPA marker; like RANGE_BYTES, but it does not prevent truncation */
    RANGE_CRC,     /* the padding and the CRC of an FPDU */
    /*
     * Parts of messages that have not been decoded yet. A part that stays undecoded is written like
     * RANGE_DATA.
     */
    RANGE_SEND,
    RANGE_LONG_CALL,
    RANGE_LONG_REPLY,
};

struct range {
    int64_t position;
    uint32_t size;
    /* The first byte's offset in the map's `bytes`, or in the message or FPDU that the range is part of. */
    uint32_t offset;
    uint64_t key;    /* identifies the Send, the long message, or the tagged payload or CRC (see fpdus.c) */
    uint64_t packet; /* the packet count when the range was added */
    uint8_t kind;
    uint8_t checksum; /* for RANGE_CRC: an enum checksum_state */
};

/* The counters that all byte maps of a capture share, to decide when to discard old ranges. */
struct byte_map_clock {
    uint64_t packet; /* a packet count, because frame numbers wrap in a long live capture */
    size_t growth;   /* the bytes of memory allocated since the owner last reset this to 0 */
};

struct byte_map {
    struct byte_map_clock *clock;
    GArray *ranges; /* sorted and without overlap; NULL before the first */
    GByteArray *bytes;
};

void byte_map_clear(struct byte_map *map);

/*
 * Adds a range, which replaces any earlier ranges at its positions. `bytes` is for RANGE_BYTES and
 * RANGE_MARKER.
 */
void byte_map_put(struct byte_map *map, struct range range, const uint8_t *bytes);
/* Removes the last range if it is exactly this one, so that its replacements are appended, which is quick. */
void byte_map_retract(struct byte_map *map, int64_t position, int64_t end);
/* Adds ranges of `kind` in the gaps between `position` and `end`. */
void byte_map_fill(struct byte_map *map, int64_t position, int64_t end, enum range_kind kind);

/* Returns the first range that ends after `position`, or NULL. The pointer is valid until the map changes. */
const struct range *byte_map_find(const struct byte_map *map, int64_t position);
/* Returns the range that holds `position`, or NULL. */
const struct range *byte_map_at(const struct byte_map *map, int64_t position);

static inline int64_t range_end(const struct range *range)
{
    return range->position + range->size;
}

static inline const struct range *byte_map_next(const struct byte_map *map, const struct range *range)
{
    return range + 1 < &g_array_index(map->ranges, struct range, map->ranges->len) ? range + 1 : NULL;
}

/* Copies `size` bytes from `position` to `out`: the kept bytes and markers, with zeros everywhere else. */
void byte_map_copy(const struct byte_map *map, int64_t position, uint32_t size, uint8_t *out);

/* Discards the ranges that were added before packet count `packet`. */
void byte_map_forget(struct byte_map *map, uint64_t packet);

#endif
