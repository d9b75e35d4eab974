/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cm.h"

#include "core/codec/xdr.h"

enum {
    MAD_HEADER_SIZE = 24,
    MAD_CLASS_CM = 7,
    /* The upper bits of a service ID in the RDMA IP CM's TCP port space. The low 16 bits are the port. */
    TCP_SERVICES = 0x0106,
};

static void read_request(struct rdm1_cm_message *message, struct rdm1_span body)
{
    const uint8_t *p = body.bytes;
    uint64_t service = xdr_load64(p + 8);

    message->remote_id = 0;
    message->port = service >> 16 == TCP_SERVICES ? (uint32_t)service & 0xffff : 0;
    message->queue_pair = xdr_load32(p + 32) >> 8;
    message->responder_resources = p[35];
    message->psn = xdr_load32(p + 44) >> 8;
    message->retries = p[47] & 7;
    message->private_data = rdm1_span_after(body, 140);
    if (body.captured > 50) {
        message->mtu = p[50] >> 4 >= 1 && p[50] >> 4 <= 5 ? 128U << (p[50] >> 4) : 0;
        message->rnr_retries = p[50] & 7;
    }
    if (body.captured > 95 && p[95] >> 3 != 0)
        message->ack_timeout_ns = INT64_C(4096) << (p[95] >> 3);
}

bool rdm1_cm_read(struct rdm1_cm_message *message, struct rdm1_span datagram)
{
    /* For each kind of message, the bytes of its body that must be captured. */
    static const uint8_t needed[] = {48, 8, 12, 24, 8, 12, 8};
    struct rdm1_span body = rdm1_span_after(datagram, MAD_HEADER_SIZE);
    const uint8_t *p = body.bytes;

    if (body.captured == 0 || datagram.bytes[1] != MAD_CLASS_CM)
        return false;

    uint32_t kind = xdr_load16(datagram.bytes + 16);
    if (kind < RDM1_CM_REQ || kind > RDM1_CM_DREP || body.captured < needed[kind - RDM1_CM_REQ])
        return false;
    *message = (struct rdm1_cm_message){kind, xdr_load32(p), xdr_load32(p + 4), .rnr_retries = 0xff,
                                        .retries = 0xff};
    if (kind == RDM1_CM_REQ) {
        read_request(message, body);
    } else if (kind == RDM1_CM_REP) {
        message->queue_pair = xdr_load32(p + 12) >> 8;
        message->psn = xdr_load32(p + 20) >> 8;
        message->responder_resources = body.captured > 24 ? p[24] : 0;
        message->rnr_retries = body.captured > 27 ? p[27] >> 5 : 0xff;
        message->private_data = rdm1_span_after(body, 36);
    } else if (kind == RDM1_CM_REJ) {
        message->reason = xdr_load16(p + 10);
    } else if (kind == RDM1_CM_DREQ) {
        message->queue_pair = xdr_load32(p + 8) >> 8;
    }
    return true;
}
