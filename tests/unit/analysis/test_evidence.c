/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

static struct rdm1_evidence evidence;

/* Returns evidence in which `missing` covers side 0 up to position 100. */
static const struct rdm1_evidence *lacking(struct rdm1_missing missing)
{
    rdm1_evidence_init(&evidence, RDM1_ROCE);
    rdm1_evidence_add(&evidence, 0, 100, &missing);
    return &evidence;
}

CASE(a_range_hides_only_what_its_own_side_sent_before_its_end)
{
    const struct rdm1_evidence *e = lacking((struct rdm1_missing){RDM1_CUT_PACKETS, .messages = 1});

    assert_int_equal(rdm1_hides_message(e, 0, 99), RDM1_CUT_PACKETS);
    assert_int_equal(rdm1_hides_operation(e, 0, 99), RDM1_CUT_PACKETS);
    assert_int_equal(rdm1_hides_message(e, 0, 100), RDM1_CERTAIN);
    assert_int_equal(rdm1_hides_message(e, 1, 0), RDM1_CERTAIN);
}

CASE(a_range_that_could_hold_no_message_hides_none)
{
    const struct rdm1_evidence *e = lacking((struct rdm1_missing){RDM1_CAPTURE_LOSS, .operations = true});

    assert_int_equal(rdm1_hides_operation(e, 0, 0), RDM1_CAPTURE_LOSS);
    assert_int_equal(rdm1_hides_message(e, 0, 0), RDM1_CERTAIN);
    assert_int_equal(rdm1_hides_call(e, 0), RDM1_CERTAIN);
}

CASE(each_reply_without_a_call_accounts_for_one_hidden_call)
{
    const struct rdm1_evidence *e = lacking((struct rdm1_missing){RDM1_CAPTURE_LOSS, .messages = 2});

    rdm1_evidence_reply(&evidence, 0, true);
    rdm1_evidence_reply(&evidence, 0, false);
    assert_int_equal(rdm1_hides_call(e, 0), RDM1_CAPTURE_LOSS);
    assert_int_equal(rdm1_hides_calls_in_flight(e, 0, 1), RDM1_CERTAIN);
    rdm1_evidence_reply(&evidence, 0, false);
    assert_int_equal(rdm1_hides_call(e, 0), RDM1_CERTAIN);
}

CASE(no_number_of_replies_accounts_for_a_late_start)
{
    const struct rdm1_evidence *e = lacking((struct rdm1_missing){RDM1_LATE_START, .messages = UINT32_MAX});

    for (int n = 0; n < 1000; n++)
        rdm1_evidence_reply(&evidence, 0, false);
    assert_int_equal(rdm1_hides_call(e, 0), RDM1_LATE_START);
}

CASE(over_udp_anything_may_be_missing_without_a_trace)
{
    rdm1_evidence_init(&evidence, RDM1_UDP);
    assert_int_equal(rdm1_hides_message(&evidence, 1, 1 << 30), RDM1_NO_TRACE);
}
