/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sends one call with chunks, and checks the server's RDMA Writes to their memory (RFC 8166 section 3.4). */
#ifndef RDM1_LINK_CONFORM_TRANSACTION_H
#define RDM1_LINK_CONFORM_TRANSACTION_H

#include "chunk.h"
#include "requester.h"

typedef struct transaction {
    /*
     * The caller sets these members, and zeroes the rest. A chunk whose count is 0 is absent, except in
     * `writes`.
     */
    /* The RPC call without the bytes of `item`; the transaction owns it, and sets its XID. */
    GByteArray *call;
    struct chunk long_call; /* set only `count`; the call then goes in a position-zero Read chunk */
    struct chunk item;      /* a data item in a Read chunk */
    uint32_t position;      /* the XDR position of `item` */
    uint32_t write_count;
    struct chunk writes[2], reply_chunk;

    /* The RPC reply, inline or from the Reply chunk. It is valid until the trial's next event. */
    struct rdm1_span reply;
} transaction;

void transaction_clear(struct transaction *x);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(transaction, transaction_clear)

/*
 * Like requester_ask, with a new XID and fresh memory each time. The case also fails if the server writes
 * outside a segment, returns chunks that were not offered, or returns a Reply chunk that does not hold the
 * reply.
 */
unsigned transaction_run(struct trial *trial, const char *what, struct transaction *x, unsigned passing);

/* Skips the case and returns true if `got` is a refusal of two Write chunks, which RFC 8267 allows. */
bool transaction_skip_if_too_complex(struct trial *trial, unsigned got);

#endif
