/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Record marking: how ONC RPC delimits its messages on TCP (RFC 5531 section 11). No I/O, no allocation. */
#ifndef RDM1_LINK_RECORD_MARK_H
#define RDM1_LINK_RECORD_MARK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RECORD_MARK_SIZE = 4
};

/* Start with max_record set and the rest zero. */
struct record_reader {
    uint32_t max_record;
    uint64_t declared; /* the sum of the lengths in the record's fragment marks so far */
    uint32_t mark;
    uint32_t mark_bytes; /* the number of bytes read of the current fragment's mark */
    uint32_t left;       /* the bytes of the fragment that are still to be read */
    bool inside;         /* a record has begun and not ended */
};

enum record_status {
    RECORD_PARTIAL,
    RECORD_COMPLETE,
    RECORD_TOO_LONG, /* known from the mark alone; every later read returns it too */
};

struct record_piece {
    const uint8_t *bytes;
    size_t size;
};

/*
 * Consumes input up to the end of one fragment, and advances *bytes and *size. *piece is the record's next
 * part: it points into the input, and may be empty. Call this repeatedly while *size is above 0.
 */
enum record_status record_read(struct record_reader *reader, const uint8_t **bytes, size_t *size,
                               struct record_piece *piece);

/* Writes the mark of a single-fragment record of `length` bytes, which must be below 2 GiB. */
void record_mark_write(uint8_t mark[RECORD_MARK_SIZE], uint32_t length);

#endif
