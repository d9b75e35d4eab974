/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tests ranges.c and recent.h. */
#include "unit/support/unit.h"

#include "core/analysis/ranges.h"
#include "core/analysis/recent.h"

static void release(void *ranges)
{
    rdm1_ranges_clear(ranges);
}

static struct rdm1_ranges *no_ranges(void)
{
    return scratch_keep(scratch_new(struct rdm1_ranges), release);
}

CASE(a_byte_is_new_once_as_a_flag_for_each_would_say)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8166);

    for (int round = 0; round < 200; round++) {
        struct rdm1_ranges *ranges = no_ranges();
        bool had[110] = {0};

        for (int n = 0; n < 40; n++) {
            uint32_t start = g_rand_int(random) % 100, end = start + g_rand_int(random) % 10, fresh = 0;
            for (uint32_t at = start; at < end; had[at++] = true)
                fresh += !had[at];
            assert_int_equal(rdm1_ranges_add(ranges, start, end), fresh);
        }
    }
}

CASE(a_hole_beyond_the_limit_is_not_made_but_one_can_be_filled)
{
    struct rdm1_ranges *ranges = no_ranges();

    for (uint32_t n = 0; n <= RDM1_MAX_HOLES; n++)
        assert_int_equal(rdm1_ranges_add(ranges, 2 * n + 1, 2 * n + 2), n < RDM1_MAX_HOLES);
    assert_int_equal(rdm1_ranges_add(ranges, 10, 11), 1);
}

CASE(only_the_last_xids_are_recalled_and_each_until_it_is_forgotten)
{
    struct rdm1_recent *recent = NULL;

    assert_int_equal(rdm1_recall(recent, 0, false), 0);
    for (uint32_t xid = 0; xid <= RDM1_RECENT_XIDS; xid++)
        rdm1_remember(&recent, xid, 100 + xid);
    scratch_keep(recent, g_free);
    assert_int_equal(rdm1_recall(recent, 0, false), 0);
    assert_int_equal(rdm1_recall(recent, 1, true), 101);
    assert_int_equal(rdm1_recall(recent, 1, false), 0);
}
