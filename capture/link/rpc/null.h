/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the NULL call of ONC RPC (RFC 5531), and replies without results. The codec reads them. */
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

/* A random XID. It is far from 0, because a message with a small XID can be read in both encodings. */
uint32_t rpc_first_xid(void);
/* A NULL call, padded with zeros to at least `size` bytes and to whole words. */
GByteArray *rpc_null_call(uint32_t xid, uint32_t program, uint32_t version, size_t size);
/* An accepted reply without results. `status` must be a value of accept_stat. */
GByteArray *rpc_accepted_reply(uint32_t xid, enum rdm1_rpc_status status);
/* The reply of a server that has procedure 0 of every program, and no other. */
GByteArray *rpc_answer(struct rdm1_span message);

#endif
