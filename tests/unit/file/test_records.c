/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/files.h"

#include "file/records.h"

static GError *error;

/* Lists the types of the file's records, up to its end or an error. */
static const char *types_in(struct bytes file)
{
    struct file_records records = {.buffer.stream = *stream_of(file, ALL, 0)};
    const char *text = "";

    while (file_records_next(&records, &error))
        text = scratch_printf("%s%s%x", text, *text ? " " : "", records.type);
    file_buffer_clear(&records.buffer);
    return text;
}

#define REFUSED(name, file, code, part)                                                                      \
    CASE(name)                                                                                               \
    {                                                                                                        \
        types_in(file);                                                                                      \
        assert_file_error(&error, FILE_ERROR_##code, part);                                                  \
    }
#define AFTER_SECTION(bytes) JOIN(section_block(), bytes)

CASE(classic_pcap_is_an_interface_and_packets_in_either_byte_order)
{
    struct bytes file = JOIN(pcap_header(), pcap_record(1, 2, 4, zeros(4)), pcap_record(1, 2, 0, NO_BYTES));

    assert_string_equal(types_in(file), "1 6 6");
    assert_string_equal(types_in(little_endian(file)), "1 6 6");
    assert_null(error);
}

CASE(each_section_has_its_own_byte_order)
{
    struct bytes other = little_endian(JOIN(patched(section_block(), 12, WORDS(1)), block(0x77, zeros(4))));

    assert_string_equal(types_in(JOIN(section_block(), other, section_block())),
                        "a0d0d0a a0d0d0a 77 a0d0d0a");
    assert_null(error);
}

REFUSED(an_empty_file, NO_BYTES, EMPTY, "the file is empty")
REFUSED(another_format, TEXT("snoop\0\0\0"), FOREIGN, "editcap")
REFUSED(zstd_is_for_wireshark, WORDS(0x28b52ffd), FOREIGN, "zstd")
REFUSED(xz_is_named_with_its_command,
        TEXT("\xfd"
             "7zXZ"),
        ARCHIVE, "with xz; unpack it with `xz -d`")
REFUSED(bzip2_is_named_with_its_command, TEXT("BZh9"), ARCHIVE, "`bzip2 -d`")
REFUSED(zip_is_named_with_its_command, TEXT("PK\3\4"), ARCHIVE, "`unzip`")
REFUSED(gzip_inside_gzip, gzipped(gzipped(pcap_header())), ARCHIVE, "`gzip -d`")
REFUSED(a_cut_record, JOIN(pcap_header(), first(pcap_record(1, 2, 4, zeros(4)), 19)), CUT_SHORT, "at byte 24")
REFUSED(a_record_above_any_snap_length, JOIN(pcap_header(), WORDS(1, 2, 1 << 20, 0)), DAMAGED,
        "more than the snap length")
REFUSED(a_section_without_its_mark, patched(section_block(), 8, WORDS(1)), DAMAGED, "byte-order mark")
REFUSED(a_section_of_another_version, patched(section_block(), 12, SHORTS(2)), DAMAGED, "version 1")
REFUSED(a_block_of_no_length, AFTER_SECTION(WORDS(6, 0, 0)), DAMAGED,
        "at byte 28: a block has an impossible length")
REFUSED(a_block_above_the_limit, AFTER_SECTION(WORDS(6, 1 << 30, 0)), DAMAGED, "16 MiB")
REFUSED(a_block_whose_lengths_differ, AFTER_SECTION(WORDS(9, 12, 16)), DAMAGED, "lengths of a block differ")
REFUSED(a_packet_longer_than_its_block, AFTER_SECTION(block(6, WORDS(0, 0, 0, 5, 5, 0))), DAMAGED,
        "too short")
REFUSED(an_option_longer_than_its_block, AFTER_SECTION(interface_block(1, SHORTS(2, 9))), DAMAGED,
        "too short")
