/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/files.h"

#include "file/packets.h"

static GError *error;

static void release(void *data)
{
    struct file_packets *packets = data;

    file_packets_clear(packets);
    g_string_chunk_free(packets->descriptions);
}

static struct file_packets *opened(struct bytes file)
{
    struct file_packets *packets = scratch_keep(scratch_new(struct file_packets), release);

    assert_true(file_packets_init(packets, source_of(file, ALL, 0), g_string_chunk_new(64), &error));
    return packets;
}

static struct file_packet next(struct file_packets *packets)
{
    assert_true(file_packets_next(packets, &error));
    return packets->packet;
}

static struct file_packets *with_interface(struct bytes interface_options, struct bytes blocks)
{
    return opened(JOIN(section_block(), interface_block(1, interface_options), blocks));
}

static int64_t time_of(struct file_packets *packets)
{
    struct file_packet packet = next(packets);

    return packet.seconds * RDM1_SECOND + packet.ns;
}

static struct bytes drops(uint32_t interface, uint32_t count)
{
    return block(5, JOIN(WORDS(interface, 0, 0), option(5, WORDS(0, count))));
}

CASE(a_classic_record_has_its_bytes_length_and_time)
{
    struct file_packet p = next(opened(JOIN(pcap_header(), pcap_record(7, 8, 100, TEXT("abc")))));

    assert_bytes(bytes_of(p.bytes, p.captured), TEXT("abc"));
    assert_true(p.length == 100 && p.link_type == 1 && p.seconds == 7 && p.ns == 8000);
}

CASE(another_magic_means_nanoseconds)
{
    assert_int_equal(
        time_of(opened(JOIN(patched(pcap_header(), 0, WORDS(0xa1b23c4d)), pcap_record(7, 8, 0, NO_BYTES)))),
        7000000008);
}

CASE(erf_has_its_own_time)
{
    struct bytes record = pcap_record(1, 0, 16, filled(OCTETS(0, 0, 0, 0x80, 7), 16));

    assert_int_equal(time_of(opened(JOIN(patched(pcap_header(), 20, WORDS(197)), record))), 7500000000);
}

CASE(ticks_are_microseconds_unless_the_interface_says)
{
    struct bytes packet = packet_block(0, 1536, NO_BYTES);

    assert_int_equal(time_of(with_interface(NO_BYTES, packet)), 1536000);
    assert_int_equal(time_of(with_interface(option(9, OCTETS(9)), packet)), 1536);
    assert_int_equal(time_of(with_interface(option(9, OCTETS(0x80 | 10)), packet)), 1500000000);
    assert_int_equal(time_of(with_interface(option(14, WORDS(0, 2)), packet)), 2001536000);
}

CASE(a_hostile_resolution_does_not_overflow)
{
    assert_int_equal(time_of(with_interface(option(9, OCTETS(127)), packet_block(0, 1536, NO_BYTES))), 0);
}

CASE(interfaces_are_counted_through_all_sections)
{
    struct file_packet p =
        next(with_interface(NO_BYTES, JOIN(section_block(), interface_block(247, option(3, TEXT("ib0"))),
                                           packet_block(0, 0, NO_BYTES))));

    assert_true(p.interface == 1 && p.link_type == 247);
    assert_string_equal(p.description, "ib0");
}

CASE(a_packet_on_an_interface_that_is_not_described_is_damage)
{
    assert_false(file_packets_next(with_interface(NO_BYTES, packet_block(1, 0, NO_BYTES)), &error));
    assert_file_error(&error, FILE_ERROR_DAMAGED, "not described");
}

CASE(a_simple_packet_has_the_time_of_the_one_before_it)
{
    struct file_packets *packets =
        with_interface(NO_BYTES, JOIN(packet_block(0, 5, NO_BYTES), block(3, JOIN(WORDS(3), TEXT("abc")))));

    next(packets);
    assert_int_equal(time_of(packets), 5000);
    assert_bytes(bytes_of(packets->packet.bytes, packets->packet.captured), TEXT("abc"));
}

CASE(an_obsolete_packet_has_a_short_interface_number)
{
    assert_int_equal(next(with_interface(NO_BYTES, JOIN(interface_block(247, NO_BYTES),
                                                        block(2, WORDS(1 << 16 | 9, 0, 0, 0, 0)))))
                         .link_type,
                     247);
}

CASE(a_custom_block_takes_a_frame_number_as_in_wireshark)
{
    struct file_packets *packets = with_interface(
        NO_BYTES, JOIN(block(0xbad, zeros(8)), block(4, zeros(4)), packet_block(0, 0, zeros(5))));

    assert_int_equal(next(packets).captured, 0);
    assert_int_equal(next(packets).captured, 5);
}

CASE(statistics_come_in_their_place_unless_they_are_of_no_interface)
{
    struct file_packets *packets = with_interface(NO_BYTES, JOIN(interface_block(1, NO_BYTES), drops(1, 100),
                                                                 packet_block(0, 0, zeros(5)), drops(9, 1)));

    assert_int_equal(file_packets_next(packets, &error), FILE_STATISTICS);
    assert_int_equal(packets->statistics.interface, 1);
    assert_int_equal(file_packets_next(packets, &error), FILE_PACKET);
    assert_false(file_packets_next(packets, &error) || error);
}

CASE(interfaces_beyond_the_limit_are_refused)
{
    assert_false(file_packets_next(
        with_interface(NO_BYTES, repeated(interface_block(1, NO_BYTES), FILE_MAX_INTERFACES)), &error));
    assert_file_error(&error, FILE_ERROR_DAMAGED, "limit of 65536 interfaces");
}
