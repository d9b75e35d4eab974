/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Steps through the values in an fattr4, by its bitmap (RFC 8881 section 3.3.7). */
#ifndef RDM1_NFS_ATTRIBUTES_H
#define RDM1_NFS_ATTRIBUTES_H

#include "step.h"

/* The XDR of NFSv4 attribute `number`, or NULL if it is not known. */
const struct rdm1_nfs_field *rdm1_nfs_attribute_fields(uint64_t number);

struct rdm1_nfs_attributes {
    uint64_t number;          /* the attribute that the latest leaf belongs to */
    struct xdr_cursor cursor; /* in the message; it ends with the values, or with the captured bytes */

    struct xdr_cursor bitmap;
    uint64_t bits_end; /* the attribute number after the last one in the bitmap's current word */
    uint32_t bits;     /* the bits of the current word that are still to be visited */
    struct rdm1_nfs_path path;
};

/* `bitmap` and `values` are the two leaves of an fattr4 in the bytes of `message`. */
void rdm1_nfs_attributes_begin(struct rdm1_nfs_attributes *attributes, const struct xdr_cursor *message,
                               const struct rdm1_nfs_value *bitmap, const struct rdm1_nfs_value *values);
/*
 * Finds the next leaf, whose bytes were all captured if the cursor is still inside. Returns false after the
 * last leaf, at an unknown attribute, and when bytes are missing.
 */
bool rdm1_nfs_next_attribute_leaf(struct rdm1_nfs_attributes *attributes, struct rdm1_nfs_value *value);

#endif
