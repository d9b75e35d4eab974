/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Gives every byte of an RPC message a type: the header, RPCSEC_GSS's additions, NFS's arguments or results,
 * and the values inside each fattr4.
 */
#ifndef RDM1_NFS_LEAVES_H
#define RDM1_NFS_LEAVES_H

#include "body.h"

/*
 * An opaque or a string is three leaves: its length as a NUMBER, its bytes, and PADDING. One NUMBER may span
 * several words. Values in an fattr4 that cannot be separated are one leaf of ATTRIBUTE_VALUES.
 */
struct rdm1_nfs_leaf {
    enum rdm1_nfs_type type;
    uint32_t at, size; /* the offset in the message, and a size that is never 0 */
    uint32_t captured; /* how many of those bytes are in the capture */
    bool ddp_eligible;
};

/*
 * A visitor may overwrite the leaf's bytes. As long as it keeps every NUMBER and BITMAP, later leaves are
 * found as before, and the message still decodes.
 */
typedef void rdm1_nfs_visitor(void *context, const struct rdm1_nfs_leaf *leaf);

/*
 * Each visits the leaves in order, without a gap, from byte 0 to the message's length. An item that went by
 * chunk has no bytes in the message, and so no leaf. The parameters and the result are as in summary.h.
 */
struct rdm1_nfs_end rdm1_nfs_visit_call(struct rdm1_span message, const struct rdm1_message *header,
                                        rdm1_nfs_visitor *visit, void *context);
struct rdm1_nfs_end rdm1_nfs_visit_reply(struct rdm1_span message, const struct rdm1_message *header,
                                         const struct rdm1_procedure *procedure,
                                         enum rdm1_rpc_protection protection, rdm1_nfs_visitor *visit,
                                         void *context);

#endif
