/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds RPC-over-RDMA messages that move no chunk data. No I/O. */
#ifndef RDM1_LINK_RPCRDMA_H
#define RDM1_LINK_RPCRDMA_H

#include "arrival.h"
#include "core/codec/encode.h"

/* The encoding and the chunks of a call, which its reply must repeat. Free it with g_free. */
struct offer {
    enum rdm1_encoding encoding;
    uint32_t write_count;
    bool has_reply;
    struct rdm1_write_chunk writes[MAX_WRITE_CHUNKS], reply; /* as the reply returns them: unused */
    struct rdm1_segment segments[];
};

/* The call's offer. It has no chunks when the call's chunks are over the limits. */
struct offer *rpcrdma_offer(const struct rdm1_message *call);
/*
 * The header of an RDMA_MSG, which points into `offer` unless that is NULL. `rpc` must hold at least the XID.
 */
struct rdm1_header rpcrdma_header(const struct offer *offer, uint32_t credit, const GByteArray *rpc);

/* Each returns a new message. */
GByteArray *rpcrdma_build(const struct rdm1_header *header, enum rdm1_encoding encoding, const void *payload);
GByteArray *rpcrdma_call(enum rdm1_encoding encoding, uint32_t credit, const GByteArray *rpc);
GByteArray *rpcrdma_reply(const struct offer *offer, uint32_t credit, const GByteArray *rpc);
/* An RDMA_ERROR: ERR_CHUNK if `version` is 1, and otherwise ERR_VERS. */
GByteArray *rpcrdma_refuse(uint32_t xid, uint32_t version, uint32_t credit);
/* The answer of a server that has only NULL procedures, or NULL when the message must get no answer. */
GByteArray *rpcrdma_answer(const struct arrival *arrival, uint32_t grant);

#endif
