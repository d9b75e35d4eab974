/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unwrapped.h"

#include "core/net/copies.h"

static bool is_copy(struct bytes earlier, int64_t ms, struct bytes later)
{
    struct rdm1_copies *copies = rdm1_copies_new();
    struct rdm1_packet a = unwrapped(1, whole(earlier)), b = unwrapped(1, whole(later));

    a.ns = capture.ns;
    b.ns = a.ns + ms * RDM1_MILLISECOND;
    rdm1_copies_check(copies, &a, 0);
    assert_false(a.copy);
    rdm1_copies_check(copies, &b, 0);
    rdm1_copies_free(copies);
    return b.copy;
}

static struct bytes datagram(uint32_t id, struct bytes payload)
{
    return ethernet(0x800, ipv4((struct ip){2, 1, UDP_PROTOCOL, .id = id}, udp(700, 701, payload)));
}

CASE(the_same_id_and_payload_within_milliseconds_is_a_copy)
{
    assert_true(is_copy(datagram(7, CALL(1)), 3, datagram(7, CALL(1))));
    assert_true(is_copy(datagram(7, CALL(1)), -3, datagram(7, CALL(1))));
}

CASE(tags_tunnels_and_the_ttl_make_no_difference)
{
    struct bytes packet = datagram(7, CALL(1));

    assert_true(is_copy(packet, 0, in_erspan(with_vlan(patched(packet, ETHERNET_SIZE + 8, OCTETS(63))))));
}

CASE(a_later_retransmission_is_no_copy)
{
    assert_false(is_copy(datagram(7, CALL(1)), 200, datagram(7, CALL(1))));
}

CASE(another_id_is_no_copy)
{
    assert_false(is_copy(datagram(7, CALL(1)), 0, datagram(8, CALL(1))));
}

CASE(without_ids_another_payload_is_no_copy)
{
    assert_false(is_copy(datagram(0, CALL(1)), 0, datagram(0, CALL(2))));
}
