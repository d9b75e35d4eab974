/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unwrapped.h"

enum {
    MORE = 0x2000,
    SIZE = 48
};

static struct rdm1_fragments *fragments;
static struct rdm1_packet packet;

static void release(void *unused G_GNUC_UNUSED)
{
    g_clear_pointer(&fragments, rdm1_fragments_free);
    packet = (struct rdm1_packet){0};
}

static bool completes(struct rdm1_span bytes)
{
    fragments = fragments ? fragments : scratch_keep(rdm1_fragments_new(), release);
    return rdm1_unwrap(&packet, 101, bytes, fragments) == RDM1_NEXT_PAYLOAD;
}

/* Returns one fragment of a datagram of SIZE bytes. */
static struct bytes piece(uint32_t id, uint32_t from, uint32_t end)
{
    return ipv4((struct ip){2, 1, UDP_PROTOCOL, id, .fragment = from / 8 | (end < SIZE ? MORE : 0)},
                after(first(udp(700, 701, file_data(SIZE - 8)), end), from));
}

static bool adds(uint32_t id, uint32_t from, uint32_t end)
{
    return completes(whole(piece(id, from, end)));
}

CASE(fragments_may_come_in_any_order_and_twice)
{
    assert_false(adds(1, 32, SIZE) || adds(1, 0, 16) || adds(1, 0, 16));
    assert_true(adds(1, 16, 32));
    assert_span(packet.payload, file_data(SIZE - 8));
}

CASE(fragments_may_overlap)
{
    assert_false(adds(1, 0, 32));
    assert_true(adds(1, 16, SIZE));
    assert_span(packet.payload, file_data(SIZE - 8));
}

CASE(another_datagram_fills_no_hole)
{
    assert_false(adds(1, 0, 16) || adds(2, 16, SIZE));
}

CASE(a_cut_fragment_cuts_the_datagram_there)
{
    assert_false(completes(cut(piece(1, 0, 16), IPV4_SIZE + 12)));
    assert_true(adds(1, 16, SIZE));
    assert_span(packet.payload, file_data(4));
    assert_int_equal(packet.payload.length, SIZE - 8);
}

CASE(an_id_that_comes_round_finds_nothing_of_the_last_time)
{
    assert_false(adds(1, 0, 16));
    packet.ns += 3 * RDM1_SECOND;
    assert_false(adds(1, 16, SIZE));
}

CASE(ipv6_fragments_have_an_extension_header)
{
    struct ip ip = {2, 1, .protocol = 44};

    assert_false(completes(whole(ipv6(ip, JOIN(WORDS(17 << 24 | 1, 9), first(DATAGRAM, 8))))));
    assert_true(completes(whole(ipv6(ip, JOIN(WORDS(17 << 24 | 8, 9), after(DATAGRAM, 8))))));
    assert_span(packet.payload, TEXT("found"));
}

CASE(datagrams_that_never_become_whole_take_bounded_memory)
{
    assert_false(adds(0, 0, 16));

    size_t before = heap_in_use();
    for (uint32_t id = 1; id < 30000; id++) {
        guint mark = scratch_mark();
        assert_false(
            completes(whole(ipv4((struct ip){2, 1, UDP_PROTOCOL, id, .fragment = MORE}, zeros(1024)))));
        scratch_release(mark);
    }
    assert_in_range(heap_in_use() - before, 0, 2 * RDM1_MAX_FRAGMENT_BYTES);
}
