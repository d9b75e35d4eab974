/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "encoding.h"

#include "decode.h"
#include "xdr.h"

static bool fits_exactly(const struct rdm1_message *m)
{
    return m->status == RDM1_WHOLE && m->trailing == 0;
}

/* Whether the message could be clean. Bytes that the snap length cut off are no evidence either way. */
static bool could_be_clean(const struct rdm1_message *m)
{
    uint32_t word = 0;

    if (m->status == RDM1_CUT)
        return true;
    if (!fits_exactly(m))
        return false;
    if (!rdm1_has_payload(m))
        return true;
    if (m->payload_length < 2 * XDR_WORD || (rdm1_payload_word(m, 0, &word) && word != m->xid))
        return false;
    return !rdm1_payload_word(m, 1, &word) || word <= RDM1_RPC_REPLY;
}

bool rdm1_reads_cleanly(const struct rdm1_message *message)
{
    return message->status == RDM1_WHOLE && could_be_clean(message) &&
           (!rdm1_has_payload(message) || rdm1_rpc_type(message) != RDM1_RPC_UNKNOWN);
}

static bool depends_on_encoding(const struct rdm1_message *m)
{
    return m->decoded >= RDM1_FIXED_SIZE && m->version == RPCRDMA_VERSION && m->proc <= RDMA_NOMSG;
}

/*
 * The search for a lossy form: a chunk list that compact cannot express. Any zero in either list may be an
 * item or the list's end, so each is tried as the end. Only the counts are read, and a budget keeps crafted
 * input from making the search quadratic.
 */
struct search {
    const struct rdm1_message *message;
    uint64_t budget;
};

static bool word_at(struct search *search, uint64_t at, uint32_t *word)
{
    if (search->budget == 0 || at + XDR_WORD > search->message->captured)
        return false;
    search->budget--;
    *word = xdr_load32(search->message->bytes + at);
    return true;
}

static bool ends_cleanly(struct search *search, uint64_t reply_at)
{
    const struct rdm1_message *m = search->message;
    uint32_t count = 0, length = 0, xid = 0, type = 0;

    if (!word_at(search, reply_at, &count))
        return false;

    uint64_t at = reply_at + XDR_WORD + (uint64_t)count * RDM1_SEGMENT_SIZE;
    if (m->proc == RDMA_NOMSG)
        return at == m->length && m->captured == m->length;
    return word_at(search, at, &length) && at + XDR_WORD + length == m->length &&
           word_at(search, at + XDR_WORD, &xid) && xid == m->xid &&
           word_at(search, at + 2 * XDR_WORD, &type) && type <= RDM1_RPC_REPLY;
}

static bool find_write_list_end(struct search *search, uint64_t at, uint32_t *empty_chunks)
{
    uint32_t count = 0;

    for (*empty_chunks = 0; word_at(search, at, &count); at += (uint64_t)count * RDM1_SEGMENT_SIZE) {
        at += XDR_WORD;
        if (count == 0 && ends_cleanly(search, at))
            return true;
        *empty_chunks += count == 0;
    }
    return false;
}

static bool try_lossy(struct rdm1_message *m)
{
    struct search search = {m, 4 * (uint64_t)m->captured};
    uint32_t position = 0, zero_positions = 0, empty_chunks = 0;

    for (uint64_t at = RDM1_FIXED_SIZE; word_at(&search, at, &position); at += XDR_WORD + RDM1_SEGMENT_SIZE) {
        if (position == 0 && find_write_list_end(&search, at + XDR_WORD, &empty_chunks)) {
            rdm1_decode_lossy(m, m->bytes, m->captured, m->length, zero_positions, empty_chunks);
            return true;
        }
        zero_positions += position == 0;
    }
    return false;
}

bool rdm1_decode_detect(struct rdm1_message *message, const uint8_t *bytes, uint32_t captured,
                        uint32_t length, enum rdm1_encoding *settled)
{
    struct rdm1_message other;

    rdm1_decode(message, bytes, captured, length, *settled);
    if (!depends_on_encoding(message) || (*settled != RDM1_UNSETTLED && could_be_clean(message)))
        return false;

    rdm1_decode(&other, bytes, captured, length, message->encoding == RDM1_XDR ? RDM1_COMPACT : RDM1_XDR);
    if (*settled != RDM1_UNSETTLED) {
        if (rdm1_reads_cleanly(&other)) {
            *message = other;
            return true;
        }
        try_lossy(message);
        return false;
    }

    /* The encoding is not settled: *message is the xdr reading, and `other` the compact one. */
    bool xdr = rdm1_reads_cleanly(message), compact = rdm1_reads_cleanly(&other);
    /*
     * If the chunk lists fit both ways, prefer xdr: that needs only a coincidence of sizes, while compact
     * needs improbably small handles.
     */
    if (xdr && compact && message->reads.chunks + message->writes.chunks + message->reply.chunks > 0)
        return false;
    if (xdr != compact)
        *settled = xdr ? RDM1_XDR : RDM1_COMPACT;
    else if (!could_be_clean(message) && !could_be_clean(&other) && try_lossy(message))
        return false;
    if (*settled != RDM1_XDR &&
        (fits_exactly(&other) || (!could_be_clean(message) && could_be_clean(&other))))
        *message = other;
    return false;
}

void rdm1_decode_forced(struct rdm1_message *message, const uint8_t *bytes, uint32_t captured,
                        uint32_t length, enum rdm1_encoding encoding)
{
    rdm1_decode(message, bytes, captured, length, encoding);
    if (encoding == RDM1_COMPACT && depends_on_encoding(message) && !could_be_clean(message))
        try_lossy(message);
}
