/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "headers.h"

struct bytes ethernet(uint32_t type, struct bytes payload)
{
    return JOIN(SHORTS(0x200, 0, 1, 0x200, 0, 2, type), payload);
}

struct bytes ipv4(struct ip ip, struct bytes payload)
{
    return JOIN(
        SHORTS(0x4500 | ip.ecn, IPV4_SIZE + payload.size, ip.id, ip.fragment, 64 << 8 | ip.protocol, 0),
        WORDS(0xc0000200 + ip.source, 0xc0000200 + ip.destination), payload);
}

struct bytes ipv6(struct ip ip, struct bytes payload)
{
    return JOIN(WORDS(6U << 28 | ip.ecn << 20, payload.size << 16 | ip.protocol << 8 | 64),
                WORDS(0x20010db8, 0, 0, ip.source, 0x20010db8, 0, 0, ip.destination), payload);
}

struct bytes tcp(struct tcp h, struct bytes payload)
{
    return JOIN(WORDS(h.source << 16 | h.destination, h.seq, h.ack,
                      5U << 28 | h.flags << 16 | (h.zero_window ? 0 : 0xffff), 0),
                payload);
}

struct bytes udp(uint32_t source, uint32_t destination, struct bytes payload)
{
    return JOIN(SHORTS(source, destination, 8 + payload.size, 0), payload);
}

struct bytes lrh(uint32_t source, uint32_t destination, struct bytes payload)
{
    return JOIN(SHORTS(2, destination, (8 + payload.size) / 4, source), payload, zeros(2));
}

struct bytes bth(struct bth h, struct bytes payload)
{
    uint32_t pad = -payload.size % 4;

    return JOIN(WORDS(h.opcode << 24 | pad << 20 | 0xffff, (uint32_t)h.marked << 31 | h.queue_pair,
                      (uint32_t)h.asks_ack << 31 | (h.psn & 0xffffff)),
                payload, zeros(pad + 4));
}

struct bytes mad(uint32_t attribute, struct bytes body)
{
    return JOIN(WORDS(0x01070203, 0, 0, 1, attribute << 16, 0), filled(body, 232));
}

struct bytes fpdu(struct bytes ulpdu)
{
    return JOIN(padded(JOIN(SHORTS(ulpdu.size), ulpdu)), zeros(4));
}

struct bytes with_vlan(struct bytes frame)
{
    return JOIN(first(frame, 12), SHORTS(0x8100, 7), after(frame, 12));
}

static struct bytes between_switches(uint32_t protocol, struct bytes payload)
{
    return ethernet(0x800, ipv4((struct ip){201, 202, .protocol = protocol}, payload));
}

struct bytes in_vxlan(struct bytes frame)
{
    return between_switches(UDP_PROTOCOL, udp(50000, 4789, JOIN(WORDS(1 << 27, 7 << 8), frame)));
}

struct bytes in_erspan(struct bytes frame)
{
    return between_switches(47, JOIN(WORDS(0x100088be, 1, 1 << 28 | 7, 0), frame));
}
