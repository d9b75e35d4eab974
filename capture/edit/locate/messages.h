/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Applies the rules to an RPC-over-RDMA message, and to the RPC message in it or in its chunk. */
#ifndef RDM1_LOCATE_MESSAGES_H
#define RDM1_LOCATE_MESSAGES_H

#include "core/nfs/leaves.h"
#include "edited.h"

/* What the walk of a reply must know of its call. All zero when the call is not known. */
struct call_facts {
    struct rdm1_procedure procedure;
    enum rdm1_rpc_protection protection;
};

/* `edited` has just begun, with the bytes of `message`. `framed` says that it travels on RDM1. */
void edit_message(struct edited *edited, const struct rdm1_message *message, const struct call_facts *call,
                  bool framed);

/*
 * `edited` has just begun, with the contents of a position-zero or Reply chunk. `header` is the message's
 * own, or NULL for a reply whose Send has not been seen. `call` is NULL for a call.
 */
void edit_long_message(struct edited *edited, const struct rdm1_message *header,
                       const struct call_facts *call);

#endif
