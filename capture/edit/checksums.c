/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "checksums.h"

#include <zlib.h>

#include "core/codec/xdr.h"
#include "locate/crc.h"

enum {
    ICRC_SIZE = 4,
    VCRC_SIZE = 2,
    FCS_SIZE = 4,
    IPV4_AT_CHECKSUM = 10,
    TCP_AT_CHECKSUM = 16,
    UDP_AT_CHECKSUM = 6,
    GRE_AT_CHECKSUM = 4,
    GRE_HAS_CHECKSUM = 0x80,
    TCP_PROTOCOL = 6,
    UDP_PROTOCOL = 17,
    ROUTING_HEADER = 43,
    SEGMENT_ROUTING = 4,
    /* The size of a priority pause frame's body: the opcode, a class vector and eight times. */
    PAUSE_SIZE = 20,
};

/* The original or the edited packet. Bytes beyond `size` count as zeros. */
struct version {
    const struct parsed *parsed;
    const uint8_t *bytes;
    uint32_t size;
};

struct packet_versions {
    struct version before, after;
    uint8_t *out;
};

/*
 * Returns the RFC 1071 sum of a range, in host byte order. `at` must be an even distance from the start of
 * the checksummed data.
 */
static uint64_t sum_of(const struct version *v, uint32_t at, uint32_t length)
{
    const uint8_t *bytes = v->bytes + MIN(at, v->size);
    uint32_t size = MIN(length, v->size - MIN(at, v->size)), word = 0;
    uint64_t sum = 0;

    for (; size >= XDR_WORD; size -= XDR_WORD, bytes += XDR_WORD) {
        memcpy(&word, bytes, sizeof word);
        sum += word;
    }
    word = 0;
    memcpy(&word, bytes, size);
    return sum + word;
}

static uint16_t folded(uint64_t sum)
{
    while (sum > UINT16_MAX)
        sum = (sum & UINT16_MAX) + (sum >> 16);
    return (uint16_t)sum;
}

/*
 * Returns the offset of the pseudo-header's destination. With a routing header, that is the final destination
 * (RFC 8200 section 8.1).
 */
static uint32_t ipv6_destination(const struct version *v, uint32_t index, uint32_t ip_at)
{
    const struct parsed *p = v->parsed;
    uint32_t first = index, destination = ip_at + 24;

    while (parsed_at(p, first - 1) > ip_at)
        first--;
    for (uint8_t type = v->bytes[ip_at + 6]; first < index; type = v->bytes[parsed_at(p, first++)]) {
        const uint32_t at = parsed_at(p, first), end = parsed_at(p, first + 1);

        if (type == ROUTING_HEADER && v->bytes[at + 3] > 0 && end - at >= 24)
            destination = v->bytes[at + 2] == SEGMENT_ROUTING ? at + 8 : end - 16;
    }
    return destination;
}

static uint64_t pseudo_header(const struct version *v, uint32_t index, uint32_t protocol, uint32_t length)
{
    uint32_t ip = 0;

    if (protocol == 0 || !parsed_ip_before(v->parsed, index, &ip))
        return 0;

    const uint64_t addresses = v->bytes[ip] >> 4 == 4
                                   ? sum_of(v, ip + 12, 8)
                                   : sum_of(v, ip + 8, 16) + sum_of(v, ipv6_destination(v, index, ip), 16);
    return addresses + GUINT32_TO_BE(protocol) + GUINT32_TO_BE(length);
}

/*
 * Recomputes the Internet checksum at `offset` in header `index`. A `protocol` of 0 means that there is no
 * pseudo-header.
 */
static void recompute_sum(const struct packet_versions *r, uint32_t index, uint32_t offset, uint32_t length,
                          uint32_t protocol)
{
    const uint32_t at = parsed_at(r->before.parsed, index);
    uint16_t value = 0;

    if (at + offset >= r->after.size)
        return;
    r->out[at + offset] = 0;
    if (at + offset + sizeof value > r->after.size)
        return;
    r->out[at + offset + 1] = 0;
    memcpy(&value, r->before.bytes + at + offset, sizeof value);
    if (value == 0 && protocol == UDP_PROTOCOL)
        return;

    const bool verifies =
        length <= r->after.size - at && folded(pseudo_header(&r->before, index, protocol, length) +
                                               sum_of(&r->before, at, length)) == UINT16_MAX;
    uint16_t right =
        (uint16_t)~folded(pseudo_header(&r->after, index, protocol, length) + sum_of(&r->after, at, length));
    if (right == 0 && protocol == UDP_PROTOCOL)
        right = UINT16_MAX;
    value = (uint16_t)checksum_replacement(checksum_state_of(value, verifies), right, UINT16_MAX);
    memcpy(r->out + at + offset, &value, sizeof value);
}

static uint32_t udp_length(const struct rdm1_span udp)
{
    return xdr_load16(udp.bytes + 4) >= UDP_HEADER_SIZE ? xdr_load16(udp.bytes + 4) : udp.length;
}

/* Adds a header to the CRC, with its variant bits (those that switches and routers may change) set to one. */
static uint32_t add_masked(uint32_t crc, const uint8_t *header, const uint8_t *mask, uint32_t size)
{
    uint8_t masked[IPV4_HEADER_SIZE];

    for (uint32_t i = 0; i < size; i++)
        masked[i] = header[i] | mask[i];
    return (uint32_t)crc32(crc, masked, size);
}

/*
 * Computes the ICRC: InfiniBand volume 1 section 7.8.1, and annexes A16 and A17 for RoCE. `index` is the
 * BTH's.
 */
static uint32_t invariant_crc(const struct version *v, uint32_t index, uint32_t end)
{
    static const uint8_t ones[LRH_SIZE] = {0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff},
                         lrh[LRH_SIZE] = {0xf0}, ipv4[] = {[1] = 0xff, [8] = 0xff, [10] = 0xff, 0xff},
                         grh[] = {0x0f, 0xff, 0xff, 0xff, [7] = 0xff}, udp[] = {[6] = 0xff, 0xff},
                         bth[] = {[4] = 0xff};
    const struct parsed *p = v->parsed;
    const enum rdm1_header_kind before = p->trail.headers[index - 1].kind;
    const uint32_t bth_at = parsed_at(p, index),
                   udp_at = before == RDM1_NEXT_UDP ? parsed_at(p, index - 1) : bth_at;
    uint32_t at = parsed_at(p, index - 1), crc = (uint32_t)crc32(0, ones, LRH_SIZE);

    if (before == RDM1_NEXT_UDP)
        parsed_ip_before(p, index, &at);
    if (before == RDM1_NEXT_LRH) {
        if (bth_at - at == LRH_SIZE)
            crc = add_masked(0, v->bytes + at, lrh, LRH_SIZE);
        at += LRH_SIZE;
    }
    if (at < bth_at) {
        const bool is_ipv4 = before == RDM1_NEXT_UDP && v->bytes[at] >> 4 == 4;
        const uint32_t masked = is_ipv4 ? sizeof ipv4 : sizeof grh;

        crc = add_masked(crc, v->bytes + at, is_ipv4 ? ipv4 : grh, masked);
        crc = (uint32_t)crc32(crc, v->bytes + at + masked, udp_at - at - masked);
    }
    crc = add_masked(crc, v->bytes + udp_at, udp, bth_at - udp_at);
    crc = add_masked(crc, v->bytes + bth_at, bth, sizeof bth);
    return (uint32_t)crc32(crc, v->bytes + bth_at + sizeof bth, end - bth_at - (uint32_t)sizeof bth);
}

/*
 * Zeroes the captured part of the CRC of `size` bytes at `at`. Returns true if the whole CRC was captured,
 * and so must be recomputed.
 */
static bool has_crc(const struct packet_versions *r, uint64_t at, uint32_t size)
{
    if (at < r->after.size)
        memset(r->out + at, 0, MIN(size, r->after.size - at));
    return at + size <= r->after.size;
}

static void store_crc(const struct packet_versions *r, uint32_t at, uint32_t size, uint32_t before,
                      uint32_t after)
{
    const uint32_t sent = crc_load(r->before.bytes + at, size);

    crc_store(
        r->out + at, size,
        checksum_replacement(checksum_state_of(sent, sent == before), after, UINT32_MAX >> (32 - 8 * size)));
}

static void recompute_infiniband(const struct packet_versions *r, uint32_t index)
{
    const struct parsed *p = r->before.parsed;
    const uint64_t end = (uint64_t)parsed_at(p, index) + p->trail.headers[index].rest.length;
    const uint32_t icrc = (uint32_t)(end - ICRC_SIZE), lrh = parsed_at(p, index - 1);

    if (has_crc(r, end - ICRC_SIZE, ICRC_SIZE))
        store_crc(r, icrc, ICRC_SIZE, invariant_crc(&r->before, index, icrc),
                  invariant_crc(&r->after, index, icrc));
    if (p->trail.headers[index - 1].kind == RDM1_NEXT_LRH && has_crc(r, end, VCRC_SIZE))
        store_crc(r, (uint32_t)end, VCRC_SIZE, crc_variant(0, r->before.bytes + lrh, end - lrh),
                  crc_variant(0, r->out + lrh, end - lrh));
}

/*
 * A capture does not say whether an Ethernet frame includes its FCS, so treat the last four bytes as one if
 * they verify.
 */
static void recompute_fcs(const struct packet_versions *r, uint32_t at, uint64_t end)
{
    const struct parsed *p = r->before.parsed;
    const bool has_icrc = p->result == RDM1_NEXT_PAYLOAD && rdm1_has_queue_pairs(p->packet.transport);
    const uint64_t contents = p->result == RDM1_NEXT_PAYLOAD || p->result == RDM1_NEXT_FRAGMENT
                                  ? (uint64_t)p->packet.payload.length + (has_icrc ? ICRC_SIZE : 0)
                                  : PAUSE_SIZE;

    if (end > r->after.size || end < parsed_payload_at(p) + contents + FCS_SIZE)
        return;

    const uint32_t fcs = (uint32_t)end - FCS_SIZE;
    if (crc32(0, r->before.bytes + at, fcs - at) == crc_load(r->before.bytes + fcs, FCS_SIZE))
        crc_store(r->out + fcs, FCS_SIZE, (uint32_t)crc32(0, r->out + at, fcs - at));
}

static void recompute_header(const struct packet_versions *r, uint32_t index)
{
    const struct parsed *p = r->before.parsed;
    const struct rdm1_span rest = p->trail.headers[index].rest;

    switch (p->trail.headers[index].kind) {
    case RDM1_NEXT_BTH:
        recompute_infiniband(r, index);
        break;
    case RDM1_NEXT_TCP:
        recompute_sum(r, index, TCP_AT_CHECKSUM, rest.length, TCP_PROTOCOL);
        break;
    case RDM1_NEXT_UDP:
        recompute_sum(r, index, UDP_AT_CHECKSUM, udp_length(rest), UDP_PROTOCOL);
        break;
    case RDM1_NEXT_GRE:
        if (rest.bytes[0] & GRE_HAS_CHECKSUM)
            recompute_sum(r, index, GRE_AT_CHECKSUM, rest.length, 0);
        break;
    case RDM1_NEXT_IP:
        if (rest.bytes[0] >> 4 == 4)
            recompute_sum(r, index, IPV4_AT_CHECKSUM, (rest.bytes[0] & 0xfU) * XDR_WORD, 0);
        break;
    case RDM1_NEXT_ETHERNET:
        recompute_fcs(r, parsed_at(p, index), (uint64_t)parsed_at(p, index) + rest.length);
        break;
    default:
        break;
    }
}

void checksums_recompute(const struct parsed *p, uint8_t *out, uint32_t size)
{
    const struct packet_versions r = {{p, p->bytes.bytes, p->bytes.captured}, {p, out, size}, out};

    for (uint32_t index = p->trail.count; index-- > 0;)
        recompute_header(&r, index);
    if (parsed_link(p) == RDM1_LINK_ETHERNET)
        recompute_fcs(&r, parsed_at(p, 0) - ETHERNET_HEADER_SIZE,
                      (uint64_t)parsed_at(p, 0) + p->trail.headers[0].rest.length);
}
