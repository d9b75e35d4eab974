/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Synthesises the IP and TCP or UDP headers for the bytes of a socket. No I/O. */
#ifndef RDM1_LINK_HEADERS_H
#define RDM1_LINK_HEADERS_H

#include "link/endpoint/socket/link.h"

enum {
    HEADERS_MAX_SIZE = 68,
    HEADERS_MAX_SEGMENT = 65000,
};

struct headers_flow {
    bool tcp;
    union link_address ends[2];
    uint32_t sequence[2];
    /*
     * Each end's packet count, used as its IP id, which distinguishes a retransmission from a mirror port's
     * duplicate.
     */
    uint32_t packets[2];
};

/* Turns ::ffff:a.b.c.d, as an IPv6 socket shows an IPv4 peer, back into the IPv4 address. */
union link_address headers_unmap(const union link_address *address);

/*
 * Writes the headers of a packet from ends[from], returns their size, and advances the TCP sequence number.
 * `flags` are the TCP flags. IPv6 has an id only in a Fragment header, so a datagram that `repeats` another
 * is written as an atomic fragment (RFC 6946).
 */
size_t headers_write(uint8_t out[HEADERS_MAX_SIZE], struct headers_flow *flow, int from, uint8_t flags,
                     bool repeats, const uint8_t *payload, size_t size);

#endif
