/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds RPC-over-RDMA messages that move no chunk data. No I/O. */
#ifndef RDM1_LINK_RPCRDMA_H
#define RDM1_LINK_RPCRDMA_H

#include "arrival.h"
#include "core/codec/encode.h"

/* The encoding and the chunks that a call offers, which its reply must return. Free it with g_free. */
struct offer {
    enum rdm1_encoding encoding;
    uint32_t write_count;
    bool has_reply;
    /* With every length 0, as the reply returns them. */
    struct rdm1_write_chunk writes[MAX_WRITE_CHUNKS], reply;
    struct rdm1_segment segments[];
};

/* Returns the call's offer. The offer has no chunks if the call's chunks exceed the limits in arrival.h. */
struct offer *rpcrdma_offer(const struct rdm1_message *call);
/*
 * Returns the header of an RDMA_MSG, which points into `offer` unless that is NULL. `rpc` must hold at least
 * the XID.
 */
struct rdm1_header rpcrdma_header(const struct offer *offer, uint32_t credit, const GByteArray *rpc);

/* Each of these functions returns a newly encoded message. */
GByteArray *rpcrdma_build(const struct rdm1_header *header, enum rdm1_encoding encoding, const void *payload);
GByteArray *rpcrdma_call(enum rdm1_encoding encoding, uint32_t credit, const GByteArray *rpc);
GByteArray *rpcrdma_reply(const struct offer *offer, uint32_t credit, const GByteArray *rpc);
/* Returns an RDMA_ERROR: ERR_CHUNK if `version` is 1, and otherwise ERR_VERS. */
GByteArray *rpcrdma_refuse(uint32_t xid, uint32_t version, uint32_t credit);
/*
 * Returns the answer of a server that has only NULL procedures, or NULL if the message must not be answered.
 */
GByteArray *rpcrdma_answer(const struct arrival *arrival, uint32_t grant);

#endif
