/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What an edit does with each field that the locator finds. Whatever is neither kept nor replaced is removed.
 */
#ifndef RDM1_LOCATE_RULES_H
#define RDM1_LOCATE_RULES_H

#include <stdbool.h>
#include <stdint.h>

#include "core/nfs/field.h"

#define FIELD_BIT(type) (UINT32_C(1) << (type))

struct field {
    enum rdm1_nfs_type type;
    uint8_t *bytes;
    uint32_t size; /* of those that were captured */
    bool whole;    /* the capture has all of the field */
    bool in_reply;
    bool misplaced;   /* the message does not fit its XDR, so these may be another field's bytes */
    bool provisional; /* the message is incomplete, and the field may be shown again */
};

struct field_rules {
    uint32_t kept; /* a FIELD_BIT for each type that stays as it is */
    /*
     * Both are NULL if the rules replace nothing. The first is given each field of another type, and returns
     * false to have it removed. The second is given a handle, and an address in its memory or NULL.
     */
    bool (*replace)(void *context, const struct field *field);
    void (*replace_memory)(void *context, uint8_t handle[4], uint8_t address[8]);
    void *context;
};

#endif
