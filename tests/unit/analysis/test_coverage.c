/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

CASE(a_call_counts_once_for_each_gap_and_once_in_all)
{
    struct rdm1_coverage c = {.calls = 4, .fully_judged = 4};
    rdm1_gap_set one_call = 0;

    rdm1_coverage_limit(&c, RDM1_CAPTURE_LOSS, 9, RULE_CREDIT_OVERRUN, &one_call);
    rdm1_coverage_limit(&c, RDM1_CAPTURE_LOSS, 5, RULE_HUNG_CALL, &one_call);
    rdm1_coverage_limit(&c, RDM1_CUT_PACKETS, 9, RULE_RPC_ERROR, &one_call);

    const struct rdm1_limit *loss = &c.limits[RDM1_CAPTURE_LOSS];
    assert_true(loss->calls == 1 && loss->first_frame == 5 && c.limits[RDM1_CUT_PACKETS].calls == 1);
    assert_true(rdm1_limit_turns_off(loss, RULE_HUNG_CALL) && !rdm1_limit_turns_off(loss, RULE_RPC_ERROR));
    assert_float_equal(rdm1_coverage_percent(&c), 75, 0);
}

CASE(a_limit_of_no_call_still_makes_it_partial)
{
    struct rdm1_coverage c = {0};

    assert_float_equal(rdm1_coverage_percent(&c), 100, 0);
    rdm1_coverage_limit(&c, RDM1_ONE_DIRECTION, 1, RULE_COUNT, NULL);
    assert_true(rdm1_coverage_is_partial(&c));
    assert_float_equal(rdm1_coverage_percent(&c), 0, 0);
}

CASE(a_loss_that_no_capture_would_show_is_no_limit)
{
    struct rdm1_coverage c = {.calls = 1, .fully_judged = 1};

    rdm1_coverage_limit(&c, RDM1_NO_TRACE, 1, RULE_CREDIT_OVERRUN, &(rdm1_gap_set){0});
    assert_false(rdm1_coverage_is_partial(&c));
    assert_int_equal(c.fully_judged, 1);
}

CASE(every_limit_has_its_advice)
{
    assert_contains(rdm1_gap_advice(RDM1_CAPTURE_LOSS), "buffer");
    assert_contains(rdm1_gap_advice(RDM1_CUT_PACKETS), "snap length");
    for (enum rdm1_evidence_gap gap = RDM1_LATE_START; gap < RDM1_NO_TRACE; gap++)
        assert_true(rdm1_gap_name(gap) && rdm1_gap_meaning(gap) && rdm1_gap_advice(gap));
}
