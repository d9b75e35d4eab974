/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unwrapped.h"

static struct bytes roce_to(uint32_t port, uint32_t opcode, struct bytes payload)
{
    return ipv4((struct ip){2, 1, .protocol = UDP_PROTOCOL},
                udp(49152, port, bth((struct bth){opcode, .queue_pair = 9}, payload)));
}

CASE(write_data_that_looks_like_a_packet_stays_data)
{
    struct bytes inner = roce_to(ROCE_PORT, 4, CALL(1));
    struct rdm1_packet p = unwrapped(101, whole(roce_to(ROCE_PORT, 7, inner)));

    assert_int_equal(p.ib.kind, RDM1_IB_WRITE);
    assert_span(p.payload, inner);
}

CASE(headers_beyond_the_limit_are_not_followed)
{
    assert_found(1, ethernet(0x8100, JOIN(repeated(SHORTS(7, 0x8100), RDM1_MAX_HEADERS - 3), SHORTS(7, 0x800),
                                          IN_IPV4)));
    assert_int_equal(after_headers(1, ethernet(0x8100, JOIN(repeated(SHORTS(7, 0x8100), RDM1_MAX_HEADERS),
                                                            SHORTS(7, 0x800), IN_IPV4))),
                     RDM1_NEXT_NOTHING);
}

CASE(a_length_below_what_was_captured_is_not_believed)
{
    struct bytes bytes = IN_IPV4;

    assert_span(unwrapped(101, (struct rdm1_span){bytes.data, bytes.size, 3}).payload, TEXT("found"));
}

CASE(roce_on_another_port_is_read_on_request)
{
    struct rdm1_packet p = unwrapped(101, whole(roce_to(5000, 4, TEXT("found"))));

    assert_int_equal(p.transport, RDM1_UDP);
    assert_true(rdm1_unwrap_roce(&p));
    assert_int_equal(p.transport, RDM1_ROCE);
    assert_span(p.payload, TEXT("found"));
}

CASE(the_trail_has_each_header_and_then_what_is_left)
{
    struct bytes bytes = ethernet(0x8100, JOIN(SHORTS(7, 0x800), IN_IPV4));
    const enum rdm1_header_kind kinds[] = {RDM1_NEXT_TAG, RDM1_NEXT_IP, RDM1_NEXT_UDP, RDM1_NEXT_PAYLOAD};
    const uint32_t offsets[] = {14, 18, 38, 46};
    struct rdm1_trail trail;

    assert_int_equal(rdm1_unwrap_with_trail(&(struct rdm1_packet){0}, 1, whole(bytes), &trail),
                     RDM1_NEXT_PAYLOAD);
    assert_int_equal(trail.count, 3);
    for (uint32_t i = 0; i <= trail.count; i++) {
        assert_int_equal(trail.headers[i].kind, kinds[i]);
        assert_ptr_equal(trail.headers[i].rest.bytes, bytes.data + offsets[i]);
    }
}
