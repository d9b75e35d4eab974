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
    uint64_t declared; /* the total length in the marks of the record's fragments so far */
    uint32_t mark;
    uint32_t mark_bytes; /* how much of the fragment's mark has been read */
    uint32_t left;       /* the bytes of the fragment that are still to be read */
    bool inside;         /* a record has begun and not ended */
};

enum record_status {
    RECORD_PARTIAL,
    RECORD_COMPLETE,
    RECORD_TOO_LONG, /* known from the mark alone; every later read gives it too */
};

struct record_piece {
    const uint8_t *bytes;
    size_t size;
};

/*
 * Consumes input up to the end of one fragment, and advances *bytes and *size. *piece is the record's next
 * part: it points into the input, and may be empty. Call this while *size is above 0.
 */
enum record_status record_read(struct record_reader *reader, const uint8_t **bytes, size_t *size,
                               struct record_piece *piece);

/* The mark of a record that is one fragment of `length` bytes, below 2 GiB. */
void record_mark_write(uint8_t mark[RECORD_MARK_SIZE], uint32_t length);

#endif
