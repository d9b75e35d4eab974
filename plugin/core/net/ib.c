/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "ib.h"

#include "core/codec/xdr.h"

enum {
    LRH_SIZE = 8,
    GRH_SIZE = 40,
    BTH_SIZE = 12,
    RETH_SIZE = 16,
    AETH_SIZE = 4,
    DETH_SIZE = 8,
    IETH_SIZE = 4,
    IMMEDIATE_SIZE = 4,
    ICRC_SIZE = 4,
    LRH_NEXT_BTH = 2,
    LRH_NEXT_GRH = 3,
    GRH_NEXT_BTH = 0x1b,
    FECN = 0x80,
    ACK_REQUEST = 0x80,
    SEND_LAST_INVALIDATE = 0x16,
    SEND_ONLY_INVALIDATE = 0x17,
    UD_SEND_ONLY = 0x64,
    CNP = 0x80,
    ROCE_CNP = 0x81,
    MANAGEMENT_QP = 1,
};
enum {
    MIDDLE,
    FIRST,
    LAST,
    ONLY = FIRST | LAST
};

struct opcode {
    uint8_t kind, place, headers;
};

static const struct opcode reliable_opcodes[0x20] = {
    [0x00] = {RDM1_IB_SEND, FIRST, 0},
    [0x01] = {RDM1_IB_SEND, MIDDLE, 0},
    [0x02] = {RDM1_IB_SEND, LAST, 0},
    [0x03] = {RDM1_IB_SEND, LAST, IMMEDIATE_SIZE},
    [0x04] = {RDM1_IB_SEND, ONLY, 0},
    [0x05] = {RDM1_IB_SEND, ONLY, IMMEDIATE_SIZE},
    [0x06] = {RDM1_IB_WRITE, FIRST, RETH_SIZE},
    [0x07] = {RDM1_IB_WRITE, MIDDLE, 0},
    [0x08] = {RDM1_IB_WRITE, LAST, 0},
    [0x09] = {RDM1_IB_WRITE, LAST, IMMEDIATE_SIZE},
    [0x0a] = {RDM1_IB_WRITE, ONLY, RETH_SIZE},
    [0x0b] = {RDM1_IB_WRITE, ONLY, RETH_SIZE + IMMEDIATE_SIZE},
    [0x0c] = {RDM1_IB_READ_REQUEST, ONLY, RETH_SIZE},
    [0x0d] = {RDM1_IB_READ_RESPONSE, FIRST, AETH_SIZE},
    [0x0e] = {RDM1_IB_READ_RESPONSE, MIDDLE, 0},
    [0x0f] = {RDM1_IB_READ_RESPONSE, LAST, AETH_SIZE},
    [0x10] = {RDM1_IB_READ_RESPONSE, ONLY, AETH_SIZE},
    [0x11] = {RDM1_IB_ACK, ONLY, AETH_SIZE},
    [0x12] = {RDM1_IB_ACK, ONLY, AETH_SIZE},
    [0x13] = {RDM1_IB_OTHER_REQUEST, ONLY, 0},
    [0x14] = {RDM1_IB_OTHER_REQUEST, ONLY, 0},
    [SEND_LAST_INVALIDATE] = {RDM1_IB_SEND, LAST, IETH_SIZE},
    [SEND_ONLY_INVALIDATE] = {RDM1_IB_SEND, ONLY, IETH_SIZE},
    [0x1c] = {RDM1_IB_OTHER_REQUEST, ONLY, 0},
    [0x1d] = {RDM1_IB_OTHER_REQUEST, ONLY, 0},
};

enum rdm1_header_kind rdm1_read_lrh(struct rdm1_headers *h)
{
    const uint8_t *p = rdm1_take(h, LRH_SIZE);

    if (!p || (p[1] & 3) < LRH_NEXT_BTH)
        return p ? RDM1_NEXT_UNKNOWN : RDM1_NEXT_NOTHING;

    /* The ends are the LIDs, not the GIDs, because management and data packets need not both have a GRH. */
    uint32_t length = (xdr_load16(p + 4) & 0x7ffU) * XDR_WORD;
    rdm1_endpoint_set(&h->packet->ends.end[0], RDM1_LID, p + 6);
    rdm1_endpoint_set(&h->packet->ends.end[1], RDM1_LID, p + 2);
    rdm1_declare_length(h, length - MIN(length, LRH_SIZE));
    return rdm1_take(h, (p[1] & 3) == LRH_NEXT_GRH ? GRH_SIZE : 0) ? RDM1_NEXT_BTH : RDM1_NEXT_NOTHING;
}

enum rdm1_header_kind rdm1_read_grh(struct rdm1_headers *h)
{
    const uint8_t *p = rdm1_take(h, GRH_SIZE);

    if (!p || p[0] >> 4 != 6 || p[6] != GRH_NEXT_BTH)
        return RDM1_NEXT_NOTHING;
    rdm1_endpoint_set(&h->packet->ends.end[0], RDM1_IPV6, p + 8);
    rdm1_endpoint_set(&h->packet->ends.end[1], RDM1_IPV6, p + 24);
    h->packet->ip_id = 0;
    rdm1_declare_length(h, xdr_load16(p + 4));
    return RDM1_NEXT_BTH;
}

static struct opcode opcode_of(uint8_t code, uint32_t queue_pair)
{
    if (code < G_N_ELEMENTS(reliable_opcodes))
        return reliable_opcodes[code];
    if (code == UD_SEND_ONLY && queue_pair == MANAGEMENT_QP)
        return (struct opcode){RDM1_IB_MANAGEMENT, ONLY, DETH_SIZE};
    return (struct opcode){code == CNP || code == ROCE_CNP ? RDM1_IB_CONGESTION : RDM1_IB_IGNORED, ONLY, 0};
}

enum rdm1_header_kind rdm1_read_bth(struct rdm1_headers *h)
{
    const uint8_t *p = rdm1_take(h, BTH_SIZE);
    struct rdm1_packet *packet = h->packet;

    if (!p)
        return RDM1_NEXT_NOTHING;

    uint32_t queue_pair = xdr_load32(p + 4) & RDM1_PSN_MASK, trailers = ((p[1] >> 4) & 3U) + ICRC_SIZE;
    struct opcode opcode = opcode_of(p[0], queue_pair);
    if (opcode.kind == RDM1_IB_IGNORED)
        return RDM1_NEXT_UNKNOWN; /* perhaps IPoIB */
    if (h->rest.length < opcode.headers + trailers)
        return RDM1_NEXT_NOTHING;
    packet->transport = packet->ends.end[0].family == RDM1_LID ? RDM1_INFINIBAND : RDM1_ROCE;
    packet->ends.end[0].port = 0;
    packet->ends.end[1].port = queue_pair;
    packet->marked |= p[4] & FECN;
    packet->ib = (struct rdm1_ib){
        .psn = xdr_load32(p + 8) & RDM1_PSN_MASK,
        .kind = opcode.kind,
        .first = opcode.place & FIRST,
        .last = opcode.place & LAST,
        .asks_ack = p[8] & ACK_REQUEST,
        .cut = h->rest.captured < opcode.headers,
    };

    const uint8_t *extension = h->rest.bytes;
    h->rest = rdm1_span_after(rdm1_span_first(h->rest, h->rest.length - trailers), opcode.headers);
    if (packet->ib.cut)
        return RDM1_NEXT_PAYLOAD;
    if (opcode.headers >= RETH_SIZE)
        packet->ib.access = (struct rdm1_segment){.offset = xdr_load64(extension),
                                                  .handle = xdr_load32(extension + 8),
                                                  .length = xdr_load32(extension + 12)};
    if (opcode.kind == RDM1_IB_ACK)
        packet->ib.syndrome = extension[0];
    packet->ib.invalidates = p[0] == SEND_LAST_INVALIDATE || p[0] == SEND_ONLY_INVALIDATE;
    if (packet->ib.invalidates)
        packet->ib.invalidated = xdr_load32(extension);
    return RDM1_NEXT_PAYLOAD;
}
