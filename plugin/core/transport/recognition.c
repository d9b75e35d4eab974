/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "recognition.h"

#include "core/codec/xdr.h"
#include "mpa.h"
#include "send.h"

enum {
    ANY_LENGTH = INT32_MAX,
    EMPTY_LISTS_SIZE = 12,
    ERR_VERS_SIZE = 28,
    MAX_CHAIN_STARTS = 8
};

bool rdm1_opens_frame(struct rdm1_span bytes)
{
    uint32_t length = 0;

    if (bytes.captured < RDM1_PROBE_SIZE ||
        rdm1_prefix_read(bytes.bytes, bytes.captured, UINT32_MAX, &length) != RDM1_PREFIX_OK)
        return false;
    if (rdm1_frame_plausible(bytes.bytes, bytes.captured, UINT32_MAX))
        return true;

    const uint8_t *message = bytes.bytes + RDM1_PREFIX_SIZE;
    uint32_t size = MIN(bytes.captured - RDM1_PREFIX_SIZE, length);
    if (size == ERR_VERS_SIZE && length == size)
        return xdr_load32(message + RDM1_AT_PROC) == RDMA_ERROR &&
               xdr_load32(message + RDM1_FIXED_SIZE) == ERR_VERS;
    /* The RPC message starts after the empty lists in xdr, and one word later in compact. */
    for (size_t at = RDM1_FIXED_SIZE + EMPTY_LISTS_SIZE, n = 0; n < 2 && at + 3 * XDR_WORD <= size;
         n++, at += XDR_WORD)
        if (xdr_load32(message + at) == xdr_load32(message) &&
            xdr_load32(message + at + XDR_WORD) == RDM1_RPC_CALL &&
            xdr_load32(message + at + 2 * XDR_WORD) == RDM1_RPC_VERSION)
            return true;
    return false;
}

/* Whether the bytes hold a chain of plausible RDM1 frames that runs to their end. */
static bool holds_chain(const uint8_t *bytes, size_t size)
{
    size_t start = rdm1_frame_find(bytes, size, ANY_LENGTH);

    for (int n = 0; n < MAX_CHAIN_STARTS && start + RDM1_PROBE_SIZE <= size; n++) {
        size_t at = start;
        while (at + RDM1_PREFIX_SIZE <= size && rdm1_frame_plausible(bytes + at, size - at, ANY_LENGTH))
            at += RDM1_PREFIX_SIZE + (size_t)xdr_load32(bytes + at + XDR_WORD);
        if (at >= size || rdm1_frame_plausible(bytes + at, size - at, ANY_LENGTH))
            return true;
        start += 1 + rdm1_frame_find(bytes + start + 1, size - start - 1, ANY_LENGTH);
    }
    return false;
}

static bool opens_iwarp(struct rdm1_span segment)
{
    struct rdm1_ddp ddp;

    if (segment.captured < RDM1_DDP_UNTAGGED_SIZE)
        return false;
    if (rdm1_mpa_starts_up(segment.bytes, segment.captured))
        return true;
    segment.length = UINT32_MAX; /* the FPDU may continue in the next segment */
    return rdm1_ddp_opens_message(segment.bytes) && rdm1_ddp_read(&ddp, segment) &&
           rdm1_rdmap_is_send(ddp.opcode) && rdm1_send_is_rpc(ddp.payload);
}

/*
 * Whether the payload starts an RPC call over plain TCP. Such a flow is never claimed, even if it later
 * carries a file full of RDM1 frames.
 */
static bool opens_rpc_record(struct rdm1_span payload)
{
    return payload.captured >= 4 * XDR_WORD && (payload.bytes[0] & 0x7f) == 0 &&
           xdr_load32(payload.bytes + 2 * XDR_WORD) == RDM1_RPC_CALL &&
           xdr_load32(payload.bytes + 3 * XDR_WORD) == RDM1_RPC_VERSION;
}

/* Whether the payload starts with a line of text, as HTTP, rsync and many other protocols do. */
static bool opens_text(struct rdm1_span payload)
{
    uint32_t at = 0;

    while (at < payload.captured && g_ascii_isprint(payload.bytes[at]))
        at++;
    return at > XDR_WORD && at < payload.captured && (payload.bytes[at] == '\r' || payload.bytes[at] == '\n');
}

/* Adds a segment to the probe. */
static enum rdm1_guess extend_probe(struct rdm1_opening *o, const struct rdm1_packet *segment)
{
    struct rdm1_span payload = segment->payload;
    uint32_t borrowed = MIN(payload.captured, RDM1_PROBE_SIZE - o->probe_size),
             size = o->probe_size + borrowed;

    if (o->probe_size == 0)
        o->probe_seq = segment->tcp.seq;
    memcpy(o->probe + o->probe_size, payload.bytes, borrowed);

    bool follows = segment->tcp.seq == o->probe_seq + o->probe_size, mpa = rdm1_mpa_starts_up(o->probe, size);
    o->probe_size = 0;
    if (follows && mpa && size >= RDM1_MPA_STARTUP_SIZE)
        return RDM1_IS_IWARP;
    if (!follows || !(mpa || rdm1_frame_plausible(o->probe, size, UINT32_MAX)))
        return RDM1_UNDECIDED;
    if (size == RDM1_PROBE_SIZE)
        return RDM1_IS_RDM1;
    if (payload.captured == payload.length)
        o->probe_size = size;
    return RDM1_UNDECIDED_KEEP;
}

/* Classifies a segment that starts neither an RDM1 frame nor an iWARP message. */
static enum rdm1_guess judge_other(struct rdm1_opening *o, const struct rdm1_opening *peer,
                                   const struct rdm1_packet *segment)
{
    struct rdm1_span payload = segment->payload;
    bool first = o->synchronised && segment->tcp.seq == o->first;
    uint32_t length = 0;

    if ((first || !o->synchronised) && opens_rpc_record(payload))
        return RDM1_IS_FOREIGN;
    if (!o->synchronised)
        return holds_chain(payload.bytes, payload.captured) ? RDM1_IS_RDM1 : RDM1_UNDECIDED;
    if (first && rdm1_prefix_read(payload.bytes, payload.captured, 0, &length) == RDM1_PREFIX_BAD_MAGIC) {
        o->junk = true;
        if (peer->junk || opens_text(payload))
            return RDM1_IS_FOREIGN;
    }
    /* The segment may hold a faulty RDM1 frame, or may have overtaken the first segment. */
    return o->junk ? RDM1_UNDECIDED : RDM1_UNDECIDED_KEEP;
}

enum rdm1_guess rdm1_guess(struct rdm1_opening openings[2], int side, const struct rdm1_packet *segment,
                           uint32_t max_frame)
{
    struct rdm1_opening *o = &openings[side];
    struct rdm1_span payload = segment->payload;
    enum rdm1_guess guess = RDM1_UNDECIDED;

    if (segment->tcp.seq - o->probe_seq < o->probe_size)
        return RDM1_UNDECIDED; /* a retransmission */
    if (o->probe_size > 0)
        guess = extend_probe(o, segment);
    if (guess == RDM1_UNDECIDED && (payload.bytes[0] == 'R' || payload.bytes[0] == 'M'))
        guess = rdm1_opens_frame(payload) ? RDM1_IS_RDM1 : extend_probe(o, segment);
    if (guess == RDM1_UNDECIDED)
        guess = opens_iwarp(payload) ? RDM1_IS_IWARP : judge_other(o, &openings[!side], segment);
    if (guess == RDM1_UNDECIDED || (guess == RDM1_UNDECIDED_KEEP && o->probe_size == 0))
        o->passed += payload.length;
    /* Give up once even the longest RDM1 frame would have ended. */
    return o->passed > 2 * (uint64_t)max_frame && guess <= RDM1_UNDECIDED_KEEP ? RDM1_IS_FOREIGN : guess;
}
