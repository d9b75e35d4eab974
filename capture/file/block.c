/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "block.h"

#include <string.h>

void pcapng_block_clear(struct pcapng_block *block)
{
    g_clear_pointer(&block->bytes, g_byte_array_unref);
}

static void put(struct pcapng_block *block, const void *bytes, size_t size)
{
    g_byte_array_append(block->bytes, bytes, (guint)size);
}

static void put16(struct pcapng_block *block, uint16_t value)
{
    value = block->swapped ? __builtin_bswap16(value) : value;
    put(block, &value, sizeof value);
}

void pcapng_put32(struct pcapng_block *block, uint32_t value)
{
    value = block->swapped ? __builtin_bswap32(value) : value;
    put(block, &value, sizeof value);
}

/* A timestamp's high word comes first in either byte order. */
void pcapng_put_time(struct pcapng_block *block, uint64_t time)
{
    pcapng_put32(block, (uint32_t)(time >> 32));
    pcapng_put32(block, (uint32_t)time);
}

void pcapng_put_padded(struct pcapng_block *block, const void *bytes, size_t size)
{
    put(block, bytes, size);
    put(block, "\0\0\0", pcapng_padded(size) - size);
}

void pcapng_begin(struct pcapng_block *block, uint32_t type)
{
    if (!block->bytes)
        block->bytes = g_byte_array_new();
    g_byte_array_set_size(block->bytes, 0);
    pcapng_put32(block, type);
    pcapng_put32(block, 0);
}

void pcapng_begin_section(struct pcapng_block *block)
{
    const int64_t unknown_length = -1;

    pcapng_begin(block, PCAPNG_SECTION);
    pcapng_put32(block, PCAPNG_BYTE_ORDER_MAGIC);
    put16(block, 1);
    put16(block, 0);
    put(block, &unknown_length, sizeof unknown_length);
}

void pcapng_begin_interface(struct pcapng_block *block, uint16_t link_type, uint32_t snaplen)
{
    pcapng_begin(block, PCAPNG_INTERFACE);
    put16(block, link_type);
    put16(block, 0);
    pcapng_put32(block, snaplen);
}

void pcapng_begin_packet(struct pcapng_block *block, uint32_t interface, uint64_t time,
                         struct rdm1_span bytes)
{
    pcapng_begin(block, PCAPNG_PACKET);
    pcapng_put32(block, interface);
    pcapng_put_time(block, time);
    pcapng_put_packet(block, bytes);
}

void pcapng_put_packet(struct pcapng_block *block, struct rdm1_span bytes)
{
    pcapng_put32(block, bytes.captured);
    pcapng_put32(block, bytes.length);
    pcapng_put_padded(block, bytes.bytes, bytes.captured);
}

void pcapng_put_option(struct pcapng_block *block, uint16_t code, const void *value, size_t size)
{
    size = MIN(size, PCAPNG_MAX_OPTION);
    put16(block, code);
    put16(block, (uint16_t)size);
    pcapng_put_padded(block, value, size);
}

void pcapng_put_text_option(struct pcapng_block *block, uint16_t code, const char *text)
{
    if (!text)
        return;

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    pcapng_put_option(block, code, valid, strlen(valid));
}

void pcapng_put_count_option(struct pcapng_block *block, uint16_t code, uint64_t count)
{
    count = block->swapped ? __builtin_bswap64(count) : count;
    pcapng_put_option(block, code, &count, sizeof count);
}

void pcapng_put_time_option(struct pcapng_block *block, uint16_t code, uint64_t time)
{
    put16(block, code);
    put16(block, sizeof time);
    pcapng_put_time(block, time);
}

void pcapng_end_options(struct pcapng_block *block)
{
    pcapng_put32(block, 0);
}

void pcapng_end(struct pcapng_block *block)
{
    pcapng_put32(block, block->bytes->len + PCAPNG_TRAILER_SIZE);
    memcpy(block->bytes->data + 4, block->bytes->data + block->bytes->len - PCAPNG_TRAILER_SIZE,
           PCAPNG_TRAILER_SIZE);
}

uint16_t pcapng_get16(const struct pcapng_block *block, size_t offset)
{
    uint16_t value;

    memcpy(&value, block->bytes->data + offset, sizeof value);
    return block->swapped ? __builtin_bswap16(value) : value;
}

uint32_t pcapng_get32(const struct pcapng_block *block, size_t offset)
{
    uint32_t value;

    memcpy(&value, block->bytes->data + offset, sizeof value);
    return block->swapped ? __builtin_bswap32(value) : value;
}

uint64_t pcapng_get64(const struct pcapng_block *block, size_t offset)
{
    uint64_t value;

    memcpy(&value, block->bytes->data + offset, sizeof value);
    return block->swapped ? __builtin_bswap64(value) : value;
}

bool pcapng_next_option(const struct pcapng_block *block, struct pcapng_option *option)
{
    const size_t end = block->bytes->len - PCAPNG_TRAILER_SIZE;

    option->offset = option->next + 4;
    if (option->offset > end)
        return false;
    option->code = pcapng_get16(block, option->next);
    option->size = pcapng_get16(block, option->next + 2);
    option->value = block->bytes->data + option->offset;
    option->next = option->offset + pcapng_padded(option->size);
    option->overruns = option->code != 0 && option->next > end;
    return option->code != 0 && !option->overruns;
}
