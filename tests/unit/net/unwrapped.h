/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Helpers that wrap a datagram with the payload "found" in headers, and check that rdm1_unwrap finds it. */
#ifndef RDM1_TESTS_UNWRAPPED_H
#define RDM1_TESTS_UNWRAPPED_H

#include "core/net/unwrap.h"
#include "unit/support/unit.h"

#define DATAGRAM udp(700, 701, TEXT("found"))
#define IN_IPV4 ipv4((struct ip){2, 1, .protocol = UDP_PROTOCOL}, DATAGRAM)
#define IN_IPV6 ipv6((struct ip){2, 1, .protocol = UDP_PROTOCOL}, DATAGRAM)
#define IN_ETHERNET ethernet(0x800, IN_IPV4)

static inline enum rdm1_header_kind after_headers(uint32_t link_type, struct bytes bytes)
{
    return rdm1_unwrap(&(struct rdm1_packet){0}, link_type, whole(bytes), NULL);
}

static inline struct rdm1_packet unwrapped(uint32_t link_type, struct rdm1_span bytes)
{
    struct rdm1_packet packet = {0};

    assert_int_equal(rdm1_unwrap(&packet, link_type, bytes, NULL), RDM1_NEXT_PAYLOAD);
    return packet;
}

/* Asserts that the datagram is found, and that no snap length makes it look like a different one. */
static inline void assert_found(uint32_t link_type, struct bytes bytes)
{
    struct rdm1_packet packet = unwrapped(link_type, whole(bytes));

    assert_span(packet.payload, TEXT("found"));
    assert_int_equal(packet.ends.end[1].port, 701);
    for (uint32_t size = 0; size < bytes.size; size++)
        if (rdm1_unwrap(&packet, link_type, cut(bytes, size), NULL) == RDM1_NEXT_PAYLOAD)
            assert_true(packet.ends.end[1].port == 701 && packet.payload.length == 5);
}

#define FOUND(name, link_type, bytes)                                                                        \
    CASE(name)                                                                                               \
    {                                                                                                        \
        assert_found(link_type, bytes);                                                                      \
    }

#endif
