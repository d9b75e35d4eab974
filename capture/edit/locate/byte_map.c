/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "byte_map.h"

#include <string.h>

enum {
    /* The typical number of ranges in a message. */
    LIKELY_RANGES = 8
};

void byte_map_clear(struct byte_map *map)
{
    g_clear_pointer(&map->ranges, g_array_unref);
    g_clear_pointer(&map->bytes, g_byte_array_unref);
}

static struct range *range_at(const struct byte_map *map, guint index)
{
    return &g_array_index(map->ranges, struct range, index);
}

static struct range *last_range(const struct byte_map *map)
{
    return map->ranges && map->ranges->len > 0 ? range_at(map, map->ranges->len - 1) : NULL;
}

static bool has_bytes(const struct range *range)
{
    return range->kind == RANGE_BYTES || range->kind == RANGE_MARKER;
}

/*
 * Returns the index of the first range that ends after `position`. It is nearly always near the end, so
 * search backwards first.
 */
static guint index_of(const struct byte_map *map, int64_t position)
{
    guint low = 0, high = map->ranges->len;

    for (int tries = 0; tries < LIKELY_RANGES; tries++, high--)
        if (high == 0 || range_end(range_at(map, high - 1)) <= position)
            return high;
    while (low < high) {
        const guint middle = low + (high - low) / 2;

        if (range_end(range_at(map, middle)) > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const struct range *byte_map_find(const struct byte_map *map, int64_t position)
{
    const guint index = map->ranges ? index_of(map, position) : 0;

    return map->ranges && index < map->ranges->len ? range_at(map, index) : NULL;
}

const struct range *byte_map_at(const struct byte_map *map, int64_t position)
{
    const struct range *range = byte_map_find(map, position);

    return range && range->position <= position ? range : NULL;
}

/*
 * Splits the range that spans `position`, if any. Returns the index of the first range at or after
 * `position`.
 */
static guint split_at(struct byte_map *map, int64_t position)
{
    const guint index = index_of(map, position);

    if (index == map->ranges->len || range_at(map, index)->position >= position)
        return index;

    struct range *front = range_at(map, index), back = *front;
    front->size = (uint32_t)(position - front->position);
    back.position = position;
    back.size -= front->size;
    back.offset += front->size;
    g_array_insert_val(map->ranges, index + 1, back);
    return index + 1;
}

static bool continues(const struct range *before, const struct range *range)
{
    return before->kind == RANGE_BYTES && range->kind == RANGE_BYTES && before->packet == range->packet &&
           range_end(before) == range->position && before->offset + before->size == range->offset;
}

/* Returns the entry for a new range between two positions, in place of any ranges there. */
static struct range *make_entry(struct byte_map *map, int64_t position, int64_t end)
{
    const struct range *last = last_range(map);

    if (!last || range_end(last) <= position) {
        g_array_set_size(map->ranges, map->ranges->len + 1);
        return last_range(map);
    }

    const guint first = split_at(map, position), after = split_at(map, end);
    if (first == after)
        g_array_insert_vals(map->ranges, first, &(struct range){0}, 1);
    else if (after > first + 1)
        g_array_remove_range(map->ranges, first + 1, after - first - 1);
    return range_at(map, first);
}

void byte_map_put(struct byte_map *map, struct range range, const uint8_t *bytes)
{
    if (range.size == 0)
        return;
    if (!map->ranges) {
        map->ranges = g_array_new(FALSE, FALSE, sizeof range);
        map->bytes = g_byte_array_new();
    }
    range.packet = map->clock->packet;
    map->clock->growth += sizeof range;
    if (has_bytes(&range)) {
        range.offset = map->bytes->len;
        g_byte_array_append(map->bytes, bytes, range.size);
        map->clock->growth += range.size;
    }

    struct range *last = last_range(map);
    if (last && continues(last, &range))
        last->size += range.size;
    else
        *make_entry(map, range.position, range_end(&range)) = range;
}

void byte_map_retract(struct byte_map *map, int64_t position, int64_t end)
{
    const struct range *last = last_range(map);

    if (last && last->position == position && range_end(last) == end)
        g_array_set_size(map->ranges, map->ranges->len - 1);
}

void byte_map_fill(struct byte_map *map, int64_t position, int64_t end, enum range_kind kind)
{
    while (position < end) {
        const struct range *next = byte_map_find(map, position);
        const int64_t gap_end = next ? CLAMP(next->position, position, end) : end;
        const int64_t resumes = next ? range_end(next) : end;

        byte_map_put(map, (struct range){position, (uint32_t)(gap_end - position), .kind = (uint8_t)kind},
                     NULL);
        position = resumes;
    }
}

void byte_map_copy(const struct byte_map *map, int64_t position, uint32_t size, uint8_t *out)
{
    const int64_t end = position + size;

    memset(out, 0, size);
    for (const struct range *r = byte_map_find(map, position); r && r->position < end;
         r = byte_map_next(map, r)) {
        const int64_t from = MAX(r->position, position), to = MIN(range_end(r), end);

        if (has_bytes(r))
            memcpy(out + (from - position), map->bytes->data + r->offset + (from - r->position),
                   (size_t)(to - from));
    }
}

/*
 * The bytes were appended in the order of their packets, so those that stay are the last ones. What stays is
 * copied to new arrays, since GLib's arrays never shrink.
 */
void byte_map_forget(struct byte_map *map, uint64_t packet)
{
    struct byte_map old = *map;
    guint kept = 0;

    if (!old.ranges)
        return;

    guint first_byte = old.bytes->len;
    for (guint i = 0; i < old.ranges->len; i++) {
        const struct range *range = range_at(&old, i);

        if (range->packet < packet)
            continue;
        first_byte = has_bytes(range) ? MIN(first_byte, range->offset) : first_byte;
        *range_at(&old, kept++) = *range;
    }
    *map = (struct byte_map){.clock = old.clock};
    if (kept > 0) {
        map->ranges =
            g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(struct range)), old.ranges->data, kept);
        map->bytes = g_byte_array_append(g_byte_array_new(), old.bytes->data + first_byte,
                                         old.bytes->len - first_byte);
    }
    for (guint i = 0; i < kept; i++)
        range_at(map, i)->offset -= has_bytes(range_at(map, i)) ? first_byte : 0;
    byte_map_clear(&old);
}
