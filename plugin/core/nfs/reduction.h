/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds where the data of each chunk belongs in a reduced RPC message (RFC 8166 section 3.4.4). */
#ifndef RDM1_NFS_REDUCTION_H
#define RDM1_NFS_REDUCTION_H

#include "core/codec/message.h"
#include "walk.h"

struct rdm1_reduction {
    /*
     * The result of each step: a chunk that holds data, and the offset in the reduced message at which it
     * belongs.
     */
    struct rdm1_chunk chunk;
    uint32_t at;

    const struct rdm1_message *header;
    struct rdm1_span reduced;
    bool reply, walking;
    uint64_t removed;
    struct rdm1_nfs_walk walk;
};

/* `reduced` is the inline payload, or the contents of the position-zero or Reply chunk. */
void rdm1_reduction_of_call(struct rdm1_reduction *reduction, const struct rdm1_message *header,
                            struct rdm1_span reduced);
void rdm1_reduction_of_reply(struct rdm1_reduction *reduction, const struct rdm1_message *header,
                             struct rdm1_span reduced, const struct rdm1_procedure *procedure);
bool rdm1_reduction_next(struct rdm1_reduction *reduction);

#endif
