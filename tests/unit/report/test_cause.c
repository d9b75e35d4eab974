/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/report/cause.h"
#include "unit/support/verdict.h"

static const char *cause(void)
{
    const struct rdm1_finding *found = rdm1_report_cause(report());

    return found ? rdm1_rules[found->rule].name : "none";
}

CASE(a_broken_rule_is_the_cause_only_where_the_link_did_not_fail)
{
    struct peers *p = granted(RDM1_TCP);

    call(p, 1, .version = 2);
    assert_string_equal(cause(), "bad_version");
    call(p, 2);
    idle_ms(11000);
    assert_string_equal(cause(), "hung_call");
}

CASE(the_cause_ranks_above_its_consequence_that_began_earlier)
{
    struct peers *p = granted(RDM1_ROCE);

    call(p, 1);
    p->silent = true;
    call(p, 2);
    for (int n = 0; n < 6; n++) {
        pause_ms(2200);
        resend(p, CLIENT, ALL);
    }
    idle_ms(5000);
    assert_string_equal(blame_anywhere(), "hung_call:server, retries_exhausted:server");
    assert_string_equal(cause(), "retries_exhausted");
}

CASE(of_two_failures_the_earlier_is_the_cause)
{
    struct peers *rejected = peers_new(RDM1_ROCE), *p = granted(RDM1_ROCE);

    p->silent = true;
    call(p, 1);
    nak(p, SERVER, INVALID_REQUEST_NAK);
    request_connection(rejected);
    reject_connection(rejected, SERVER, NO_LISTENER);
    assert_string_equal(cause(), "rdma_refused");
}

CASE(retries_that_run_out_on_rnr_naks_follow_from_the_missing_receive)
{
    struct peers *p = peers_new(RDM1_ROCE);

    p->end[SERVER].rnr_retries = 0;
    set_up(p)->silent = true;
    call(p, 1);
    nak(p, SERVER, RNR_NAK);
    assert_count(RULE_RETRIES_EXHAUSTED, 1);
    assert_string_equal(cause(), "receiver_not_ready");
}

CASE(a_capture_that_passes_has_no_cause)
{
    struct peers *p = granted(RDM1_ROCE);

    p->silent = true;
    call(p, 1);
    pause_ms(2000);
    resend(p, CLIENT, ALL);
    reply(p, 1);
    assert_count(RULE_PACKETS_RESENT, 1);
    assert_string_equal(cause(), "none");
}

CASE(a_finding_that_is_allowed_or_not_judged_is_no_cause)
{
    struct peers *rejected = peers_new(RDM1_ROCE);

    request_connection(rejected);
    reject_connection(rejected, SERVER, NO_LISTENER);
    call(granted(RDM1_ROCE), 1);
    idle_ms(11000);
    assert_string_equal(cause(), "connection_rejected");
    policy.allowed[RULE_CONNECTION_REJECTED] = true;
    assert_string_equal(cause(), "hung_call");
    policy.judged = RDM1_JUDGE_CLIENT;
    assert_string_equal(cause(), "none");
}

CASE(a_brief_delay_does_not_explain_a_later_stall)
{
    struct peers *p = granted(RDM1_ROCE);

    p->silent = true;
    call(p, 1);
    nak(p, SERVER, RNR_NAK);
    resend(p, CLIENT, ALL);
    acknowledge(p, SERVER);
    p->silent = false;
    reply(p, 1);
    call(p, 2);
    pause_ms(11000);
    reply(p, 2);
    assert_count(RULE_RECEIVER_NOT_READY, 1);
    assert_string_equal(cause(), "stalled_call");
}
