/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The simulated peers' packets on RoCE v2 and InfiniBand. */
#include "wire.h"

enum {
    ACKNOWLEDGE = 0x11,
    UD_SEND_ONLY = 0x64,
    CNP = 0x81,
    /* The timeout is 4.096 us times 2 to this power: 2.1 s. */
    ACK_TIMEOUT = 19,
};

static uint32_t send_to(struct peers *p, int side, struct bth header, struct bytes payload)
{
    bool sequenced = header.opcode <= 0x0c || header.opcode == 0x16 || header.opcode == 0x17;

    if (p->transport == RDM1_ROCE)
        return send_ip(p, side, UDP_PROTOCOL, udp(49152, ROCE_PORT, bth(header, payload)), sequenced);
    header.marked = p->marked;
    return capture_add(side, RDM1_LINK_INFINIBAND,
                       lrh(p->end[side].host, p->end[!side].host, bth(header, payload)), sequenced);
}

static bool ends_request(uint32_t opcode)
{
    return opcode == 2 || opcode == 4 || opcode == 8 || opcode == 10 || opcode == 12 || opcode == 0x16 ||
           opcode == 0x17;
}

uint32_t send_bth(struct peers *p, int side, uint32_t opcode, uint32_t psn, struct bytes payload)
{
    return send_to(p, side, (struct bth){opcode, p->end[!side].port, psn, .asks_ack = ends_request(opcode)},
                   payload);
}

uint32_t send_mad(struct peers *p, int side, uint32_t attribute, struct bytes body)
{
    /* As in real traffic, the PSN counts the datagrams of QP 1. */
    return send_to(p, side, (struct bth){UD_SEND_ONLY, 1, .psn = p->end[side].numbers[0]++},
                   JOIN(WORDS(0x80010000, 1), mad(attribute, body)));
}

static uint32_t send_with_ids(struct peers *p, int side, uint32_t attribute, struct bytes rest)
{
    return send_mad(p, side, attribute, JOIN(WORDS(p->end[side].id, p->end[!side].id), rest));
}

static uint32_t request(struct peers *p)
{
    const struct peer *client = &p->end[CLIENT];
    uint32_t mtu_code = (uint32_t)g_bit_nth_msf(p->mtu, -1) - 7;
    struct bytes fields = WORDS(
        client->id, 0, 0, 0x01060000 | p->service, 0, 0, 0, 0, client->port << 8 | p->responder_resources, 0,
        0, p->end[SERVER].next << 8 | p->retries, 0xffff0000 | mtu_code << 12 | client->rnr_retries << 8);

    /* The IP connection manager puts 36 bytes of its own ahead of the private data. */
    return send_mad(
        p, CLIENT, 0x10,
        JOIN(filled(JOIN(filled(fields, 95), OCTETS(ACK_TIMEOUT << 3)), 140 + 36), client->private_data));
}

static void accept_request(struct peers *p)
{
    const struct peer *server = &p->end[SERVER];

    send_with_ids(
        p, SERVER, 0x13,
        JOIN(WORDS(0, server->port << 8, 0, p->end[CLIENT].next << 8, server->rnr_retries << 5, 0, 0),
             server->private_data));
    send_with_ids(p, CLIENT, 0x14, NO_BYTES);
    receive(p, CLIENT);
    receive(p, SERVER);
}

static uint32_t reject(struct peers *p, int side, uint32_t reason)
{
    return send_with_ids(p, side, 0x12, WORDS(reason));
}

static uint32_t post(struct peers *p, int side, const struct work *work)
{
    /* For each operation, the opcodes of its middle, first, last and only packet. */
    static const uint8_t opcodes[][4] = {
        {1, 0, 2, 4}, {1, 0, 0x16, 0x17}, {7, 6, 8, 10}, {12, 12, 12, 12}, {14, 13, 15, 16}};
    enum operation operation = work->operation;
    uint32_t at = 0, frame = 0;

    if (operation == READ_REQUEST)
        p->read_psn = p->end[side].next;
    do {
        uint32_t size = MIN(p->mtu, work->data.size - at), psn = p->end[side].next;
        bool opens = at == 0, ends = at + size == work->data.size;
        uint32_t opcode = opcodes[operation][opens + 2 * ends];
        struct bytes payload = bytes_of(work->data.data + at, size);

        if (opens && (operation == WRITE || operation == READ_REQUEST))
            payload = JOIN(WORDS(0, OFFSET + work->at, work->handle, work->length), payload);
        else if (operation == READ_RESPONSE ? opens || ends : operation == SEND_INVALIDATE && ends)
            payload = JOIN(WORDS(work->handle), payload);
        if (operation == READ_RESPONSE)
            psn = p->read_psn + at / p->mtu;
        else
            note_sent(&p->end[side], operation == READ_REQUEST ? (MAX(work->length, 1) - 1) / p->mtu + 1 : 1,
                      opcode, payload);
        frame = send_bth(p, side, opcode, psn, payload);
        at += size;
    } while (at < work->data.size);
    return frame;
}

static uint32_t send_ack(struct peers *p, int side)
{
    return send_bth(p, side, ACKNOWLEDGE, p->end[side].received - 1, WORDS(0x1f000000));
}

uint32_t nak(struct peers *p, int side, uint32_t syndrome)
{
    return send_bth(p, side, ACKNOWLEDGE, p->end[side].received, WORDS(syndrome << 24));
}

static uint32_t send_again(struct peers *p, int side, const struct sent *sent)
{
    return send_bth(p, side, sent->code, sent->position, bytes_of(sent->payload, sent->size));
}

static uint32_t notify(struct peers *p, int side)
{
    return send_bth(p, side, p->transport == RDM1_ROCE ? CNP : CNP - 1, 0, zeros(16));
}

static uint32_t send_dreq(struct peers *p, int side)
{
    return send_with_ids(p, side, 0x15, WORDS(p->end[!side].port << 8));
}

static void send_drep(struct peers *p, int side)
{
    send_with_ids(p, side, 0x16, NO_BYTES);
}

const struct wire queue_pair_wire = {request,    accept_request, reject,    post,     send_ack,
                                     send_again, notify,         send_dreq, send_drep};
