/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "crc.h"

#include <glib.h>

enum {
    /* The number of bytes processed in one step, each through its own table ("slicing by 8"). */
    SLICES = 8
};

/* A reflected CRC, with all ones as its initial value and final XOR. */
struct crc {
    uint32_t polynomial; /* with its bits reversed */
    uint32_t ones;
    gsize ready;
    uint32_t (*tables)[256];
};

static void fill_tables(const struct crc *c)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t value = byte;

        for (int bit = 0; bit < 8 * SLICES; bit++) {
            value = value >> 1 ^ (value & 1 ? c->polynomial : 0);
            c->tables[bit / 8][byte] = value;
        }
    }
}

static uint32_t update(struct crc *c, uint32_t crc, const uint8_t *bytes, size_t size)
{
    if (g_once_init_enter(&c->ready)) {
        fill_tables(c);
        g_once_init_leave(&c->ready, 1);
    }
    crc ^= c->ones;
    for (; size >= SLICES; size -= SLICES, bytes += SLICES) {
        const uint64_t before = crc;

        crc = 0;
        for (int i = 0; i < SLICES; i++)
            crc ^= c->tables[SLICES - 1 - i][(bytes[i] ^ before >> 8 * i) & 0xff];
    }
    for (; size > 0; size--)
        crc = crc >> 8 ^ c->tables[0][(*bytes++ ^ crc) & 0xff];
    return crc ^ c->ones;
}

uint32_t crc_32c(uint32_t crc, const uint8_t *bytes, size_t size)
{
    static uint32_t tables[SLICES][256];
    static struct crc castagnoli = {0x82f63b78, UINT32_MAX, .tables = tables};

    return update(&castagnoli, crc, bytes, size);
}

uint32_t crc_variant(uint32_t crc, const uint8_t *bytes, size_t size)
{
    static uint32_t tables[SLICES][256];
    static struct crc variant = {0xd008, UINT16_MAX, .tables = tables};

    return update(&variant, crc, bytes, size);
}

uint32_t crc_load(const uint8_t *bytes, size_t size)
{
    uint32_t crc = 0;

    while (size-- > 0)
        crc = crc << 8 | bytes[size];
    return crc;
}

void crc_store(uint8_t *bytes, size_t size, uint32_t crc)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(crc >> 8 * i);
}

uint32_t checksum_replacement(enum checksum_state state, uint32_t right, uint32_t mask)
{
    const uint32_t wrong = (right ^ 0x55555555) & mask;

    if (state != CHECKSUM_WRONG)
        return state == CHECKSUM_ZERO ? 0 : right;
    return wrong != 0 ? wrong : 1;
}
