/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/files.h"

#include <errno.h>

#include "file/reader.h"

static GError *error;

static void release(void *source)
{
    source_close(source);
}

static struct source *opened(struct bytes file)
{
    return scratch_keep(reader_new(stream_of(file, ALL, 0), NULL), release);
}

/* Returns the next item, skipping the blocks that the engine does not read. */
static enum source_item next_item(struct source *source)
{
    enum source_item item;

    while ((item = source_next(source, &error)) == SOURCE_OTHER_BLOCK)
        continue;
    return item;
}

static struct rdm1_captured next(struct source *source)
{
    assert_int_equal(next_item(source), SOURCE_PACKET);
    return source->packet;
}

static struct source *with_interface(struct bytes interface_options, struct bytes blocks)
{
    return opened(JOIN(section_block(), interface_block(1, interface_options), blocks));
}

static int64_t time_of(struct source *source)
{
    return next(source).ns;
}

static struct bytes drops(uint32_t interface, uint32_t count)
{
    return block(5, JOIN(WORDS(interface, 0, 0), option(5, WORDS(0, count))));
}

CASE(a_classic_record_has_its_bytes_length_and_time)
{
    struct rdm1_captured p = next(opened(JOIN(pcap_header(), pcap_record(7, 8, 100, TEXT("abc")))));

    assert_bytes(bytes_of(p.bytes.bytes, p.bytes.captured), TEXT("abc"));
    assert_true(p.bytes.length == 100 && p.link_type == 1 && p.ns == 7000008000);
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
    struct rdm1_captured p =
        next(with_interface(NO_BYTES, JOIN(section_block(), interface_block(247, option(3, TEXT("ib0"))),
                                           packet_block(0, 0, NO_BYTES))));

    assert_true(p.interface == 1 && p.link_type == 247);
    assert_string_equal(p.description, "ib0");
}

CASE(a_packet_on_an_interface_that_is_not_described_is_damage)
{
    assert_false(next_item(with_interface(NO_BYTES, packet_block(1, 0, NO_BYTES))));
    assert_file_error(&error, FILE_ERROR_DAMAGED, "not described");
}

CASE(a_simple_packet_has_the_time_of_the_one_before_it)
{
    struct source *source =
        with_interface(NO_BYTES, JOIN(packet_block(0, 5, NO_BYTES), block(3, JOIN(WORDS(3), TEXT("abc")))));

    next(source);
    assert_int_equal(time_of(source), 5000);
    assert_bytes(bytes_of(source->packet.bytes.bytes, source->packet.bytes.captured), TEXT("abc"));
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
    struct source *source = with_interface(
        NO_BYTES, JOIN(block(0xbad, zeros(8)), block(4, zeros(4)), packet_block(0, 0, zeros(5))));

    assert_int_equal(next(source).bytes.captured, 0);
    assert_int_equal(next(source).bytes.captured, 5);
}

CASE(statistics_come_in_their_place_unless_they_are_of_no_interface)
{
    struct source *source = with_interface(NO_BYTES, JOIN(interface_block(1, NO_BYTES), drops(1, 100),
                                                          packet_block(0, 0, zeros(5)), drops(9, 1)));

    assert_int_equal(next_item(source), SOURCE_STATISTICS);
    assert_int_equal(source->statistics.interface, 1);
    assert_int_equal(next_item(source), SOURCE_PACKET);
    assert_true(next_item(source) == SOURCE_END && !error);
}

CASE(interfaces_beyond_the_limit_are_refused)
{
    assert_false(
        next_item(with_interface(NO_BYTES, repeated(interface_block(1, NO_BYTES), FILE_MAX_INTERFACES))));
    assert_file_error(&error, FILE_ERROR_DAMAGED, "limit of 65536 interfaces");
}

CASE(a_statistics_block_gives_its_times_and_counters)
{
    struct source *source = with_interface(
        NO_BYTES, block(5, JOIN(WORDS(0, 0, 9), option(2, WORDS(0, 4)), option(5, WORDS(0, 100)),
                                option(1, TEXT("recording/1 ended_early=count")))));
    const struct rdm1_statistics *s = &source->statistics;

    assert_int_equal(next_item(source), SOURCE_STATISTICS);
    assert_true(s->ns == 9000 && s->start_ns == 4000 && s->ended_early);
    assert_true(s->present == 1 << RDM1_ISB_IFDROP && s->counters[RDM1_ISB_IFDROP] == 100);
}

static struct bytes blocks_from(struct source *source)
{
    struct bytes all = NO_BYTES;

    for (enum source_item item; (item = source_next(source, &error)) != SOURCE_END;)
        if (item != SOURCE_IDLE)
            all = JOIN(all, bytes_of(source_block(source)->bytes->data, source_block(source)->bytes->len));
    source_close(source);
    return all;
}

static struct bytes blocks_of(struct bytes file)
{
    return blocks_from(reader_open(file_with(file), &error));
}

static struct bytes pcapng_file(void)
{
    return JOIN(section_block(), interface_block(1, NO_BYTES), packet_block(0, 5, TEXT("abc")), drops(0, 1),
                drops(7, 1), block(4, zeros(4)), block(0xbad, zeros(8)));
}

CASE(pcapng_comes_as_it_is_even_from_gzip)
{
    assert_bytes(blocks_of(gzipped(pcapng_file())), pcapng_file());
    assert_null(error);
}

CASE(classic_pcap_comes_as_one_section_and_interface_in_nanoseconds)
{
    assert_bytes(blocks_of(JOIN(pcap_header(), pcap_record(7, 8, 3, TEXT("abc")))),
                 JOIN(section_block(), block(1, JOIN(WORDS(1 << 16, 65535), option(9, OCTETS(9)), WORDS(0))),
                      packet_block(0, 7000008000, TEXT("abc"))));
}

CASE(the_blocks_before_a_cut_come_first)
{
    assert_bytes(blocks_of(JOIN(section_block(), WORDS(1))), section_block());
    assert_file_error(&error, FILE_ERROR_CUT_SHORT, "at byte 28");
}

CASE(a_file_that_cannot_be_opened_is_named)
{
    const char *path = scratch_printf("%s/below", file_with(NO_BYTES));

    assert_null(reader_open(path, &error));
    assert_file_error(&error, FILE_ERROR_UNREADABLE, path);
}

/* Reads another stream one byte at a time, and fails with EAGAIN before each byte. */
static ssize_t read_haltingly(void *context, void *bytes, size_t size G_GNUC_UNUSED)
{
    const struct file_stream *stream = context;
    static bool halted;

    halted = !halted;
    errno = EAGAIN;
    return halted ? -1 : stream->read(stream->context, bytes, 1);
}

CASE(a_stream_that_is_idle_at_every_byte_gives_the_same_blocks)
{
    const struct bytes classic = JOIN(pcap_header(), pcap_record(7, 8, 3, TEXT("abc")));
    const struct bytes files[] = {pcapng_file(), gzipped(pcapng_file()), classic, gzipped(classic)};

    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const struct file_stream stream = {"the pipe", read_haltingly, (void *)stream_of(files[i], ALL, 0)};
        assert_bytes(blocks_from(reader_new(&stream, NULL)), blocks_of(files[i]));
        assert_null(error);
    }
}

CASE(a_stream_without_a_byte_yet_is_idle_and_not_empty)
{
    struct source *source = scratch_keep(reader_new(stream_of(NO_BYTES, ALL, EAGAIN), NULL), release);

    assert_int_equal(source_next(source, &error), SOURCE_IDLE);
    assert_null(error);
}
