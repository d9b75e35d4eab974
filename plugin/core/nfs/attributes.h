/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Steps through the values in an fattr4, by its bitmap (RFC 8881 section 3.3.7). */
#ifndef RDM1_NFS_ATTRIBUTES_H
#define RDM1_NFS_ATTRIBUTES_H

#include "step.h"

/* The XDR of NFSv4 attribute `number`; NULL when it is not known. */
const struct rdm1_nfs_field *rdm1_nfs_attribute_fields(uint64_t number);

struct rdm1_nfs_attributes {
    uint64_t number;          /* of the attribute that the latest leaf belongs to */
    struct xdr_cursor cursor; /* in the message; it ends with the values, or with the captured bytes */

    struct xdr_cursor bitmap;
    uint64_t bits_end; /* the number that follows those of the bitmap's current word */
    uint32_t bits;     /* of the current word, without those that have been passed */
    struct rdm1_nfs_path path;
};

/* `bitmap` and `values` are the two leaves of an fattr4 in the bytes of `message`. */
void rdm1_nfs_attributes_begin(struct rdm1_nfs_attributes *attributes, const struct xdr_cursor *message,
                               const struct rdm1_nfs_value *bitmap, const struct rdm1_nfs_value *values);
/*
 * Finds the next leaf, whose bytes are all there if the cursor is still inside. False after the last one, at
 * an attribute that is not known, and when bytes are missing.
 */
bool rdm1_nfs_next_attribute_leaf(struct rdm1_nfs_attributes *attributes, struct rdm1_nfs_value *value);

#endif
