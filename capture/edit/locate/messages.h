/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Applies the field rules to an RPC-over-RDMA message, and to its RPC message, inline or in a chunk. */
#ifndef RDM1_LOCATE_MESSAGES_H
#define RDM1_LOCATE_MESSAGES_H

#include "core/nfs/leaves.h"
#include "edited.h"

/* The details of a call that are needed to decode its reply. All zero if the call is unknown. */
struct call_info {
    struct rdm1_procedure procedure;
    enum rdm1_rpc_protection protection;
};

/*
 * Call this after edited_begin with the bytes of `message`. `framed` is true if the message travels on RDM1.
 */
void edit_message(struct edited *edited, const struct rdm1_message *message, const struct call_info *call,
                  bool framed);

/*
 * Call this after edited_begin with the contents of a position-zero Read chunk or a Reply chunk. `header` is
 * the message's RPC-over-RDMA header, or NULL for a reply whose Send has not been seen. `call` is NULL for a
 * call.
 */
void edit_long_message(struct edited *edited, const struct rdm1_message *header,
                       const struct call_info *call);

#endif
