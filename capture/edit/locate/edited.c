/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "edited.h"

#include <string.h>

#include "core/codec/xdr.h"

enum {
    /* A shorter run of zeros takes less memory as literal bytes than as its own range. */
    FEW_ZEROS = 2 * sizeof(struct range),
};

void edited_init(struct edited *e, const struct field_rules *rules)
{
    *e = (struct edited){rules, .copy = g_byte_array_new(),
                         .removed = g_array_new(FALSE, FALSE, sizeof(struct range))};
}

void edited_clear(struct edited *e)
{
    g_byte_array_unref(e->copy);
    g_array_unref(e->removed);
}

void edited_begin(struct edited *e, struct rdm1_span original, bool provisional)
{
    e->original = original;
    e->provisional = provisional;
    e->done = 0;
    e->copied = false;
    if (e->removed->len > 0)
        g_array_set_size(e->removed, 0);
}

static uint8_t *writable(struct edited *e)
{
    if (!e->copied) {
        g_byte_array_set_size(e->copy, 0);
        g_byte_array_append(e->copy, e->original.bytes, e->original.captured);
        e->copied = true;
    }
    return e->copy->data;
}

void edited_keep(struct edited *e, uint64_t end)
{
    e->done = MAX(e->done, (uint32_t)MIN(end, e->original.captured));
}

void edited_remove(struct edited *e, uint64_t end, enum range_kind kind)
{
    end = MIN(end, e->original.captured);
    if (end <= e->done)
        return;

    const struct range range = {e->done, (uint32_t)end - e->done, .kind = (uint8_t)kind};
    e->done = (uint32_t)end;
    if (e->rules->replace && range.size < FEW_ZEROS)
        memset(writable(e) + range.position, 0, range.size);
    else
        g_array_append_val(e->removed, range);
}

void edited_field(struct edited *e, uint64_t end, struct field field, enum range_kind kind)
{
    const struct field_rules *rules = e->rules;
    bool stays = rules->kept & FIELD_BIT(field.type);

    if (MIN(end, e->original.captured) <= e->done)
        return;
    if (!stays && rules->replace) {
        field.bytes = writable(e) + e->done;
        field.size = (uint32_t)MIN(end, e->original.captured) - e->done;
        field.whole = end <= e->original.captured;
        field.provisional = e->provisional;
        stays = rules->replace(rules->context, &field);
    }
    if (stays)
        edited_keep(e, end);
    else
        edited_remove(e, end, kind);
}

void edited_memory(struct edited *e, uint32_t handle_at, uint32_t address_at)
{
    if (!e->rules->replace_memory)
        return;

    uint8_t *bytes = writable(e);
    e->rules->replace_memory(e->rules->context, bytes + handle_at, address_at ? bytes + address_at : NULL);
}

void edited_set_word(struct edited *e, uint32_t at, uint32_t word)
{
    if (xdr_load32(e->original.bytes + at) != word)
        xdr_store32(writable(e) + at, word);
}

static void put(const struct edited *e, uint64_t from, uint64_t end, enum range_kind kind,
                struct byte_map *map, int64_t shift)
{
    if (from < end)
        byte_map_put(map,
                     (struct range){(int64_t)from + shift, (uint32_t)(end - from), .kind = (uint8_t)kind},
                     kind == RANGE_BYTES ? (e->copied ? e->copy->data : e->original.bytes) + from : NULL);
}

void edited_place(const struct edited *e, uint64_t from, uint32_t size, struct byte_map *map,
                  int64_t position)
{
    const struct byte_map removed = {.ranges = e->removed};
    const int64_t shift = position - (int64_t)from;
    const uint64_t end = from + size;

    for (const struct range *r = byte_map_find(&removed, (int64_t)from); r && (uint64_t)r->position < end;
         r = byte_map_next(&removed, r)) {
        put(e, from, (uint64_t)r->position, RANGE_BYTES, map, shift);
        put(e, MAX(from, (uint64_t)r->position), MIN((uint64_t)range_end(r), end), r->kind, map, shift);
        from = (uint64_t)range_end(r);
    }
    put(e, from, MIN(e->done, end), RANGE_BYTES, map, shift);
    put(e, MAX(from, e->done), end, RANGE_DATA, map, shift);
}
