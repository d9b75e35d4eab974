/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One call with chunks, and what the server has done to their memory (RFC 8166 section 3.4). */
#ifndef RDM1_LINK_CONFORM_TRANSACTION_H
#define RDM1_LINK_CONFORM_TRANSACTION_H

#include "chunk.h"
#include "requester.h"

typedef struct transaction {
    /* The caller sets these, and zeroes the rest. A chunk whose count is 0 is absent, except in `writes`. */
    GByteArray
        *call; /* the RPC call without the bytes of `item`; the transaction owns it, and sets its XID */
    struct chunk long_call; /* only its count: the call then goes in a position-zero Read chunk */
    struct chunk item;      /* a Read chunk */
    uint32_t position;      /* of `item` */
    uint32_t write_count;
    struct chunk writes[2], reply_chunk;

    /* The RPC reply, inline or from the Reply chunk. It lasts until the trial's next event. */
    struct rdm1_span reply;
} transaction;

void transaction_clear(struct transaction *x);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(transaction, transaction_clear)

/*
 * As requester_ask, with a new XID and fresh memory each time. The case also fails if the server writes
 * outside a segment, returns chunks that were not offered, or returns a Reply chunk that does not hold the
 * reply.
 */
unsigned transaction_run(struct trial *trial, const char *what, struct transaction *x, unsigned passing);

/* Skips the case if `got` refuses two Write chunks, as RFC 8267 lets a server do. Returns whether it did. */
bool transaction_skip_if_too_complex(struct trial *trial, unsigned got);

#endif
