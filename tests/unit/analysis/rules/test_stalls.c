/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

CASE_ON(RELIABLE, calls_without_replies_are_one_hang_on_the_oldest)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1);

    call(p, 2);
    call(p, 3);
    idle_ms(10000);
    assert_only(RULE_HUNG_CALL, frame, SERVER);
    assert_says(RULE_HUNG_CALL, "3 calls");
    assert_says(RULE_HUNG_CALL, "had acknowledged the call");
}

CASE_ON(RELIABLE, one_call_may_hang_while_others_are_answered)
{
    struct peers *p = granted(transport);

    p->silent = true;

    uint32_t frame = call(p, 1);
    p->silent = false;
    pause_ms(10000);
    exchange(p, 2);
    assert_only(RULE_HUNG_CALL, frame, SERVER);
}

CASE_ON(EVERY_TRANSPORT, a_call_still_pending_at_the_end_is_no_hang_and_no_limit)
{
    call(granted(transport), 1);
    idle_ms(9900);
    assert_healthy();
}

CASE_ON(RELIABLE, the_user_sets_the_stall_time_or_turns_the_check_off)
{
    call(granted(transport), 1);
    idle_ms(60000);
    options.analysis.stall_ms = 61000;
    assert_quiet();
    options.analysis.stall_ms = 0;
    assert_quiet();
}

CASE_ON(RELIABLE, time_after_the_close_does_not_count)
{
    struct peers *p = granted(transport);

    call(p, 1);
    disconnect(p, CLIENT);
    idle_ms(60000);
    assert_count(RULE_HUNG_CALL, 0);
}

CASE_ON(RELIABLE, no_hang_when_the_responders_sequence_has_a_hole)
{
    struct peers *p = granted(transport);

    call(p, 1);
    UNSEEN(reply(p, 1));
    exchange(p, 2);
    idle_ms(10000);
    assert_quiet();
    assert_true(is_off(RULE_HUNG_CALL, RDM1_CAPTURE_LOSS));
}

CASE_ON(RELIABLE, no_hang_when_unseen_data_is_acknowledged)
{
    struct peers *p = granted(transport);

    call(p, 1);
    lose_frames(reply(p, 1), 1);
    idle_ms(10000);
    assert_quiet();
    assert_string_equal(limits(), "capture_loss");
}

CASE_ON(RELIABLE, no_hang_when_the_file_records_drops)
{
    call(granted(transport), 1);
    idle_ms(10000);
    capture.dropped = 2;
    assert_quiet();
    assert_string_equal(limits(), "capture_loss");
}

CASE_ON(EVERY_TRANSPORT, no_hang_when_a_direction_is_missing)
{
    call(granted(transport), 1);
    idle_ms(10000);
    keep_only(CLIENT);
    assert_quiet();
    assert_contains(limits(), "one_direction");
}

CASE_ON(QUEUE_PAIRS, a_call_that_was_naked_and_never_sent_again_is_the_requesters)
{
    struct peers *p = granted(transport);

    p->silent = true;

    uint32_t frame = call(p, 1);
    nak(p, SERVER, SEQUENCE_NAK);
    idle_ms(10000);
    assert_only(RULE_HUNG_CALL, frame, CLIENT);
}

CASE_ON(EVERY_TRANSPORT, late_replies_are_one_stall_on_the_oldest_call)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1);

    call(p, 2);
    pause_ms(12000);
    reply(p, 2);
    reply(p, 1);
    assert_only(RULE_STALLED_CALL, frame, SERVER);
    assert_says(RULE_STALLED_CALL, "after 12.0 s");
    assert_says(RULE_STALLED_CALL, "2 calls");
}

CASE_ON(EVERY_TRANSPORT, a_second_stall_is_a_second_finding)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid <= 2; xid++) {
        call(p, xid);
        pause_ms(10000);
        reply(p, xid);
    }
    assert_count(RULE_STALLED_CALL, 2);
}

CASE_ON(EVERY_TRANSPORT, an_idle_connection_does_not_stall)
{
    struct peers *p = granted(transport);

    pause_ms(60000);
    exchange(p, 1);
    assert_healthy();
}

CASE_ON(QUEUE_PAIRS, a_stall_that_another_finding_explains_names_it)
{
    struct peers *p = granted(transport);

    p->silent = true;
    call(p, 1);
    nak(p, SERVER, RNR_NAK);
    pause_ms(11000);
    resend(p, CLIENT, ALL);
    acknowledge(p, SERVER);
    reply(p, 1);
    assert_says(RULE_STALLED_CALL, "The cause is receiver_not_ready");
    assert_true(finding(RULE_STALLED_CALL)->cause);
}

CASE_ON(QUEUE_PAIRS, no_hang_when_a_cut_datagram_may_have_closed_the_connection)
{
    struct peers *p = granted(transport);

    call(p, 1);
    CUT_AT(transport == RDM1_ROCE ? 80 : 50, disconnect(p, CLIENT));
    idle_ms(10000);
    assert_quiet();
    assert_string_equal(limits(), "cut_packets");
}
