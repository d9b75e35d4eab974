/* SPDX-License-Identifier: GPL-2.0-or-later */
/* judge.c, with the findings that it makes (finding.c) and the sink that it takes them from (sink.c). */
#include "unit/support/events.h"

static GPtrArray *findings;

static struct rdm1_finding *told(guint index)
{
    assert_true(index < findings->len);
    return findings->pdata[index];
}

CASE(a_finding_has_the_events_frame_and_the_rules_bytes_and_text)
{
    struct rdm1_judge *judge = made_up_judge(&findings);

    rdm1_find(&judge->sink, RULE_BAD_PROC, 12, 4, "proc %d", 9);
    assert_true(told(0)->rule == RULE_BAD_PROC && told(0)->frame == 1 && told(0)->at == 12 &&
                told(0)->size == 4);
    assert_string_equal(told(0)->text, "proc 9");
    assert_true(judge->errors == 1 && judge->fault == RULE_BAD_PROC);
}

CASE(in_doubt_an_error_goes_into_the_coverage_and_a_note_is_still_told)
{
    struct rdm1_judge *judge = made_up_judge(&findings);

    judge->doubt = RDM1_CAPTURE_LOSS;
    rdm1_find(&judge->sink, RULE_BAD_PROC, 0, 0, "an error");
    rdm1_find(&judge->sink, RULE_TRUNCATED, 0, 0, "a note");
    assert_int_equal(told(0)->rule, RULE_TRUNCATED);
    assert_true(judge->capture->coverage.limits[RDM1_CAPTURE_LOSS].checks[RULE_BAD_PROC]);
}

CASE(a_check_that_cannot_be_made_counts_against_the_call_at_hand)
{
    struct rdm1_judge *judge = made_up_judge(&findings);

    rdm1_judge_call(judge, scratch_new(struct rdm1_call));
    assert_true(rdm1_can_judge(judge, RULE_HUNG_CALL, RDM1_CERTAIN));
    assert_false(rdm1_can_judge(judge, RULE_HUNG_CALL, RDM1_LATE_START));
    assert_int_equal(judge->capture->coverage.limits[RDM1_LATE_START].calls, 1);
}

CASE(a_kept_finding_is_reworded_for_all_who_hold_it)
{
    struct rdm1_judge *judge = made_up_judge(&findings);

    rdm1_find(rdm1_judge_keep(judge), RULE_CONGESTION, 0, 0, "1 mark");

    struct rdm1_finding *kept = rdm1_judge_kept(judge);
    rdm1_finding_reword(kept, "%d marks", 2);
    rdm1_finding_unref(kept);
    assert_string_equal(told(0)->text, "2 marks");
}
