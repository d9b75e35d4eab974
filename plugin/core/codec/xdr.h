/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Big-endian words (RFC 4506). The loads and stores do not check bounds; the cursor does. */
#ifndef RDM1_CODEC_XDR_H
#define RDM1_CODEC_XDR_H

#include <stdbool.h>
#include <stdint.h>

enum {
    XDR_WORD = 4
};

static inline uint16_t xdr_load16(const uint8_t *p)
{
    return (uint16_t)(p[0] << 8 | p[1]);
}

static inline uint32_t xdr_load32(const uint8_t *p)
{
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

static inline uint64_t xdr_load64(const uint8_t *p)
{
    return (uint64_t)xdr_load32(p) << 32 | xdr_load32(p + XDR_WORD);
}

static inline void xdr_store32(uint8_t *p, uint32_t word)
{
    p[0] = (uint8_t)(word >> 24);
    p[1] = (uint8_t)(word >> 16);
    p[2] = (uint8_t)(word >> 8);
    p[3] = (uint8_t)word;
}

static inline uint64_t xdr_round_up(uint64_t length)
{
    return (length + XDR_WORD - 1) & ~(uint64_t)(XDR_WORD - 1);
}

/*
 * A cursor may move past the end, where every word reads as 0. Check xdr_inside before relying on what was
 * read.
 */
struct xdr_cursor {
    const uint8_t *bytes;
    uint64_t size, at;
};

static inline bool xdr_inside(const struct xdr_cursor *cursor)
{
    return cursor->at <= cursor->size;
}

static inline uint32_t xdr_next(struct xdr_cursor *cursor)
{
    cursor->at += XDR_WORD;
    return xdr_inside(cursor) ? xdr_load32(cursor->bytes + cursor->at - XDR_WORD) : 0;
}

static inline void xdr_skip_opaque(struct xdr_cursor *cursor)
{
    uint32_t length = xdr_next(cursor);

    cursor->at += xdr_round_up(length);
}

#endif
