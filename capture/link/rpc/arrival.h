/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Classifies a received message by the engine's rules, to decide how an RDM1 endpoint must react (RFC 8166
 * section 4.5). No I/O.
 */
#ifndef RDM1_LINK_ARRIVAL_H
#define RDM1_LINK_ARRIVAL_H

#include <glib.h>

#include "core/codec/message.h"

enum {
    /*
     * In a message shorter than this, not even the XID can be trusted (RFC 8166 section 4.5). The only valid
     * shorter message is ERR_CHUNK.
     */
    MIN_HEADER = 28,
    /* The limits on a call's Write list and Reply chunk, which a bridge must store until the reply. */
    MAX_WRITE_CHUNKS = 16,
    MAX_OFFERED_SEGMENTS = 512,
};

enum arrival_kind {
    ARRIVAL_CALL,
    ARRIVAL_REPLY,
    ARRIVAL_ERROR,     /* ERR_VERS or ERR_CHUNK */
    ARRIVAL_BAD_CALL,  /* a call to refuse with RDMA_ERROR */
    ARRIVAL_BAD_REPLY, /* an unusable reply, which gets no answer */
    ARRIVAL_BAD,       /* a bad call or a bad reply; only its XID can tell which */
    ARRIVAL_DISCARD,
};

struct arrival {
    enum arrival_kind kind;
    struct rdm1_message message;
    /* The message breaks a rule; a bad message that is not faulty has chunks that RDM1 cannot move. */
    bool faulty;
    char why[200]; /* a description of the problem, or the error's name; empty for a usable call or reply */
};

/* Fills in the other members from arrival->message. */
void arrival_classify(struct arrival *arrival);
/* Returns true if the message could be the answer to a call with the same XID. */
bool arrival_may_answer(const struct arrival *arrival);
/*
 * Returns true if the message completes the call with its XID, and its credit grant counts. A requester must
 * discard an invalid answer, and keep waiting.
 */
bool arrival_ends_call(const struct arrival *arrival);
/* Returns true if a call's Write list and Reply chunk are within the limits above. */
bool arrival_offer_fits(const struct rdm1_message *call);

static inline enum rdm1_rpc_status arrival_status(const struct arrival *arrival)
{
    return rdm1_rpc_read_reply(rdm1_payload(&arrival->message)).status;
}

/*
 * Recognises the malformed reply with which Linux refuses an undecodable credential: an accepted reply that
 * has GARBAGE_ARGS where the verifier belongs.
 */
bool arrival_is_garbage_args_without_verifier(const struct arrival *arrival);

/* Describes the message in a new string, such as "reply, SUCCESS" or "RDMA_ERROR, ERR_CHUNK". */
char *arrival_describe(const struct arrival *arrival);

#endif
