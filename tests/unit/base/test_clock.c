/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

CASE(a_duration_has_the_unit_that_suits_it)
{
    char text[RDM1_DURATION_SIZE];

    assert_string_equal(rdm1_duration(640000, text), "0.640 ms");
    assert_string_equal(rdm1_duration(40400000, text), "40 ms");
    assert_string_equal(rdm1_duration(12950000000, text), "13.0 s");
    assert_string_equal(rdm1_duration(-5, text), "0.000 ms");
}

CASE(a_duration_over_two_minutes_is_in_minutes_and_hours)
{
    char text[RDM1_DURATION_SIZE];

    assert_string_equal(rdm1_duration(120 * RDM1_SECOND, text), "120.0 s");
    assert_string_equal(rdm1_duration(603 * RDM1_SECOND, text), "10 min 3 s");
    assert_string_equal(rdm1_duration(3599700 * RDM1_MILLISECOND, text), "1 h 0 min");
    assert_string_equal(rdm1_duration(90300 * RDM1_SECOND, text), "25 h 5 min");
}

CASE(a_sum_of_times_cannot_overflow)
{
    assert_int_equal(rdm1_later(5, 7), 12);
    assert_true(rdm1_later(RDM1_NEVER - 1, INT64_MAX) == RDM1_NEVER);
}
