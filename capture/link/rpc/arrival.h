/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Classifies a received message as an RDM1 endpoint must (RFC 8166 section 4.5), by the engine's rules. No
 * I/O.
 */
#ifndef RDM1_LINK_ARRIVAL_H
#define RDM1_LINK_ARRIVAL_H

#include <glib.h>

#include "core/codec/message.h"

enum {
    /*
     * In a shorter message not even the XID can be trusted (RFC 8166 section 4.5). Only ERR_CHUNK is shorter.
     */
    MIN_HEADER = 28,
    /* Limits on a call's Write list and Reply chunk, which a bridge keeps until the reply. */
    MAX_WRITE_CHUNKS = 16,
    MAX_OFFERED_SEGMENTS = 512,
};

enum arrival_kind {
    ARRIVAL_CALL,
    ARRIVAL_REPLY,
    ARRIVAL_ERROR,     /* ERR_VERS or ERR_CHUNK */
    ARRIVAL_BAD_CALL,  /* a call to refuse with RDMA_ERROR */
    ARRIVAL_BAD_REPLY, /* a reply that cannot be used, and gets no answer */
    ARRIVAL_BAD,       /* a bad call or a bad reply; only its XID can tell which */
    ARRIVAL_DISCARD,
};

struct arrival {
    enum arrival_kind kind;
    struct rdm1_message message;
    bool faulty;   /* it breaks a rule; otherwise a bad message has chunks that RDM1 cannot move */
    char why[200]; /* what is wrong, or the error's name; empty for a good call or reply */
};

/* Fills in the other members from arrival->message. */
void arrival_judge(struct arrival *arrival);
/* Whether the message's sender may mean it as the answer to a call with the same XID. */
bool arrival_may_answer(const struct arrival *arrival);
/*
 * Whether the message ends that call, and its grant counts. A requester must discard a faulty answer, and
 * keep waiting.
 */
bool arrival_ends_call(const struct arrival *arrival);
/* Whether a call's Write list and Reply chunk are within the limits. */
bool arrival_offer_fits(const struct rdm1_message *call);

static inline enum rdm1_rpc_status arrival_status(const struct arrival *arrival)
{
    return rdm1_rpc_read_reply(rdm1_payload(&arrival->message)).status;
}

/*
 * Linux refuses a credential that it cannot decode so: its accepted reply has the status in the verifier's
 * place.
 */
bool arrival_is_garbage_args_without_verifier(const struct arrival *arrival);

/* Describes the message in a new string, such as "reply, SUCCESS" or "RDMA_ERROR, ERR_CHUNK". */
char *arrival_describe(const struct arrival *arrival);

#endif
