/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A message or a header while the rules are applied to it, from its first byte to its last. Each step takes
 * the bytes up to an offset, and the bytes that no step takes are removed.
 */
#ifndef RDM1_LOCATE_EDITED_H
#define RDM1_LOCATE_EDITED_H

#include "core/codec/span.h"
#include "ledger.h"
#include "rules.h"

struct edited {
    const struct field_rules *rules;
    struct rdm1_span original;
    bool provisional;
    uint32_t done;    /* the bytes that steps have taken */
    GByteArray *copy; /* of the captured bytes, if any can change */
    bool copied;
    GArray *removed; /* of struct range, in order, with offsets for positions */
};

void edited_init(struct edited *edited, const struct field_rules *rules);
void edited_clear(struct edited *edited);
/* Starts over with other bytes, which must last as long as they are edited and placed. */
void edited_begin(struct edited *edited, struct rdm1_span original, bool provisional);

void edited_keep(struct edited *edited, uint64_t end);
/* `kind` is RANGE_ZEROS or RANGE_DATA. */
void edited_remove(struct edited *edited, uint64_t end, enum range_kind kind);
/* Lets the rules decide. The caller gives the field's type and flags; `kind` is for a field that is removed.
 */
void edited_field(struct edited *edited, uint64_t end, struct field field, enum range_kind kind);

/* These two change bytes that were kept. An `address_at` of 0 says that the handle has no address. */
void edited_memory(struct edited *edited, uint32_t handle_at, uint32_t address_at);
void edited_set_word(struct edited *edited, uint32_t at, uint32_t word);

/* Puts `size` bytes from offset `from` into the ledger at `position`. */
void edited_place(const struct edited *edited, uint64_t from, uint32_t size, struct ledger *ledger,
                  int64_t position);

#endif
