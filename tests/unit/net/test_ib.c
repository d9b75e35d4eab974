/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unwrapped.h"

static struct bytes from_lid(uint32_t opcode, struct bytes payload)
{
    return lrh(2, 1, bth((struct bth){opcode, 0x123456, .psn = 0xabcdef}, payload));
}

static struct rdm1_packet packet_of(uint32_t opcode, struct bytes payload)
{
    return unwrapped(247, whole(from_lid(opcode, payload)));
}

static struct bytes grh(struct bytes payload)
{
    return ipv6((struct ip){2, 1, .protocol = 0x1b}, payload);
}

CASE(a_send_loses_its_padding_and_its_crcs)
{
    struct rdm1_packet p = packet_of(4, TEXT("found"));

    assert_span(p.payload, TEXT("found"));
    assert_true(p.transport == RDM1_INFINIBAND && p.ib.kind == RDM1_IB_SEND && p.ib.first && p.ib.last);
    assert_true(p.ends.end[1].port == 0x123456 && p.ib.psn == 0xabcdef);
}

CASE(immediate_data_is_no_payload)
{
    assert_span(packet_of(5, TEXT("1234found")).payload, TEXT("found"));
}

CASE(a_send_with_invalidate_names_its_handle)
{
    struct rdm1_packet p = packet_of(0x16, JOIN(WORDS(77), TEXT("found")));

    assert_true(p.ib.invalidates && p.ib.invalidated == 77 && !p.ib.first && p.ib.last);
}

CASE(a_writes_first_packet_says_where_it_goes)
{
    struct rdm1_segment access = packet_of(6, WORDS(1, 2, 77, 5000)).ib.access;

    assert_true(access.offset == 0x100000002 && access.handle == 77 && access.length == 5000);
}

CASE(only_the_ends_of_a_response_have_an_acknowledgement_header)
{
    assert_span(packet_of(13, TEXT("1234found")).payload, TEXT("found"));
    assert_span(packet_of(14, TEXT("found")).payload, TEXT("found"));
}

CASE(an_acknowledgement_has_its_syndrome)
{
    assert_int_equal(packet_of(0x11, WORDS(0x62000009)).ib.syndrome, 0x62);
}

CASE(a_packet_cut_in_its_extended_header_says_so)
{
    struct rdm1_packet p = unwrapped(247, cut(from_lid(10, JOIN(WORDS(1, 2, 77, 8), zeros(8))), 8 + 12 + 15));

    assert_true(p.ib.cut && p.ib.access.handle == 0);
    assert_int_equal(p.payload.length, 8);
}

CASE(a_datagram_is_management_only_on_queue_pair_1)
{
    assert_int_equal(
        unwrapped(247, whole(lrh(2, 1, bth((struct bth){0x64, .queue_pair = 1}, zeros(8))))).ib.kind,
        RDM1_IB_MANAGEMENT);
    assert_int_equal(after_headers(247, from_lid(0x64, zeros(8))), RDM1_NEXT_UNKNOWN);
}

CASE(behind_a_global_route_header_the_ends_are_still_lids)
{
    struct bytes bytes =
        patched(lrh(2, 1, grh(bth((struct bth){4, .queue_pair = 9}, TEXT("found")))), 1, OCTETS(3));
    struct rdm1_packet p = unwrapped(247, whole(bytes));

    assert_span(p.payload, TEXT("found"));
    assert_int_equal(p.ends.end[0].family, RDM1_LID);
}

CASE(roce_v1_has_its_own_ethertype)
{
    struct rdm1_packet p =
        unwrapped(1, whole(ethernet(0x8915, grh(bth((struct bth){4, .queue_pair = 9}, TEXT("found"))))));

    assert_span(p.payload, TEXT("found"));
    assert_int_equal(p.transport, RDM1_ROCE);
}

CASE(a_packet_too_short_for_its_headers_is_nothing)
{
    assert_int_equal(after_headers(247, from_lid(12, zeros(8))), RDM1_NEXT_NOTHING);
}
