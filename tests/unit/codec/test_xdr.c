/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tests xdr.h and span.h. */
#include "unit/support/unit.h"

#include "core/codec/xdr.h"

CASE(words_are_big_endian)
{
    uint8_t stored[4];

    xdr_store32(stored, 0x81020304);
    assert_memory_equal(stored, "\x81\2\3\4", 4);
    assert_int_equal(xdr_load64(OCTETS(0x81, 2, 3, 4, 5, 6, 7, 8).data), 0x8102030405060708);
}

CASE(rounding_up_does_not_wrap_at_32_bits)
{
    assert_int_equal(xdr_round_up(8), 8);
    assert_int_equal(xdr_round_up(UINT32_MAX), UINT64_C(1) << 32);
}

CASE(a_cursor_past_the_end_reads_zeros_and_says_so)
{
    struct xdr_cursor c = {TEXT("abcdefg").data, 7, 0};

    assert_int_equal(xdr_next(&c), 0x61626364);
    assert_true(xdr_inside(&c));
    assert_int_equal(xdr_next(&c), 0);
    assert_false(xdr_inside(&c));
}

CASE(an_opaque_is_skipped_with_its_padding)
{
    struct xdr_cursor c = {WORDS(5, 0, 0, 77).data, 16, 0};

    xdr_skip_opaque(&c);
    assert_int_equal(xdr_next(&c), 77);
}

CASE(a_span_keeps_its_length_beyond_what_was_captured)
{
    struct rdm1_span span = cut(TEXT("abcdefgh"), 3);

    assert_span(rdm1_span_after(span, 1), TEXT("bc"));
    assert_int_equal(rdm1_span_after(span, 5).captured, 0);
    assert_int_equal(rdm1_span_after(span, 5).length, 3);
    assert_int_equal(rdm1_span_first(span, 100).length, 8);
}
