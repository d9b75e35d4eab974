/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include <string.h>

#include "core/codec/frame.h"

static const uint8_t opening[] = "RDM1\0\0\0\x10"
                                 "XID!"
                                 "\0\0\0\1"
                                 "\0\0\0\x08"
                                 "\0\0\0\3";

CASE(a_prefix_is_written_and_read)
{
    uint8_t prefix[RDM1_PREFIX_SIZE];
    uint32_t length = 0;

    rdm1_prefix_write(prefix, 0x01020304);
    assert_memory_equal(prefix, "RDM1\1\2\3\4", sizeof prefix);
    assert_int_equal(rdm1_prefix_read(prefix, sizeof prefix, 0x01020304, &length), RDM1_PREFIX_OK);
    assert_int_equal(length, 0x01020304);
    assert_int_equal(rdm1_prefix_read(prefix, sizeof prefix, 0x01020303, &length), RDM1_PREFIX_TOO_LONG);
}

CASE(a_bad_magic_is_known_from_its_first_wrong_byte)
{
    uint32_t length = 0;

    for (size_t size = 0; size < RDM1_PREFIX_SIZE; size++) {
        assert_int_equal(rdm1_prefix_read(opening, size, 100, &length), RDM1_PREFIX_PARTIAL);
        assert_int_equal(rdm1_prefix_read((const uint8_t *)"RDX1\0\0\0", size, 100, &length),
                         size < 3 ? RDM1_PREFIX_PARTIAL : RDM1_PREFIX_BAD_MAGIC);
    }
}

CASE(plausible_needs_a_length_the_version_and_a_proc)
{
    static const struct {
        size_t at;
        uint8_t value;
    } spoilers[] = {{3, '2'}, {7, 15}, {7, 101}, {15, 2}, {23, 5}};

    for (size_t size = 0; size <= RDM1_PROBE_SIZE; size++)
        assert_true(rdm1_frame_plausible(opening, size, 100));
    for (size_t i = 0; i < sizeof spoilers / sizeof *spoilers; i++) {
        uint8_t spoilt[RDM1_PROBE_SIZE];
        memcpy(spoilt, opening, sizeof spoilt);
        spoilt[spoilers[i].at] = spoilers[i].value;
        assert_false(rdm1_frame_plausible(spoilt, sizeof spoilt, 100));
    }
}

CASE(find_skips_a_false_magic_and_keeps_a_possible_start)
{
    uint8_t bytes[64] = "RRDM1 is a name";

    assert_int_equal(rdm1_frame_find(bytes, sizeof bytes, 100), sizeof bytes);
    memcpy(bytes + 30, opening, RDM1_PROBE_SIZE);
    assert_int_equal(rdm1_frame_find(bytes, sizeof bytes, 100), 30);
    assert_int_equal(rdm1_frame_find(bytes, 32, 100), 30);
}
