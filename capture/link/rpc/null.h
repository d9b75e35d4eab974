/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Encodes the NULL call of ONC RPC (RFC 5531) and replies without results, and describes error replies. */
#ifndef RDM1_LINK_NULL_H
#define RDM1_LINK_NULL_H

#include <glib.h>

#include "core/codec/rpc.h"

enum {
    RPC_MSG_ACCEPTED = 0,
    RPC_MSG_DENIED = 1,
    RPC_AT_CREDENTIAL = 24,
    RPC_NULL_CALL_SIZE = 40,
};

/* Returns a random XID. It is far from 0, because a message with a small XID is valid in both encodings. */
uint32_t rpc_first_xid(void);
/* Returns a NULL call, padded with zeros to at least `size` bytes and to a multiple of 4. */
GByteArray *rpc_null_call(uint32_t xid, uint32_t program, uint32_t version, size_t size);
/* Returns an accepted reply without results. `status` must be a value of accept_stat. */
GByteArray *rpc_accepted_reply(uint32_t xid, enum rdm1_rpc_status status);
/* Returns the reply of a server that implements procedure 0 of every program, and no other procedure. */
GByteArray *rpc_answer(struct rdm1_span message);

/*
 * Returns a new string with the status of a reply other than SUCCESS, and its meaning (RFC 5531 section 9).
 * `program` and `version` are those of the NULL call.
 */
char *refusal_describe(struct rdm1_span reply, uint32_t program, uint32_t version);

#endif
