/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

#include "core/transport/order.h"

static void read_and_write(struct peers *p)
{
    call(p, 1, .writes = chunk(7, 2000), .rpc = read3(2000));
    rdma_write(p, 7, 0, file_data(2000));
    reply(p, 1, .credit = 1, .writes = chunk(7, 2000), .rpc = read3_reply(2000));
    call(p, 2, .reads = read_entry(WRITE3_DATA, 8, 2000), .rpc = write3(2000));
    rdma_read(p, 8, 0, file_data(2000));
    reply(p, 2, .credit = 1);
    exchange(p, 3);
    disconnect(p, CLIENT);
}

static void assert_healthy_with_skew(enum rdm1_transport transport, int64_t ns)
{
    start_afresh();
    read_and_write(connected(transport));
    skew_clock(SERVER, ns);
    assert_healthy();
    assert_int_equal(report()->messages, 6);
    assert_count(RULE_CHUNK_INCOMPLETE, 0);
    assert_lacks(json_of(report()), ":-");
}

CASE_ON(NATIVE, a_server_tap_that_is_early_changes_nothing)
{
    for (int64_t us = 5; us < 10000; us += 10 + us / 4)
        assert_healthy_with_skew(transport, -us * MICROSECOND);
}

CASE_ON(NATIVE, a_server_tap_that_is_late_changes_nothing)
{
    for (int64_t us = 5; us < 10000; us += 10 + us / 4)
        assert_healthy_with_skew(transport, us * MICROSECOND);
}

CASE_ON(RELIABLE, taps_further_apart_than_the_window_blame_nobody_and_say_so)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid < 40; xid++, pause_ms(10))
        exchange(p, xid);
    skew_clock(SERVER, -3 * RDM1_ORDER_WINDOW);
    assert_quiet();
    assert_string_not_equal(limits(), "");
}

CASE_ON(RELIABLE, skew_hides_no_overrun_that_the_acknowledgements_prove)
{
    struct peers *p = connected(transport);

    call(p, 1);
    call(p, 2);
    reply(p, 1);
    reply(p, 2);
    skew_clock(SERVER, -2 * RDM1_MILLISECOND);
    assert_string_equal(blame_anywhere(), "credit_overrun:client");
}

CASE_ON(QUEUE_PAIRS, a_reply_waits_to_see_whether_the_capture_lost_its_call)
{
    struct peers *p = granted(transport);

    UNSEEN(call(p, 1));
    reply(p, 1);
    exchange(p, 2);
    assert_quiet();
    assert_string_equal(limits(), "capture_loss");
}

CASE_ON(QUEUE_PAIRS, a_reply_is_unmatched_once_the_next_call_shows_that_none_was_lost)
{
    struct peers *p = granted(transport);
    uint32_t frame = reply(p, 1);

    exchange(p, 2);
    assert_only(RULE_UNMATCHED_REPLY, frame, SERVER);
}

CASE_ON(QUEUE_PAIRS, a_finding_whose_evidence_never_comes_is_dropped_and_counted)
{
    reply(granted(transport), 1);
    assert_quiet();
    assert_string_equal(limits(), "early_end");
}

CASE_ON(QUEUE_PAIRS, a_write_and_a_reply_wait_for_their_call_that_is_held_behind_a_hole)
{
    struct peers *p = peers_new(transport);

    /* After a late start, any call could be missing. */
    UNSEEN(set_up(p));
    exchange(p, 1);
    p->silent = true;
    UNSEEN(call(p, 2));
    call(p, 3, .writes = chunk(7, 100), .rpc = read3(100));
    rdma_write(p, 7, 0, file_data(100));
    pause_ms(1);
    reply(p, 3, .writes = chunk(7, 100), .rpc = read3_reply(100));
    acknowledge(p, SERVER);
    acknowledge(p, CLIENT);
    disconnect(p, CLIENT);
    assert_quiet();
    assert_int_equal(slowest()->moved, 100);
}

CASE_ON(QUEUE_PAIRS, a_reordered_call_also_confirms_an_unmatched_reply)
{
    struct peers *p = granted(transport);
    uint32_t frame = reply(p, 1);

    call(p, 2, .rpc = filled(getattr3(), 2000));
    swap_frames(p->first_frame, p->first_frame + 1);
    reply(p, 2);
    assert_only(RULE_UNMATCHED_REPLY, frame, SERVER);
}

CASE_ON(QUEUE_PAIRS, a_call_that_was_held_is_not_taken_to_follow_what_passed_it)
{
    struct peers *p = granted(transport);

    p->silent = true;
    UNSEEN(call(p, 1));
    call(p, 2);
    reply(p, 2, .rpc = rpc_reply(zeros(2000)));
    lose_frames(p->first_frame, 1);
    acknowledge(p, CLIENT);
    acknowledge(p, SERVER);
    disconnect(p, CLIENT);
    assert_quiet();
}

/* The messages that the analysis has had by the last packet, before the end releases those that wait. */
static uint64_t messages_without_waiting(void)
{
    struct run *run = run_start(false);

    run_feed(run, false);

    const uint64_t messages = run->report->messages;
    run_finish(run);
    return messages;
}

CASE_ON(QUEUE_PAIRS, a_reply_that_waits_for_a_held_call_is_no_sign_of_skew)
{
    struct peers *p = granted(transport);

    p->silent = true;
    UNSEEN(call(p, 1));
    call(p, 2);
    reply(p, 2);
    p->silent = false;
    acknowledge(p, SERVER);
    reply(p, 1);
    /* With skewed clocks, an ACK would not prove this loss until the order window had passed. */
    UNSEEN(call(p, 3));
    reply(p, 3);
    exchange(p, 4);
    assert_quiet();
    assert_int_equal(messages_without_waiting(), 8);
}

CASE_ON(QUEUE_PAIRS, a_lost_read_response_does_not_hold_up_the_exchanges_after_it)
{
    struct peers *p = granted(transport);

    call(p, 1, .reads = read_entry(WRITE3_DATA, 8, 100), .rpc = write3(100));
    read_request(p, 8, 0, 100);
    UNSEEN(read_response(p, file_data(100)));
    reply(p, 1);
    exchange(p, 2);
    assert_quiet();
    assert_count(RULE_CHUNK_INCOMPLETE, 1);
    assert_int_equal(messages_without_waiting(), 6);
}

CASE_ON(QUEUE_PAIRS, a_write_that_goes_by_before_the_first_rpc_message_is_missing)
{
    struct peers *p = peers_new(transport);

    UNSEEN(set_up(p));
    rdma_write(p, 9, 0, file_data(8));
    pause_ms(5);
    call(p, 1, .writes = chunk(7, 100), .rpc = read3(100));
    rdma_write(p, 7, 0, file_data(100));
    reply(p, 1, .writes = chunk(7, 100), .rpc = read3_reply(100));
    skew_clock(SERVER, -RDM1_MILLISECOND);
    assert_quiet();
}

CASE_ON(QUEUE_PAIRS, a_call_is_no_overrun_because_its_grant_waits_behind_a_faulty_reply)
{
    struct peers *p = connected(transport);

    p->silent = true;
    call(p, 1);
    reply(p, 9);
    reply(p, 1);
    exchange(p, 2);
    skew_clock(SERVER, -RDM1_MILLISECOND);
    assert_count(RULE_CREDIT_OVERRUN, 0);
}

CASE_ON(RELIABLE, an_early_taps_acknowledgement_waits_for_the_resend_that_it_is_for)
{
    struct peers *p = granted(transport);

    p->silent = true;
    UNSEEN(call(p, 1));
    call(p, 2);
    pause_ms(200);
    resend(p, CLIENT, ALL);
    acknowledge(p, SERVER);
    skew_clock(SERVER, -RDM1_MILLISECOND);
    assert_healthy();
    assert_int_equal(report()->messages, 4);
}

CASE_ON(QUEUE_PAIRS, an_acknowledgement_comes_after_the_held_calls_that_were_sent_before_it)
{
    struct peers *p = connected(transport);

    for (uint32_t xid = 1; xid <= 12; xid++) {
        capture.drops_packets = xid == 4;
        call(p, xid);
        capture.drops_packets = false;
        reply(p, xid, .credit = 1);
    }
    skew_clock(SERVER, 95 * MICROSECOND);
    assert_quiet();
    assert_string_equal(limits(), "capture_loss");
}

CASE_ON(QUEUE_PAIRS, a_direction_that_is_stamped_40_us_late_without_acks_raises_nothing)
{
    for (int late = CLIENT; late <= SERVER; late++) {
        start_afresh();

        struct peers *p = connected(transport);
        p->silent = true;
        for (uint32_t xid = 1; xid <= 32; xid++) {
            call(p, xid);
            reply(p, xid, .credit = 1);
            if (xid % 8 == 0) {
                acknowledge(p, SERVER);
                acknowledge(p, CLIENT);
            }
        }
        skew_clock(late, 40 * MICROSECOND);
        assert_quiet();
    }
}

CASE_ON(RELIABLE, with_skewed_taps_a_loss_holds_up_only_the_next_exchanges)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid <= 40; xid++) {
        capture.drops_packets = xid == 10;
        call(p, xid);
        capture.drops_packets = xid == 11;
        reply(p, xid);
        capture.drops_packets = false;
    }
    skew_clock(SERVER, -35 * MICROSECOND);
    assert_quiet();
    assert_string_equal(limits(), "capture_loss");
    assert_in_range(messages_without_waiting(), 76, 80);
}
