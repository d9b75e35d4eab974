/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The simulated peers' packets for RDM1 on TCP and UDP, and for iWARP. */
#include "wire.h"

enum {
    /* The buffer that every Read's response goes to. */
    SINK_HANDLE = 0x5151,
    DDP_TAGGED = 0x80,
    DDP_LAST = 0x40,
    MPA_REJECTS = 0x20,
};

static uint32_t segment_at(struct peers *p, int side, uint32_t seq, uint32_t flags, struct bytes payload)
{
    struct tcp header = {p->end[side].port, p->end[!side].port, seq,
                         flags & RDM1_ACK ? p->end[side].received : 0, .flags = flags};

    return send_ip(p, side, TCP_PROTOCOL, tcp(header, payload), payload.size > 0);
}

uint32_t send_segment(struct peers *p, int side, uint32_t flags, struct bytes payload)
{
    uint32_t seq = p->end[side].next, count = payload.size + ((flags & (RDM1_SYN | RDM1_FIN)) != 0);

    if (count > 0)
        note_sent(&p->end[side], count, flags, payload);
    return segment_at(p, side, seq, flags, payload);
}

uint32_t uncork(struct peers *p, int side)
{
    GByteArray *corked = p->end[side].corked;
    uint32_t frame = 0;

    for (uint32_t at = 0; at < corked->len; at += p->mss)
        frame = send_segment(p, side, RDM1_ACK, bytes_of(corked->data + at, MIN(p->mss, corked->len - at)));
    g_byte_array_set_size(corked, 0);
    return frame;
}

uint32_t send_bytes(struct peers *p, int side, struct bytes bytes)
{
    if (p->transport == RDM1_UDP)
        return send_ip(p, side, UDP_PROTOCOL, udp(p->end[side].port, p->end[!side].port, bytes), false);
    g_byte_array_append(p->end[side].corked, bytes.data, bytes.size);
    return p->corking ? 0 : uncork(p, side);
}

uint32_t send_fpdu(struct peers *p, int side, struct bytes ulpdu)
{
    const struct peer *sender = &p->end[side];
    struct bytes bytes = fpdu(ulpdu);
    uint32_t phase = (sender->next + sender->corked->len - sender->stream_start) % 512;

    /* Each marker points back to the FPDU's length field. A marker may also come just before that field. */
    for (uint32_t at = (512 - phase) % 512; p->markers && at < bytes.size; at += 512)
        bytes = JOIN(first(bytes, at), WORDS(phase == 0 && at > 0 ? at - 4 : at), after(bytes, at));
    return send_bytes(p, side, bytes);
}

/*
 * Sends a DDP message (RFC 5041 section 4) with an opcode of RFC 5040 section 4.1. A negative `queue` makes
 * it tagged.
 */
static uint32_t send_ddp(struct peers *p, int side, uint32_t opcode, int queue, const struct work *work)
{
    uint32_t number = queue < 0 ? 0 : ++p->end[side].numbers[queue], at = 0, frame = 0;

    do {
        uint32_t size = MIN(p->mtu, work->data.size - at), last = at + size == work->data.size ? DDP_LAST : 0;
        struct bytes header = queue < 0 ? JOIN(OCTETS(DDP_TAGGED | last | 1, 0x40 | opcode),
                                               WORDS(work->handle, 0, OFFSET + work->at + at))
                                        : JOIN(OCTETS(last | 1, 0x40 | opcode),
                                               WORDS(work->handle, (uint32_t)queue, number, at));
        frame = send_fpdu(p, side, JOIN(header, bytes_of(work->data.data + at, size)));
        at += size;
    } while (at < work->data.size);
    return frame;
}

static uint32_t post(struct peers *p, int side, const struct work *work)
{
    if (p->transport != RDM1_IWARP)
        return send_bytes(p, side, framed(work->data));
    switch (work->operation) {
    case WRITE:
        return send_ddp(p, side, 0, -1, work);
    case READ_REQUEST:
        return send_ddp(p, side, 1, 1,
                        &(struct work){.data = WORDS(SINK_HANDLE, 0, OFFSET, work->length, work->handle, 0,
                                                     OFFSET + work->at)});
    case READ_RESPONSE:
        return send_ddp(p, side, 2, -1, &(struct work){.data = work->data, .handle = SINK_HANDLE});
    default:
        return send_ddp(p, side, work->operation == SEND ? 3 : 4, 0, work);
    }
}

uint32_t terminate(struct peers *p, int side, uint32_t error)
{
    const GList *oldest = oldest_unreceived(p, !side);
    const struct sent *refused = oldest ? oldest->data : NULL;
    struct bytes quoted = refused ? bytes_of(refused->payload, refused->size) : NO_BYTES;
    bool tagged = refused && (refused->payload[2] & DDP_TAGGED),
         read = refused && refused->payload[3] == 0x41;

    receive(p, side);
    return send_ddp(p, side, 7, 2,
                    &(struct work){.data = JOIN(SHORTS(error, !refused ? 0
                                                              : read   ? 0xe000
                                                                       : 0xc000),
                                                first(quoted, tagged ? 16
                                                              : read ? 48
                                                                     : 20))});
}

static uint32_t request(struct peers *p)
{
    if (p->end[CLIENT].unacknowledged.head)
        return resend(p, CLIENT, 1);
    receive(p, SERVER);
    return send_segment(p, CLIENT, RDM1_SYN, NO_BYTES);
}

static uint32_t start_up(struct peers *p, int side, uint32_t flags)
{
    struct peer *sender = &p->end[side];
    uint32_t frame = send_bytes(p, side,
                                JOIN(side == CLIENT ? TEXT("MPA ID Req Frame") : TEXT("MPA ID Rep Frame"),
                                     OCTETS(flags | (p->markers ? 0x80 : 0), 1),
                                     SHORTS(sender->private_data.size), sender->private_data));

    sender->stream_start = sender->next;
    receive(p, !side);
    return frame;
}

static uint32_t answer(struct peers *p, uint32_t mpa_flags)
{
    receive(p, SERVER);
    send_segment(p, SERVER, RDM1_SYN | RDM1_ACK, NO_BYTES);
    acknowledge(p, CLIENT);
    if (p->transport != RDM1_IWARP)
        return 0;
    start_up(p, CLIENT, 0);
    return start_up(p, SERVER, mpa_flags);
}

static void accept_request(struct peers *p)
{
    answer(p, 0);
}

static uint32_t reject(struct peers *p, int side, uint32_t reason)
{
    if (reason != NO_LISTENER)
        return answer(p, MPA_REJECTS);
    receive(p, side);
    return segment_at(p, side, 0, RDM1_RST | RDM1_ACK, NO_BYTES);
}

static uint32_t send_ack(struct peers *p, int side)
{
    return send_segment(p, side, RDM1_ACK, NO_BYTES);
}

static uint32_t send_again(struct peers *p, int side, const struct sent *sent)
{
    return segment_at(p, side, sent->position, sent->code, bytes_of(sent->payload, sent->size));
}

static uint32_t notify(struct peers *p, int side)
{
    return send_segment(p, side, RDM1_ACK | RDM1_ECE, NO_BYTES);
}

static uint32_t send_fin(struct peers *p, int side)
{
    return send_segment(p, side, RDM1_ACK | RDM1_FIN, NO_BYTES);
}

static void answer_fin(struct peers *p, int side)
{
    receive(p, side);
    send_fin(p, side);
    acknowledge(p, !side);
}

const struct wire socket_wire = {request,    accept_request, reject,   post,      send_ack,
                                 send_again, notify,         send_fin, answer_fin};
