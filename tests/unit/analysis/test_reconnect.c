/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static uint32_t left_unanswered(enum rdm1_transport transport)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1);

    pause_ms(11000);
    disconnect(p, CLIENT);
    pause_ms(1000);
    return frame;
}

CASE_ON(RELIABLE, a_call_that_is_answered_on_a_new_connection_stalled_and_did_not_hang)
{
    uint32_t frame = left_unanswered(transport);

    exchange(connected(transport), 1);
    assert_count(RULE_RESENT_CALL, 1);
    assert_count(RULE_HUNG_CALL, 0);
    assert_int_equal(finding(RULE_STALLED_CALL)->frame, frame);
    assert_int_equal(slowest()->first_frame, frame);
    assert_ms(slowest()->response_ns, 12000);
    assert_ms(slowest()->recovery_ns, 12000);
}

CASE_ON(RELIABLE, a_call_is_unanswered_though_its_retransmission_overtakes_the_second_close)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1);

    half_close(p, CLIENT);
    exchange(connected(transport), 1);
    answer_close(p, SERVER);
    assert_count(RULE_UNANSWERED_CALL, 1);
    assert_int_equal(finding(RULE_UNANSWERED_CALL)->call_frame, frame);
    assert_count(RULE_RESENT_CALL, 1);
}

CASE_ON(RELIABLE, a_call_that_is_answered_on_neither_connection_hangs_once)
{
    uint32_t frame = left_unanswered(transport);

    call(connected(transport), 1);
    idle_ms(11000);
    assert_count(RULE_HUNG_CALL, 1);
    assert_int_equal(finding(RULE_HUNG_CALL)->frame, frame);
}

CASE_ON(RELIABLE, an_answered_call_that_is_sent_again_is_a_new_exchange)
{
    struct peers *p = connected(transport);

    exchange(p, 1);
    disconnect(p, CLIENT);
    pause_ms(20000);
    exchange(connected(transport), 1);
    assert_count(RULE_RESENT_CALL, 1);
    assert_healthy();
}

CASE_ON(RELIABLE, another_hosts_xid_is_its_own)
{
    struct peers *other = peers_new(transport);

    left_unanswered(transport);
    other->end[CLIENT].host = 9;
    exchange(set_up(other), 1);
    assert_count(RULE_RESENT_CALL, 0);
}

CASE_ON(RELIABLE, connections_that_are_open_together_may_share_xids)
{
    struct peers *a = connected(transport), *b = granted(transport);

    call(a, 1);
    exchange(b, 1);
    reply(a, 1);
    assert_count(RULE_RESENT_CALL, 0);
}

CASE_ON(RELIABLE, a_call_does_not_hang_when_the_capture_may_have_lost_its_retransmission)
{
    left_unanswered(transport);

    struct peers *p = connected(transport);
    UNSEEN(call(p, 1));
    reply(p, 1);
    exchange(p, 2);
    assert_count(RULE_HUNG_CALL, 0);
    assert_true(is_off(RULE_HUNG_CALL, RDM1_CAPTURE_LOSS));
}

CASE_ON(RELIABLE, the_same_xid_for_another_procedure_or_length_is_another_call)
{
    left_unanswered(transport);
    call(connected(transport), 1, .rpc = nfs3(NFS3_READLINK, NO_BYTES));
    call(connected(transport), 1, .rpc = filled(getattr3(), 200));
    assert_count(RULE_RESENT_CALL, 0);
}
