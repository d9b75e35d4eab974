/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/codec/private_data.h"

static struct rdm1_private_data found;

static bool finds(struct bytes bytes)
{
    return rdm1_private_data_find(bytes.data, bytes.size, &found);
}

CASE(a_size_is_its_code_plus_one_times_1024)
{
    assert_true(finds(OCTETS(0xf6, 0xab, 0x0e, 0x18, 1, 0, 0, 255)));
    assert_int_equal(found.send_size, 1024);
    assert_int_equal(found.receive_size, 256 << 10);
}

CASE(only_the_lowest_flag_allows_invalidation)
{
    assert_true(finds(WORDS(0xf6ab0e18, 0x01010303)) && found.invalidate);
    assert_true(finds(WORDS(0xf6ab0e18, 0x01fe0303)) && !found.invalidate);
}

CASE(private_data_may_lie_at_any_offset)
{
    assert_true(finds(JOIN(zeros(37), WORDS(0xf6ab0e18, 0x01000303))));
}

CASE(another_version_is_not_read)
{
    assert_false(finds(WORDS(0xf6ab0e18, 0x02000303)));
}

CASE(all_eight_bytes_must_be_there)
{
    assert_false(finds(first(WORDS(0xf6ab0e18, 0x01000303), 7)));
}
