/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unwrapped.h"

static struct bytes outer(uint32_t protocol, struct bytes payload)
{
    return ethernet(0x800, ipv4((struct ip){201, 202, .protocol = protocol}, payload));
}

static struct bytes gre(uint32_t flags, uint32_t type, struct bytes rest)
{
    return outer(47, JOIN(SHORTS(flags, type), rest));
}

static struct bytes to_port(uint32_t port, struct bytes payload)
{
    return outer(UDP_PROTOCOL, udp(50000, port, payload));
}

FOUND(ip_in_ip, 1, outer(4, IN_IPV4))
FOUND(ipv6_in_ip, 1, outer(41, IN_IPV6))
FOUND(bare_gre, 1, gre(0, 0x800, IN_IPV4))
FOUND(gre_with_checksum_key_and_sequence, 1, gre(0xb000, 0x6558, JOIN(zeros(12), IN_ETHERNET)))
FOUND(gre_in_udp, 1, to_port(4754, JOIN(SHORTS(0, 0x800), IN_IPV4)))
FOUND(erspan_1, 1, gre(0, 0x88be, IN_ETHERNET))
FOUND(erspan_2, 1, in_erspan(IN_ETHERNET))
FOUND(erspan_3, 1, gre(0x1000, 0x22eb, JOIN(WORDS(1, 2 << 28, 0, 0), IN_ETHERNET)))
FOUND(erspan_3_of_ip_with_a_subheader, 1,
      gre(0x1000, 0x22eb, JOIN(WORDS(1, 2 << 28, 0, 2 << 10 | 1, 0, 0), IN_IPV4)))
FOUND(nvidia_spectrums_mirror, 1, gre(0, 0x8949, JOIN(zeros(22), IN_ETHERNET)))
FOUND(vxlan, 1, in_vxlan(IN_ETHERNET))
FOUND(vxlan_on_linuxs_port, 1, to_port(8472, JOIN(WORDS(1 << 27, 0), IN_ETHERNET)))
FOUND(vxlan_with_a_next_protocol, 1, to_port(4790, JOIN(WORDS(0x0c000002, 0), IN_IPV6)))
FOUND(geneve_with_options, 1, to_port(6081, JOIN(WORDS(0x02006558, 0, 1, 2), IN_ETHERNET)))
FOUND(mpls_in_udp, 1, to_port(6635, JOIN(WORDS(0x11140), IN_IPV4)))
FOUND(three_tunnels_inside_each_other, 1, in_erspan(in_vxlan(in_vxlan(with_vlan(IN_ETHERNET)))))

CASE(another_version_of_gre_is_unknown)
{
    assert_int_equal(after_headers(1, gre(1, 0x880b, IN_IPV4)), RDM1_NEXT_UNKNOWN);
}

CASE(rdm1_on_a_tunnels_port_is_no_tunnel)
{
    assert_span(unwrapped(1, whole(to_port(4789, framed(CALL(1))))).payload, framed(CALL(1)));
}

CASE(a_packet_that_erspan_truncates_keeps_its_inner_length)
{
    struct rdm1_span payload = unwrapped(1, whole(in_erspan(first(IN_ETHERNET, UDP_PAYLOAD_AT + 2)))).payload;

    assert_int_equal(payload.captured, 2);
    assert_int_equal(payload.length, 5);
}
