/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static const struct rdm1_report *so_far(struct run *run)
{
    run_feed(run, false);
    rdm1_report_refresh(run->report, rdm1_engine_coverage(run->engine));
    return run->report;
}

CASE_ON(RELIABLE, a_call_hangs_from_its_deadline_and_has_stalled_once_its_reply_comes)
{
    struct run *run = run_start(false);
    struct peers *p = granted(transport);

    call(p, 1);
    idle_ms(9990);
    assert_int_equal(so_far(run)->counts[RULE_HUNG_CALL], 0);
    idle_ms(20);
    assert_int_equal(so_far(run)->failing[RULE_HUNG_CALL], 1);
    reply(p, 1);
    assert_int_equal(so_far(run)->counts[RULE_HUNG_CALL], 0);
    assert_int_equal(so_far(run)->failing[RULE_STALLED_CALL], 1);
}

CASE_ON(RELIABLE, a_loss_after_the_deadline_does_not_erase_the_wait)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1);

    pause_ms(600000);
    exchange(p, 2);
    call(p, 3);
    UNSEEN(reply(p, 3));
    exchange(p, 4);
    assert_only(RULE_STALLED_CALL, frame, SERVER);
    assert_says(RULE_STALLED_CALL, "no reply in 10 min 0 s");
}

CASE_ON(RELIABLE, a_drop_count_does_not_excuse_a_wait_that_a_later_packet_proves)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1);

    pause_ms(11000);
    exchange(p, 2);
    capture.dropped = 1000;
    assert_count(RULE_HUNG_CALL, 1);
    assert_only(RULE_HUNG_CALL, frame, SERVER);
}

CASE_ON(RELIABLE, one_dropped_packet_cannot_hide_a_reply_and_its_ack)
{
    uint32_t frame = call(granted(transport), 1);

    idle_ms(10000);
    capture.dropped = 1;
    assert_only(RULE_HUNG_CALL, frame, SERVER);
}

CASE_ON(RELIABLE, drops_before_the_call_excuse_nothing)
{
    struct peers *p = granted(transport);

    idle_ms(1000);
    packet_at(last_frame())->dropped = 50;
    pause_ms(1000);

    uint32_t frame = call(p, 1);
    idle_ms(10000);
    assert_only(RULE_HUNG_CALL, frame, SERVER);
    assert_int_equal(report()->coverage.dropped_packets, 50);
}

CASE_ON(RELIABLE, drops_that_a_packet_counts_during_the_wait_excuse_it)
{
    call(granted(transport), 1);
    idle_ms(1000);
    packet_at(last_frame())->dropped = 50;
    idle_ms(10000);
    assert_quiet();
    assert_true(is_off(RULE_HUNG_CALL, RDM1_CAPTURE_LOSS));
}

CASE_ON(QUEUE_PAIRS, a_hole_of_one_packet_cannot_hold_three_replies)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid <= 3; xid++)
        call(p, xid);
    UNSEEN(reply(p, 2));
    exchange(p, 4);
    pause_ms(11000);
    exchange(p, 5);
    assert_string_equal(blame_anywhere(), "stalled_call:server");
    assert_says(RULE_STALLED_CALL, "can hold only 1 of the replies");
}

static struct bytes allocate(void)
{
    return COMPOUND(op_sequence(), op_putfh(), JOIN(WORDS(RDM1_OP_ALLOCATE), zeros(32)), op_getattr());
}

CASE_ON(RELIABLE, a_long_operation_that_was_acknowledged_is_a_note)
{
    struct peers *p = granted(transport);

    call(p, 1, .rpc = allocate());
    idle_ms(300000);
    assert_quiet();
    assert_says(RULE_LONG_OPERATION, "ALLOCATE");
    reply(p, 1, .rpc = COMPOUND_REPLY(WORDS(RDM1_OP_ALLOCATE, 0)));
    assert_healthy();
    assert_count(RULE_LONG_OPERATION, 1);
}

CASE_ON(RELIABLE, a_long_operation_that_was_not_acknowledged_hangs)
{
    struct peers *p = granted(transport);

    p->silent = true;
    call(p, 1, .rpc = allocate());
    idle_ms(11000);
    assert_string_equal(blame_anywhere(), "hung_call:server");
}

CASE_ON(RELIABLE, a_wait_at_an_unknown_end_is_a_limit_and_leaves_the_call_judged)
{
    call(granted(transport), 1);
    capture.statistics = false;
    assert_quiet();
    assert_string_equal(limits(), "unknown_end");
    assert_true(is_off(RULE_HUNG_CALL, RDM1_UNKNOWN_END));
    assert_int_equal(report()->coverage.still_waiting, 1);
    assert_int_equal(report()->coverage.fully_judged, 2);
}

CASE_ON(RELIABLE, a_tap_that_is_late_changes_neither_the_hang_nor_the_blame)
{
    struct peers *p = granted(transport);

    call(p, 1);
    idle_ms(11000);
    skew_clock(CLIENT, 20 * RDM1_MILLISECOND);
    assert_string_equal(blame_anywhere(), "hung_call:server");
    skew_clock(SERVER, 40 * RDM1_MILLISECOND);
    assert_string_equal(blame_anywhere(), "hung_call:server");
}

static struct peers *joined_with_a_call(enum rdm1_transport transport)
{
    struct peers *p = peers_new(transport);

    UNSEEN(exchange(set_up(p), 1));
    call(p, 2);
    return p;
}

CASE_ON(QUEUE_PAIRS, a_server_that_froze_before_the_capture_began_has_a_hung_call)
{
    joined_with_a_call(transport);
    idle_ms(11000);
    assert_only(RULE_HUNG_CALL, 1, SERVER);
}

CASE_ON(QUEUE_PAIRS, the_first_reply_of_a_late_capture_may_have_been_lost_with_its_ack)
{
    struct peers *p = joined_with_a_call(transport);

    UNSEEN(reply(p, 2));
    pause_ms(20000);
    exchange(p, 3);
    assert_quiet();
}

CASE_ON(QUEUE_PAIRS, the_ack_of_a_lost_first_reply_shows_that_its_call_did_not_hang)
{
    struct peers *p = joined_with_a_call(transport);

    UNSEEN(reply(p, 2));
    acknowledge(p, CLIENT);
    idle_ms(20000);
    assert_quiet();
}
