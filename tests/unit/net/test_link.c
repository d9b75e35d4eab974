/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unwrapped.h"

static struct bytes in_erf(uint32_t type, struct bytes extensions, struct bytes packet)
{
    return JOIN(zeros(8), OCTETS(type, 4), SHORTS(16 + extensions.size + packet.size, 0, packet.size),
                extensions, packet);
}

FOUND(ethernet_with_a_trailer, 1, filled(IN_ETHERNET, 64))
FOUND(bsd_loopback, 0, JOIN(OCTETS(2, 0, 0, 0), IN_IPV4))
FOUND(openbsd_loopback, 108, JOIN(WORDS(24), IN_IPV6))
FOUND(raw_ip, 101, IN_IPV6)
FOUND(raw_ipv4, 228, IN_IPV4)
FOUND(raw_ipv6, 229, IN_IPV6)
FOUND(linux_cooked, 113, JOIN(zeros(14), SHORTS(0x800), IN_IPV4))
FOUND(linux_cooked_2, 276, JOIN(SHORTS(0x86dd), zeros(18), IN_IPV6))
FOUND(ip_over_infiniband, 242, JOIN(zeros(40), SHORTS(0x800, 0), IN_IPV4))
FOUND(erf_of_ethernet, 197, in_erf(2, zeros(2), IN_ETHERNET))
FOUND(erf_with_two_extension_headers, 197, in_erf(0x80 | 22, WORDS(0x80000000, 0, 0, 0), IN_IPV4))
FOUND(a_vlan_tag, 1, with_vlan(IN_ETHERNET))
FOUND(two_vlan_tags, 1, ethernet(0x88a8, JOIN(SHORTS(5, 0x8100, 7, 0x800), IN_IPV4)))
FOUND(a_port_extenders_tag, 1, ethernet(0x893f, JOIN(SHORTS(0, 1, 0, 0x800), IN_IPV4)))
FOUND(a_backbone_tag, 1, ethernet(0x88e7, JOIN(WORDS(9), IN_ETHERNET)))
FOUND(llc_with_snap, 1, ethernet(41, JOIN(OCTETS(0xaa, 0xaa, 3, 0, 0, 0, 8, 0), IN_IPV4)))
FOUND(pppoe, 1, ethernet(0x8864, JOIN(SHORTS(0x1100, 1, 35, 0x21), IN_IPV4)))
FOUND(two_mpls_labels, 1, ethernet(0x8847, JOIN(WORDS(0x10040, 0x11140), IN_IPV6)))
FOUND(an_mpls_pseudowire, 1, ethernet(0x8847, JOIN(WORDS(0x11140, 0), IN_ETHERNET)))

CASE(erf_holds_infiniband_as_ibdump_writes_it)
{
    struct bytes packet = lrh(2, 1, bth((struct bth){4, .queue_pair = 9}, TEXT("found")));

    assert_span(unwrapped(197, whole(in_erf(21, NO_BYTES, packet))).payload, TEXT("found"));
}

CASE(a_header_that_could_hold_a_tunnel_is_unknown_and_arp_is_not)
{
    assert_int_equal(after_headers(105, IN_ETHERNET), RDM1_NEXT_UNKNOWN);
    assert_int_equal(after_headers(1, ethernet(0x88e5, IN_IPV4)), RDM1_NEXT_UNKNOWN);
    assert_int_equal(after_headers(1, ethernet(0x806, IN_IPV4)), RDM1_NEXT_NOTHING);
}

CASE(only_readable_link_types_are_known)
{
    assert_true(rdm1_link_type_known(197) && rdm1_link_type_known(247));
    assert_false(rdm1_link_type_known(105));
}
