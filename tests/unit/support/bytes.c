/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "bytes.h"

static uint8_t *room(struct bytes *bytes, size_t size)
{
    uint8_t *data = scratch_keep(g_malloc0(MAX(size, 1)), g_free);

    *bytes = (struct bytes){data, (uint32_t)size};
    return data;
}

struct bytes bytes_of(const void *data, size_t size)
{
    return joined(&(struct bytes){data, (uint32_t)size}, 1);
}

struct bytes numbers(size_t width, const uint32_t *values, size_t count)
{
    struct bytes bytes;
    uint8_t *data = room(&bytes, width * count);

    for (size_t at = 0; at < bytes.size; at++)
        data[at] = (uint8_t)(values[at / width] >> 8 * (width - 1 - at % width));
    return bytes;
}

struct bytes joined(const struct bytes *parts, size_t count)
{
    struct bytes bytes;
    size_t size = 0;

    for (size_t i = 0; i < count; i++)
        size += parts[i].size;

    uint8_t *next = room(&bytes, size);
    for (size_t i = 0; i < count; i++)
        next = parts[i].size > 0 ? mempcpy(next, parts[i].data, parts[i].size) : next;
    return bytes;
}

struct bytes joined_to_end(const struct bytes *parts)
{
    size_t count = 0;

    while (parts[count].size != END_OF_PARTS)
        count++;
    return joined(parts, count);
}

struct bytes zeros(uint32_t size)
{
    struct bytes bytes;

    room(&bytes, size);
    return bytes;
}

struct bytes file_data(uint32_t size)
{
    struct bytes bytes;
    uint8_t *data = room(&bytes, size);

    for (uint32_t at = 0; at < size; at++)
        data[at] = (uint8_t)(1 + (at + at / 251 * 7) % 251);
    return bytes;
}

struct bytes repeated(struct bytes bytes, uint32_t times)
{
    struct bytes all;
    uint8_t *next = room(&all, (size_t)bytes.size * times);

    for (uint32_t i = 0; i < times; i++)
        next = mempcpy(next, bytes.data, bytes.size);
    return all;
}

struct bytes first(struct bytes bytes, uint32_t count)
{
    return bytes_of(bytes.data, MIN(count, bytes.size));
}

struct bytes after(struct bytes bytes, uint32_t count)
{
    return count < bytes.size ? bytes_of(bytes.data + count, bytes.size - count) : NO_BYTES;
}

struct bytes filled(struct bytes bytes, uint32_t size)
{
    return JOIN(bytes, zeros(size - MIN(size, bytes.size)));
}

struct bytes padded(struct bytes bytes)
{
    return filled(bytes, (bytes.size + 3) / 4 * 4);
}

struct bytes patched(struct bytes bytes, uint32_t at, struct bytes patch)
{
    return JOIN(first(bytes, at), patch, after(bytes, at + patch.size));
}

struct rdm1_span whole(struct bytes bytes)
{
    return (struct rdm1_span){bytes.data, bytes.size, bytes.size};
}

struct rdm1_span cut(struct bytes bytes, uint32_t captured)
{
    struct bytes start = first(bytes, captured);

    return (struct rdm1_span){start.data, start.size, bytes.size};
}
