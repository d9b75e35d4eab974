/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One function for each XDR production. Each returns false once the message cannot be read further, with
 * the reason in its status. message->decoded is the cursor.
 */
#include "decode.h"

#include "xdr.h"

static bool refuse(struct rdm1_message *m, struct rdm1_fault fault)
{
    m->status = RDM1_BAD_HEADER;
    m->fault = fault;
    return false;
}

static bool fits(struct rdm1_message *m, uint64_t size, const char *what)
{
    return size <= m->length - m->decoded ||
           refuse(m, (struct rdm1_fault){RDM1_PAST_END, what, m->decoded, size});
}

static bool need(struct rdm1_message *m, uint32_t size, const char *what)
{
    if (!fits(m, size, what))
        return false;
    if (size > m->captured - m->decoded) {
        m->status = RDM1_CUT;
        return false;
    }
    return true;
}

static uint32_t peek(const struct rdm1_message *m, uint32_t word)
{
    return xdr_load32(m->bytes + m->decoded + word * XDR_WORD);
}

static bool take(struct rdm1_message *m, uint32_t *word, const char *what)
{
    if (!need(m, XDR_WORD, what))
        return false;
    *word = peek(m, 0);
    m->decoded += XDR_WORD;
    return true;
}

/*
 * Reads whether an optional item follows, and consumes the word if none does. In compact, that word is the
 * item's own first word, so an item that starts with 0 is accepted only while *zeros is positive.
 */
static bool optional(struct rdm1_message *m, bool *present, uint32_t *zeros, const char *what)
{
    if (!need(m, XDR_WORD, what))
        return false;

    uint32_t word = peek(m, 0);
    if (m->encoding == RDM1_XDR && word > 1)
        return refuse(m, (struct rdm1_fault){RDM1_NOT_BOOLEAN, what, m->decoded, word});
    *present = word != 0 || *zeros > 0;
    if (!*present)
        m->decoded += XDR_WORD;
    else if (word == 0)
        --*zeros;
    return true;
}

static bool read_entry(struct rdm1_message *m, struct rdm1_list *list, const char *what)
{
    uint32_t size = rdm1_read_entry_size(m);

    if (!need(m, size, what))
        return false;

    struct rdm1_read_entry entry = rdm1_read_entry(m, list->segments);
    uint32_t previous = list->segments > 0 ? rdm1_read_entry(m, list->segments - 1).position : 0;
    list->chunks += list->segments == 0 || entry.position != previous;
    list->unordered |= entry.position < previous;
    list->segments++;
    list->bytes += entry.segment.length;
    m->decoded += size;
    return true;
}

static bool write_chunk(struct rdm1_message *m, struct rdm1_list *list, const char *what)
{
    uint32_t words = m->encoding == RDM1_XDR ? 2 : 1;

    if (!need(m, words * XDR_WORD, what))
        return false;

    uint32_t count = peek(m, words - 1);
    m->decoded += words * XDR_WORD;
    list->chunks++;
    if (!fits(m, (uint64_t)count * RDM1_SEGMENT_SIZE, what))
        return false;
    for (; count > 0; count--) {
        if (!need(m, RDM1_SEGMENT_SIZE, what))
            return false;
        list->segments++;
        list->bytes += peek(m, 1);
        m->decoded += RDM1_SEGMENT_SIZE;
    }
    return true;
}

static bool chunk_list(struct rdm1_message *m, struct rdm1_list *list, uint32_t zeros, const char *what)
{
    bool present = false;

    list->start = m->decoded;
    while (!list->whole && optional(m, &present, &zeros, what)) {
        if (present && !(list == &m->reads ? read_entry(m, list, what) : write_chunk(m, list, what)))
            break;
        list->whole = !present || list == &m->reply;
    }
    list->end = m->decoded;
    return list->whole;
}

static bool chunk_lists(struct rdm1_message *m)
{
    uint32_t at = m->decoded;

    /* The fast path: most messages have no chunks. */
    if (m->captured - at >= 3 * XDR_WORD && (peek(m, 0) | peek(m, 1) | peek(m, 2)) == 0 &&
        (m->zero_positions | m->empty_write_chunks) == 0) {
        m->reads = (struct rdm1_list){at, at + XDR_WORD, .whole = true};
        m->writes = (struct rdm1_list){at + XDR_WORD, at + 2 * XDR_WORD, .whole = true};
        m->reply = (struct rdm1_list){at + 2 * XDR_WORD, at + 3 * XDR_WORD, .whole = true};
        m->decoded = m->reply.end;
        return true;
    }
    return chunk_list(m, &m->reads, m->zero_positions, "the read list") &&
           chunk_list(m, &m->writes, m->empty_write_chunks, "the write list") &&
           chunk_list(m, &m->reply, 0, "the reply chunk");
}

static bool payload(struct rdm1_message *m)
{
    uint32_t length = m->length - m->decoded;

    if (m->encoding == RDM1_COMPACT &&
        !(take(m, &length, "the payload length") && fits(m, length, "the payload")))
        return false;
    m->payload_length = length;
    return true;
}

static bool error_body(struct rdm1_message *m)
{
    if (!take(m, &m->error_code, "the error code"))
        return false;
    if (m->error_code == ERR_VERS)
        return take(m, &m->error_low, "the version range") && take(m, &m->error_high, "the version range");
    if (m->error_code == ERR_CHUNK && m->version == RPCRDMA_VERSION)
        return true;
    m->status = RDM1_OPAQUE;
    return false;
}

static bool body(struct rdm1_message *m)
{
    /* ERR_VERS keeps its form in every version (RFC 8166 section 7). */
    if (m->proc == RDMA_ERROR && (m->version == RPCRDMA_VERSION || m->length >= m->decoded + XDR_WORD))
        return error_body(m);
    if (m->version != RPCRDMA_VERSION || m->proc > RDMA_ERROR) {
        m->status = RDM1_OPAQUE;
        return false;
    }
    switch (m->proc) {
    case RDMA_MSG:
        return chunk_lists(m) && payload(m);
    case RDMA_NOMSG:
        return chunk_lists(m);
    case RDMA_MSGP:
        m->encoding = RDM1_XDR; /* RDMA_MSGP has no compact form */
        return take(m, &m->align, "the padding parameters") &&
               take(m, &m->threshold, "the padding parameters") && chunk_lists(m) && payload(m);
    default:
        return true;
    }
}

static bool fixed_header(struct rdm1_message *m)
{
    static const char fixed[] = "the fixed header";

    if (m->captured < RDM1_FIXED_SIZE)
        return take(m, &m->xid, fixed) && take(m, &m->version, fixed) && take(m, &m->credit, fixed) &&
               take(m, &m->proc, fixed);
    m->xid = xdr_load32(m->bytes + RDM1_AT_XID);
    m->version = xdr_load32(m->bytes + RDM1_AT_VERSION);
    m->credit = xdr_load32(m->bytes + RDM1_AT_CREDIT);
    m->proc = xdr_load32(m->bytes + RDM1_AT_PROC);
    m->decoded = RDM1_FIXED_SIZE;
    return true;
}

static enum rdm1_status decode(struct rdm1_message *m)
{
    if (m->captured > m->length)
        m->captured = m->length;
    if (fixed_header(m) && body(m))
        m->trailing = m->length - m->decoded - m->payload_length;
    return m->status;
}

enum rdm1_status rdm1_decode(struct rdm1_message *message, const uint8_t *bytes, uint32_t captured,
                             uint32_t length, enum rdm1_encoding encoding)
{
    *message = (struct rdm1_message){.bytes = bytes, .captured = captured, .length = length};
    message->encoding = encoding == RDM1_COMPACT ? RDM1_COMPACT : RDM1_XDR;
    return decode(message);
}

enum rdm1_status rdm1_decode_lossy(struct rdm1_message *message, const uint8_t *bytes, uint32_t captured,
                                   uint32_t length, uint32_t zero_positions, uint32_t empty_write_chunks)
{
    *message = (struct rdm1_message){.bytes = bytes, .captured = captured, .length = length};
    message->encoding = RDM1_COMPACT;
    message->zero_positions = zero_positions;
    message->empty_write_chunks = empty_write_chunks;
    return decode(message);
}
