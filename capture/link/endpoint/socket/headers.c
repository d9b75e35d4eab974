/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "headers.h"

#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>
#include <string.h>

enum {
    HOP_LIMIT = 64
};

/*
 * The SYN announces the largest window scale, so that Wireshark never reports a full window in a recording.
 */
static const uint8_t syn_options[] = {
    TCPOPT_MAXSEG, TCPOLEN_MAXSEG, HEADERS_MAX_SEGMENT >> 8, HEADERS_MAX_SEGMENT & 0xff,
    TCPOPT_NOP,    TCPOPT_WINDOW,  TCPOLEN_WINDOW,           TCP_MAX_WINSHIFT};

union link_address headers_unmap(const union link_address *address)
{
    if (address->any.sa_family == AF_INET || !IN6_IS_ADDR_V4MAPPED(&address->v6.sin6_addr))
        return *address;
    return (union link_address){.v4 = {.sin_family = AF_INET,
                                       .sin_port = address->v6.sin6_port,
                                       .sin_addr = {address->v6.sin6_addr.s6_addr32[3]}}};
}

/*
 * Adds bytes to an Internet checksum. RFC 1071 allows summing in the host's byte order, and in wider words.
 */
static uint64_t add(uint64_t sum, const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    uint32_t word = 0;

    for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        sum += word;
    }
    word = 0;
    if (size > 0)
        memcpy(&word, at, size);
    return sum + word;
}

static uint16_t fold(uint64_t sum)
{
    while (sum > UINT16_MAX)
        sum = (sum & UINT16_MAX) + (sum >> 16);
    return (uint16_t)~sum;
}

/* Writes the IP header and returns its size. Adds the transport checksum's pseudo-header to *sum. */
static size_t write_ip(uint8_t *out, const struct headers_flow *flow, int from, bool repeats, size_t length,
                       uint64_t *sum)
{
    const union link_address *source = &flow->ends[from], *target = &flow->ends[!from];
    uint8_t protocol = flow->tcp ? IPPROTO_TCP : IPPROTO_UDP;

    *sum += (uint64_t)htons(protocol) + htons((uint16_t)length);
    if (source->any.sa_family == AF_INET6) {
        struct ip6_hdr ip = {.ip6_src = source->v6.sin6_addr, .ip6_dst = target->v6.sin6_addr};
        struct ip6_frag fragment = {.ip6f_nxt = protocol, .ip6f_ident = htonl(flow->packets[from])};
        size_t extension = repeats && length + sizeof fragment <= UINT16_MAX ? sizeof fragment : 0;
        ip.ip6_flow = htonl(6 << 28);
        ip.ip6_plen = htons((uint16_t)(extension + length));
        ip.ip6_nxt = extension ? IPPROTO_FRAGMENT : protocol;
        ip.ip6_hlim = HOP_LIMIT;
        *sum = add(add(*sum, &ip.ip6_src, sizeof ip.ip6_src), &ip.ip6_dst, sizeof ip.ip6_dst);
        memcpy(out, &ip, sizeof ip);
        memcpy(out + sizeof ip, &fragment, extension);
        return sizeof ip + extension;
    }

    struct iphdr ip = {.version = 4,
                       .ihl = sizeof ip / 4,
                       .tot_len = htons((uint16_t)(sizeof ip + length)),
                       .id = htons((uint16_t)flow->packets[from]),
                       .frag_off = htons(IP_DF),
                       .ttl = HOP_LIMIT,
                       .protocol = protocol,
                       .saddr = source->v4.sin_addr.s_addr,
                       .daddr = target->v4.sin_addr.s_addr};
    ip.check = fold(add(0, &ip, sizeof ip));
    *sum += (uint64_t)ip.saddr + ip.daddr;
    memcpy(out, &ip, sizeof ip);
    return sizeof ip;
}

size_t headers_write(uint8_t out[HEADERS_MAX_SIZE], struct headers_flow *flow, int from, uint8_t flags,
                     bool repeats, const uint8_t *payload, size_t size)
{
    flow->packets[from]++;

    size_t options = flags & TH_SYN ? sizeof syn_options : 0;
    size_t own = flow->tcp ? sizeof(struct tcphdr) + options : sizeof(struct udphdr);
    uint64_t sum = add(0, payload, size);
    size_t at = write_ip(out, flow, from, repeats, own + size, &sum);
    in_port_t source = socket_address_port(&flow->ends[from]),
              target = socket_address_port(&flow->ends[!from]);

    if (!flow->tcp) {
        struct udphdr udp = {
            .uh_sport = source, .uh_dport = target, .uh_ulen = htons((uint16_t)(own + size))};
        uint16_t check = fold(add(sum, &udp, sizeof udp));
        udp.uh_sum = check ? check : UINT16_MAX;
        memcpy(out + at, &udp, sizeof udp);
        return at + own;
    }

    struct tcphdr tcp = {.th_sport = source,
                         .th_dport = target,
                         .th_seq = htonl(flow->sequence[from]),
                         .th_ack = flags & TH_ACK ? htonl(flow->sequence[!from]) : 0,
                         .th_off = (own / 4) & 0xf,
                         .th_flags = flags,
                         .th_win = UINT16_MAX};
    tcp.th_sum = fold(add(add(sum, &tcp, sizeof tcp), syn_options, options));
    memcpy(out + at, &tcp, sizeof tcp);
    memcpy(out + at + sizeof tcp, syn_options, options);
    flow->sequence[from] += (uint32_t)size + ((flags & (TH_SYN | TH_FIN)) != 0);
    return at + own;
}
