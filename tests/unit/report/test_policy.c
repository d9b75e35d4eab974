/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/events.h"

static bool fails(enum rdm1_rule_id rule, int side)
{
    return rdm1_policy_fails(
        &policy, &(struct rdm1_finding){rule, .connection = fake_connection(RDM1_TCP), .side = side}, false);
}

CASE(a_finding_fails_from_the_chosen_severity_on)
{
    assert_true(fails(RULE_STALLED_CALL, SERVER));
    assert_false(fails(RULE_CONGESTION, SERVER));
    policy.fail_on = RDM1_ERROR;
    assert_true(fails(RULE_ZERO_GRANT, SERVER));
    assert_false(fails(RULE_STALLED_CALL, SERVER));
}

CASE(an_allowed_error_passes_and_a_denied_note_fails)
{
    policy.allowed[RULE_HUNG_CALL] = policy.denied[RULE_CONGESTION] = true;
    assert_false(fails(RULE_HUNG_CALL, SERVER));
    assert_true(fails(RULE_CONGESTION, SERVER));
}

CASE(a_reply_over_the_users_own_limit_fails)
{
    assert_true(fails(RULE_SLOW_REPLY, SERVER));
}

CASE(only_the_judged_end_fails)
{
    policy.judged = RDM1_JUDGE_CLIENT;
    assert_true(fails(RULE_BAD_PROC, CLIENT) && !fails(RULE_BAD_PROC, SERVER));
    policy.judged = RDM1_JUDGE_SERVER;
    assert_true(!fails(RULE_BAD_PROC, CLIENT) && fails(RULE_BAD_PROC, SERVER));
}

CASE(an_address_judges_its_host_and_a_port_narrows_that)
{
    policy.judged = RDM1_JUDGE_ADDRESS;
    rdm1_endpoint_parse("192.0.2.1", &policy.address);
    assert_true(!fails(RULE_BAD_PROC, CLIENT) && fails(RULE_BAD_PROC, SERVER));
    policy.address.port = 2049;
    assert_false(fails(RULE_BAD_PROC, SERVER));
}

CASE(a_provoked_refusal_is_not_held_against_the_judged_end)
{
    const struct rdm1_finding refusal = {RULE_TRANSPORT_ERROR, .connection = fake_connection(RDM1_TCP),
                                         .side = SERVER, .provoked_by_peer = true};

    policy.fail_on = RDM1_WARNING;
    assert_true(rdm1_policy_fails(&policy, &refusal, false));
    policy.judged = RDM1_JUDGE_SERVER;
    assert_false(rdm1_policy_fails(&policy, &refusal, false));
}

CASE(a_warning_that_explains_a_capture_without_messages_fails)
{
    const struct rdm1_finding unanswered = {RULE_CONNECTION_UNANSWERED,
                                            .connection = fake_connection(RDM1_ROCE), .side = SERVER};

    policy.fail_on = RDM1_ERROR;
    assert_true(rdm1_policy_fails(&policy, &unanswered, true));
    assert_false(rdm1_policy_fails(&policy, &unanswered, false));
}
