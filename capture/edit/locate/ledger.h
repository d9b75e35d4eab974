/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What is known of the bytes that one side sent, by their position in its sequence space. Every packet is
 * written from the ledger, so a retransmission comes out like its original however it was segmented.
 */
#ifndef RDM1_LOCATE_LEDGER_H
#define RDM1_LOCATE_LEDGER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum range_kind {
    RANGE_BYTES,   /* the ledger has them, as they are to be written */
    RANGE_ZEROS,   /* removed, but a cut there would hide something from the analysis */
    RANGE_DATA,    /* removed, and the packet may be cut there */
    RANGE_SKIPPED, /* in no record; written like RANGE_ZEROS */
    RANGE_MARKER,  /* MPA's; like RANGE_BYTES, but no reason to keep a packet's tail */
    RANGE_CRC,     /* the padding and the CRC of an FPDU */
    /* Parts of messages that have not been read yet. One that stays so is written like RANGE_DATA. */
    RANGE_SEND,
    RANGE_LONG_CALL,
    RANGE_LONG_REPLY,
};

struct range {
    int64_t position;
    uint32_t size;
    uint32_t
        offset;   /* of its first byte: in the ledger's bytes, or in the message or FPDU that it is part of */
    uint64_t key; /* the number of a Send, of a long message, or what fpdus.c knows of a payload or CRC */
    uint64_t packet; /* that was current when it was put */
    uint8_t kind;
    uint8_t checksum; /* of a RANGE_CRC: an enum checksum_state */
};

/* Shared by all ledgers of a capture. */
struct ledger_clock {
    uint64_t packet; /* a count, since frame numbers wrap in a long live capture */
    size_t growth;   /* bytes of memory that were taken since the owner last set this to 0 */
};

struct ledger {
    struct ledger_clock *clock;
    GArray *ranges; /* in order and without overlap; NULL before the first */
    GByteArray *bytes;
};

void ledger_clear(struct ledger *ledger);

/* Replaces whatever was known of these positions. `bytes` is for RANGE_BYTES and RANGE_MARKER. */
void ledger_put(struct ledger *ledger, struct range range, const uint8_t *bytes);
/* Gives this kind to the positions of which nothing is known. */
void ledger_fill(struct ledger *ledger, int64_t position, int64_t end, enum range_kind kind);

/* The first range that ends after `position`, or NULL. A pointer lasts until the ledger changes. */
const struct range *ledger_find(const struct ledger *ledger, int64_t position);
/* The range that holds this position, or NULL. */
const struct range *ledger_at(const struct ledger *ledger, int64_t position);

static inline int64_t range_end(const struct range *range)
{
    return range->position + range->size;
}

static inline const struct range *ledger_next(const struct ledger *ledger, const struct range *range)
{
    return range + 1 < &g_array_index(ledger->ranges, struct range, ledger->ranges->len) ? range + 1 : NULL;
}

/* Copies the kept bytes and the markers among these positions to `out`, with zeros between them. */
void ledger_copy(const struct ledger *ledger, int64_t position, uint32_t size, uint8_t *out);

/* Forgets the ranges that were put before this packet. */
void ledger_forget(struct ledger *ledger, uint64_t packet);

#endif
