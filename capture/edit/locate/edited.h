/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Applies the field rules to one message or header, from its first byte to its last. Each step handles the
 * bytes up to an offset; bytes that no step handles are removed.
 */
#ifndef RDM1_LOCATE_EDITED_H
#define RDM1_LOCATE_EDITED_H

#include "byte_map.h"
#include "core/codec/span.h"
#include "rules.h"

struct edited {
    const struct field_rules *rules;
    struct rdm1_span original;
    bool provisional;
    uint32_t done;    /* the number of bytes that the steps have handled */
    GByteArray *copy; /* a copy of the captured bytes, made at the first change */
    bool copied;
    GArray *removed; /* of struct range, in order; their positions are offsets in the message */
};

void edited_init(struct edited *edited, const struct field_rules *rules);
void edited_clear(struct edited *edited);
/* Starts on a new message. Its bytes must stay valid until the last edited_place. */
void edited_begin(struct edited *edited, struct rdm1_span original, bool provisional);

void edited_keep(struct edited *edited, uint64_t end);
/* Removes the bytes up to `end`. `kind` is RANGE_ZEROS or RANGE_DATA. */
void edited_remove(struct edited *edited, uint64_t end, enum range_kind kind);
/*
 * Keeps, replaces or removes the field that ends at `end`, as the rules say. The caller sets the field's type
 * and flags. `kind` applies if the field is removed.
 */
void edited_field(struct edited *edited, uint64_t end, struct field field, enum range_kind kind);

/*
 * These two change bytes that were already kept. An `address_at` of 0 means that the handle has no address.
 */
void edited_memory(struct edited *edited, uint32_t handle_at, uint32_t address_at);
void edited_set_word(struct edited *edited, uint32_t at, uint32_t word);

/* Writes `size` edited bytes, starting at offset `from`, into the byte map at `position`. */
void edited_place(const struct edited *edited, uint64_t from, uint32_t size, struct byte_map *map,
                  int64_t position);

#endif
