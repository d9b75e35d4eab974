/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The field rules of an edit say how to treat each field that the locator finds. A field that is neither kept
 * nor replaced is removed.
 */
#ifndef RDM1_LOCATE_RULES_H
#define RDM1_LOCATE_RULES_H

#include <stdbool.h>
#include <stdint.h>

#include "core/nfs/field.h"

#define FIELD_BIT(type) (UINT32_C(1) << (type))
#define HEADER_FIELDS (~(FIELD_BIT(RDM1_NFS_FILE_DATA) | FIELD_BIT(RDM1_NFS_UNKNOWN)))

struct field {
    enum rdm1_nfs_type type;
    uint8_t *bytes;
    uint32_t size; /* the number of bytes that were captured */
    bool whole;    /* the whole field was captured */
    bool in_reply;
    bool misaligned;  /* the message does not match its XDR, so these bytes may belong to another field */
    bool provisional; /* the message is incomplete, and this field may be passed again later */
};

struct field_rules {
    uint32_t kept; /* a FIELD_BIT for each type that stays unchanged */
    /*
     * Both are NULL if the rules replace nothing. `replace` edits a field of any type that is not kept, and
     * returns false to remove it. `replace_memory` edits an RDMA handle, and its virtual address unless that
     * is NULL.
     */
    bool (*replace)(void *context, const struct field *field);
    void (*replace_memory)(void *context, uint8_t handle[4], uint8_t address[8]);
    void *context;
};

#endif
