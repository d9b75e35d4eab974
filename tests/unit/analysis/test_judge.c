/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tests judge.c and finding.c. */
#include "unit/support/events.h"

static GPtrArray *findings;

static struct rdm1_finding *raised(guint index)
{
    assert_true(index < findings->len);
    return findings->pdata[index];
}

CASE(a_finding_has_the_events_frame_and_the_rules_bytes_and_text)
{
    struct rdm1_judge *judge = fake_judge(&findings);

    rdm1_find(judge, RULE_BAD_PROC, 12, 4, "proc %d", 9);
    assert_true(raised(0)->rule == RULE_BAD_PROC && raised(0)->frame == 1 && raised(0)->at == 12 &&
                raised(0)->size == 4);
    assert_string_equal(raised(0)->text, "proc 9");
    assert_true(judge->errors == 1 && judge->must_refuse == RULE_BAD_PROC);
}

CASE(in_doubt_an_error_goes_into_the_coverage_and_a_note_is_still_raised)
{
    struct rdm1_judge *judge = fake_judge(&findings);

    judge->doubt = RDM1_CAPTURE_LOSS;
    rdm1_find(judge, RULE_BAD_PROC, 0, 0, "an error");
    rdm1_find(judge, RULE_TRUNCATED, 0, 0, "a note");
    assert_int_equal(raised(0)->rule, RULE_TRUNCATED);
    assert_true(rdm1_limit_turns_off(&judge->capture->coverage.limits[RDM1_CAPTURE_LOSS], RULE_BAD_PROC));
}

CASE(a_check_that_cannot_be_made_counts_against_the_call_at_hand)
{
    struct rdm1_judge *judge = fake_judge(&findings);

    judge->call = scratch_new(struct rdm1_call);
    assert_true(rdm1_can_judge(judge, RULE_HUNG_CALL, RDM1_CERTAIN));
    assert_false(rdm1_can_judge(judge, RULE_HUNG_CALL, RDM1_LATE_START));
    assert_int_equal(judge->capture->coverage.limits[RDM1_LATE_START].calls, 1);
}

CASE(an_open_finding_is_reworded_and_closed_for_all_who_hold_it)
{
    struct rdm1_judge *judge = fake_judge(&findings);
    struct rdm1_finding draft = rdm1_draft(judge, RULE_CONGESTION),
                        *open = rdm1_open(judge, &draft, "1 mark");

    assert_int_equal(raised(0)->state, RDM1_FINDING_OPEN);
    rdm1_finding_reword(open, "%d marks", 2);
    rdm1_close(judge, &open);
    assert_null(open);
    assert_string_equal(raised(0)->text, "2 marks");
    assert_true(raised(0)->state == RDM1_FINDING_CLOSED && raised(0)->revision == 2);
}
