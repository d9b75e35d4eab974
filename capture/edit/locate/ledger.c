/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ledger.h"

#include <string.h>

enum {
    /* About as many as a message has. */
    LIKELY_RANGES = 8
};

void ledger_clear(struct ledger *ledger)
{
    g_clear_pointer(&ledger->ranges, g_array_unref);
    g_clear_pointer(&ledger->bytes, g_byte_array_unref);
}

static struct range *range_at(const struct ledger *ledger, guint index)
{
    return &g_array_index(ledger->ranges, struct range, index);
}

static bool has_bytes(const struct range *range)
{
    return range->kind == RANGE_BYTES || range->kind == RANGE_MARKER;
}

/* The index of the first range that ends after `position`. Nearly always that is one of the last, or none. */
static guint index_of(const struct ledger *ledger, int64_t position)
{
    guint low = 0, high = ledger->ranges->len;

    for (int tries = 0; tries < LIKELY_RANGES; tries++, high--)
        if (high == 0 || range_end(range_at(ledger, high - 1)) <= position)
            return high;
    while (low < high) {
        const guint middle = low + (high - low) / 2;

        if (range_end(range_at(ledger, middle)) > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

const struct range *ledger_find(const struct ledger *ledger, int64_t position)
{
    const guint index = ledger->ranges ? index_of(ledger, position) : 0;

    return ledger->ranges && index < ledger->ranges->len ? range_at(ledger, index) : NULL;
}

const struct range *ledger_at(const struct ledger *ledger, int64_t position)
{
    const struct range *range = ledger_find(ledger, position);

    return range && range->position <= position ? range : NULL;
}

/* Makes a range begin at `position`, if one lies across it. Returns the index of the first from there on. */
static guint split_at(struct ledger *ledger, int64_t position)
{
    const guint index = index_of(ledger, position);

    if (index == ledger->ranges->len || range_at(ledger, index)->position >= position)
        return index;

    struct range *front = range_at(ledger, index), back = *front;
    front->size = (uint32_t)(position - front->position);
    back.position = position;
    back.size -= front->size;
    back.offset += front->size;
    g_array_insert_val(ledger->ranges, index + 1, back);
    return index + 1;
}

void ledger_put(struct ledger *ledger, struct range range, const uint8_t *bytes)
{
    if (range.size == 0)
        return;
    if (!ledger->ranges) {
        ledger->ranges = g_array_new(FALSE, FALSE, sizeof range);
        ledger->bytes = g_byte_array_new();
    }
    range.packet = ledger->clock->packet;
    ledger->clock->growth += sizeof range;
    if (has_bytes(&range)) {
        range.offset = ledger->bytes->len;
        g_byte_array_append(ledger->bytes, bytes, range.size);
        ledger->clock->growth += range.size;
    }

    const guint count = ledger->ranges->len;
    if (count == 0 || range_end(range_at(ledger, count - 1)) <= range.position) {
        g_array_append_val(ledger->ranges, range);
        return;
    }

    const guint first = split_at(ledger, range.position), end = split_at(ledger, range_end(&range));
    if (first == end) {
        g_array_insert_val(ledger->ranges, first, range);
        return;
    }
    *range_at(ledger, first) = range;
    if (end > first + 1)
        g_array_remove_range(ledger->ranges, first + 1, end - first - 1);
}

void ledger_fill(struct ledger *ledger, int64_t position, int64_t end, enum range_kind kind)
{
    while (position < end) {
        const struct range *next = ledger_find(ledger, position);
        const int64_t gap_end = next ? CLAMP(next->position, position, end) : end;
        const int64_t resumes = next ? range_end(next) : end;

        ledger_put(ledger, (struct range){position, (uint32_t)(gap_end - position), .kind = (uint8_t)kind},
                   NULL);
        position = resumes;
    }
}

void ledger_copy(const struct ledger *ledger, int64_t position, uint32_t size, uint8_t *out)
{
    const int64_t end = position + size;

    memset(out, 0, size);
    for (const struct range *r = ledger_find(ledger, position); r && r->position < end;
         r = ledger_next(ledger, r)) {
        const int64_t from = MAX(r->position, position), to = MIN(range_end(r), end);

        if (has_bytes(r))
            memcpy(out + (from - position), ledger->bytes->data + r->offset + (from - r->position),
                   (size_t)(to - from));
    }
}

void ledger_forget(struct ledger *ledger, uint64_t packet)
{
    struct ledger old = *ledger;

    if (!old.ranges)
        return;
    ledger->ranges = g_array_sized_new(FALSE, FALSE, sizeof(struct range), old.ranges->len);
    ledger->bytes = g_byte_array_sized_new(old.bytes->len);
    for (guint i = 0; i < old.ranges->len; i++) {
        struct range range = *range_at(&old, i);

        if (range.packet < packet)
            continue;
        if (has_bytes(&range)) {
            g_byte_array_append(ledger->bytes, old.bytes->data + range.offset, range.size);
            range.offset = ledger->bytes->len - range.size;
        }
        g_array_append_val(ledger->ranges, range);
    }
    ledger_clear(&old);
    if (ledger->ranges->len == 0)
        ledger_clear(ledger);
}
