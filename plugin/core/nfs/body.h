/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Walks the body of an RPC message, which is its NFS arguments or results. It allows for RPCSEC_GSS
 * integrity, for items that chunks took out of the body, and for the end of the captured bytes.
 */
#ifndef RDM1_NFS_BODY_H
#define RDM1_NFS_BODY_H

#include "core/codec/message.h"
#include "walk.h"

enum rdm1_nfs_ending {
    RDM1_NFS_COMPLETE, /* also for NULL, and for a reply whose RPC status is not SUCCESS */
    RDM1_NFS_CUT,      /* the captured bytes ran out, and the message goes on */
    /* With these three, the capture has the whole message, but the message is too short. */
    RDM1_NFS_ENDS_EARLY,        /* in the RPC header, the arguments or the results */
    RDM1_NFS_LACKS_DATA,        /* inside file data or link text that no chunk holds */
    RDM1_NFS_LACKS_FAILURE_ARM, /* in the fields that should follow an RPC or NFS error status */

    /* A chunk took out bytes that are not a DDP-eligible item, so the rest is displaced. */
    RDM1_NFS_STRAY_CHUNK,
    RDM1_NFS_UNKNOWN_OPERATION, /* or an unknown procedure of NFSv2 or NFSv3 */
    RDM1_NFS_UNDEFINED_ARM,     /* a union has a discriminant that the XDR does not allow */
    RDM1_NFS_NOT_NFS,           /* another program or version, or no RPC message of the expected type */
    RDM1_NFS_ENCRYPTED,
};

struct rdm1_nfs_end {
    enum rdm1_nfs_ending how;
    uint32_t operation; /* the COMPOUND operation in which an incomplete walk ended; 0 outside operations */
    /* The offset at which the walk ended, or at which the bytes ran out. 0 if the walk did not begin. */
    uint32_t at;
};

struct rdm1_nfs_body {
    struct rdm1_nfs_walk walk;
    uint32_t start;     /* the offset of the arguments or results */
    uint32_t captured;  /* where their captured bytes end */
    uint32_t length;    /* where they end on the wire: with the message, or with databody_integ */
    bool whole;         /* the capture has all of the message */
    bool has_file_data; /* for the caller: the walk has passed file data that is inline */

    const struct rdm1_message *header;
    uint64_t unplaced; /* the bytes in chunks whose item has not been reached */
    uint64_t removed;  /* the bytes, with padding, that the Read chunks so far took out */
    struct rdm1_chunk chunk;
};

/*
 * Each begins a walk after the RPC header `rpc`, or returns false with the reason in `end`. `header` is the
 * RPC-over-RDMA header whose Read or Write list reduced the message, or NULL if the message is not reduced.
 */
bool rdm1_nfs_open_call(struct rdm1_nfs_body *body, struct rdm1_span message,
                        const struct rdm1_message *header, const struct rdm1_rpc_call *rpc,
                        struct rdm1_nfs_end *end);
bool rdm1_nfs_open_reply(struct rdm1_nfs_body *body, struct rdm1_span message,
                         const struct rdm1_message *header, const struct rdm1_rpc_reply *rpc,
                         const struct rdm1_procedure *procedure, enum rdm1_rpc_protection protection,
                         struct rdm1_nfs_end *end);

/*
 * Call this at each DDP-eligible item. Returns whether a chunk holds the item's bytes, and sets the walk's
 * item_reduced.
 */
bool rdm1_nfs_place_item(struct rdm1_nfs_body *body);

/* Says how the walk ended, once it has no more operations. `last` is the last leaf that it found, if any. */
struct rdm1_nfs_end rdm1_nfs_body_end(const struct rdm1_nfs_body *body, const struct rdm1_nfs_value *last);

#endif
