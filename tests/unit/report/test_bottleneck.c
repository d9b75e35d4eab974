/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core/report/bottleneck.h"
#include "unit/support/verdict.h"

#include "unit/support/load.h"

static const char *bottleneck(void)
{
    const struct rdm1_report *r = report();
    const char *name = rdm1_bottleneck_name(rdm1_bottleneck_of(r, r->links.busiest->pdata[0]));

    return name ? name : "none";
}

static int percent(enum rdm1_share share)
{
    return (int)(100 * rdm1_link_share(busiest_link(), share) + 0.5);
}

static void assert_parts_add_up(void)
{
    const struct rdm1_link_totals *link = busiest_link();
    const struct rdm1_exchange *e = slowest();

    assert_near(rdm1_time_spent_total(&link->timeline.until_last_reply) / (double)rdm1_link_duration(link), 1,
                1e-6);
    assert_int_equal(e->round_trip_ns + e->server_ns + e->transfer_ns + e->recovery_ns, e->response_ns);
}

/*
 * Asserts the same bottleneck for a capture at the client and one at the server. The server's capture is left
 * in place.
 */
static void assert_at_both_ends(enum rdm1_transport transport, struct load load, const char *want)
{
    for (load.tap = CLIENT; load.tap <= SERVER; load.tap++) {
        start_afresh();
        run_load(transport, load);
        assert_healthy();
        assert_string_equal(bottleneck(), want);
        assert_in_range(rdm1_path_round_trip(&busiest_link()->link.path) / MICROSECOND, load.round_trip_us,
                        load.round_trip_us + 10 + (load.mbps ? 4000 / load.mbps : 0));
        assert_parts_add_up();
    }
}

CASE_ON(NATIVE, four_credits_on_a_long_path)
{
    assert_at_both_ends(
        transport,
        (struct load){
            .calls = 200, .depth = 16, .size = 2048, .grant = 4, .round_trip_us = 20000, .server_us = 500},
        "credits");
    assert_int_equal(rdm1_link_window_size(busiest_link(), RDM1_WINDOW_CREDITS), 4);
    assert_in_range((int)(10 * rdm1_link_depth(busiest_link())), 38, 40);
    assert_contains(diagnosis_line(RDM1_LINE_SPEED), "the window of 4 credits");
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), "nconnect");
}

CASE_ON(RELIABLE, two_slots_with_credits_to_spare)
{
    assert_at_both_ends(transport,
                        (struct load){.calls = 100, .depth = 16, .slots = 2, .round_trip_us = 5000}, "slots");
    assert_int_equal(rdm1_link_window_size(busiest_link(), RDM1_WINDOW_SLOTS), 2);
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), "max_session_slots");
}

CASE_ON(RELIABLE, one_small_call_at_a_time_on_a_long_path)
{
    assert_at_both_ends(transport,
                        (struct load){.calls = 50, .depth = 1, .round_trip_us = 30000, .server_us = 3000},
                        "round_trip");
    assert_in_range(percent(RDM1_SHARE_ROUND_TRIP), 88, 91);
    assert_in_range(percent(RDM1_SHARE_SERVER), 8, 10);
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), "caching");
}

CASE_ON(NATIVE, a_write_takes_two_round_trips)
{
    struct load load = {
        .calls = 50, .depth = 1, .size = 2048, .writes = true, .round_trip_us = 30000, .server_us = 3000};

    assert_at_both_ends(transport, load, "round_trip");
    assert_in_range(percent(RDM1_SHARE_ROUND_TRIP), 93, 96);
    assert_int_equal(busiest_link()->bytes_written, 50 * 2048);
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), "larger or parallel I/O");
    start_afresh();
    run_load(transport, load);
    assert_ms(slowest()->round_trip_ns, 60);
    assert_ms(slowest()->server_ns, 3);
}

CASE_ON(NATIVE, a_slow_server_that_uses_up_the_credits_is_still_the_server)
{
    assert_at_both_ends(
        transport,
        (struct load){
            .calls = 100, .depth = 16, .size = 2048, .grant = 4, .round_trip_us = 200, .server_us = 20000},
        "server");
    assert_true(rdm1_link_full_share(busiest_link(), RDM1_WINDOW_CREDITS) > 0.9);
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), "NFSv3 READ takes");
    assert_lacks(diagnosis_line(RDM1_LINE_NEXT), "grant");
    assert_lacks(diagnosis_line(RDM1_LINE_NEXT), "threads");
}

CASE_ON(NATIVE, time_on_the_server_that_grows_with_the_depth_points_to_its_threads)
{
    assert_at_both_ends(
        transport,
        (struct load){
            .calls = 60, .depth = 12, .size = 2048, .round_trip_us = 200, .server_us = 5000, .threads = 1},
        "server");
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), "threads");
}

CASE_ON(NATIVE, a_narrow_path_shows_from_either_side_of_its_queue)
{
    for (uint32_t depth = 1; depth <= 4; depth += 3)
        assert_at_both_ends(transport,
                            (struct load){.calls = 30,
                                          .depth = depth,
                                          .size = 32768,
                                          .round_trip_us = 200,
                                          .server_us = 300,
                                          .mbps = 20},
                            "transfer");
    assert_int_equal(busiest_link()->bytes_read, 30 * 32768);
    assert_contains(diagnosis_line(RDM1_LINE_NEXT), " Mb/s");
    assert_at_both_ends(transport,
                        (struct load){.calls = 30,
                                      .depth = 4,
                                      .size = 32768,
                                      .writes = true,
                                      .round_trip_us = 200,
                                      .server_us = 300,
                                      .mbps = 20},
                        "transfer");
}

CASE_ON(NATIVE, time_in_the_paths_queue_is_not_an_exchanges_time_on_the_server)
{
    run_load(transport,
             (struct load){
                 .calls = 30, .depth = 4, .size = 32768, .round_trip_us = 200, .server_us = 300, .mbps = 20});
    assert_true(slowest()->transfer_ns > 2 * slowest()->server_ns);
}

CASE_ON(RELIABLE, an_application_that_sleeps_between_calls)
{
    assert_at_both_ends(
        transport,
        (struct load){.calls = 30, .depth = 1, .round_trip_us = 200, .server_us = 20000, .think_us = 200000},
        "client");
    assert_in_range(percent(RDM1_SHARE_IDLE), 89, 91);
}

CASE_ON(RELIABLE, one_long_gap_between_two_runs_does_not_hide_a_slow_server)
{
    const struct load load = {.calls = 30, .depth = 1, .round_trip_us = 200, .server_us = 20000};

    run_load(transport, load);
    pause_ms(5000);
    run_load(transport, load);
    assert_string_equal(bottleneck(), "server");
    assert_int_equal(report()->links.busiest->len, 1);
    assert_int_equal(busiest_link()->calls, 62);
}

CASE_ON(RELIABLE, resends_that_take_a_large_part_of_the_wait)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid <= 30; xid++) {
        p->silent = xid % 10 == 0;
        call(p, xid);
        if (p->silent) {
            pause_ms(70);
            resend(p, CLIENT, ALL);
            acknowledge(p, SERVER);
        }
        p->silent = false;
        pause_ms(10);
        reply(p, xid);
    }
    assert_string_equal(bottleneck(), "recovery");
    assert_in_range(percent(RDM1_SHARE_RECOVERY), 39, 42);
}

CASE_ON(RELIABLE, a_few_calls_name_nothing)
{
    run_load(transport, (struct load){.calls = 5, .depth = 1, .server_us = 20000});
    assert_string_equal(bottleneck(), "none");
    assert_contains(diagnosis_line(RDM1_LINE_SPEED), "too few calls");
    assert_string_equal(diagnosis_line(RDM1_LINE_NEXT), "");
}

CASE_ON(RELIABLE, equal_shares_name_nothing)
{
    run_load(transport, (struct load){.calls = 50, .depth = 1, .round_trip_us = 10000, .server_us = 10000});
    assert_string_equal(bottleneck(), "none");
    assert_contains(diagnosis_line(RDM1_LINE_SPEED), "no single bottleneck");
}

CASE(without_acknowledgements_the_path_cannot_be_told_from_the_server)
{
    run_load(RDM1_UDP,
             (struct load){SERVER, .calls = 50, .depth = 1, .round_trip_us = 30000, .server_us = 100});
    assert_string_equal(bottleneck(), "none");
    start_afresh();
    run_load(RDM1_UDP, (struct load){.calls = 50, .depth = 1, .round_trip_us = 30000});
    assert_string_equal(bottleneck(), "none");
    assert_false(rdm1_path_is_known(&busiest_link()->link.path));
    assert_contains(diagnosis_line(RDM1_LINE_SPEED), "does not show where the time went");
}

CASE_ON(QUEUE_PAIRS, a_standing_queue_in_a_late_start_is_not_taken_for_distance)
{
    for (int tap = CLIENT; tap <= SERVER; tap++) {
        start_afresh();
        run_load(transport, (struct load){tap, .calls = 60, .depth = 4, .size = 32768, .round_trip_us = 200,
                                          .mbps = 20});
        lose_frames(last_frame() - 300, 301);
        lose_frames(1, 300);
        assert_false(rdm1_path_is_known(&busiest_link()->link.path));
        assert_contains("transfer or none", bottleneck());
    }
}

CASE_ON(STREAMS, a_delayed_ack_is_no_queue)
{
    struct peers *p = granted(transport);

    p->silent = true;
    for (uint32_t xid = 1; xid <= 30; xid++) {
        call(p, xid);
        pause_ms(40);
        acknowledge(p, SERVER);
        pause_ms(10);
        reply(p, xid);
        receive(p, CLIENT);
    }
    assert_string_equal(bottleneck(), "server");
    assert_int_equal(percent(RDM1_SHARE_TRANSFER), 0);
}

CASE_ON(QUEUE_PAIRS, a_coalesced_ack_is_no_queue)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid <= 40; xid += 2) {
        p->silent = true;
        call(p, xid);
        pause_ms(10);
        p->silent = false;
        call(p, xid + 1);
        reply(p, xid);
        reply(p, xid + 1);
    }
    assert_string_equal(bottleneck(), "server");
    assert_int_equal(percent(RDM1_SHARE_TRANSFER), 0);
}

CASE_ON(RELIABLE, a_reply_that_the_capture_lost_does_not_leave_its_call_waiting)
{
    struct peers *p = granted(transport);

    call(p, 1);
    UNSEEN(reply(p, 1));
    for (uint32_t xid = 2; xid <= 30; xid++) {
        exchange(p, xid);
        pause_ms(100);
    }
    assert_string_equal(bottleneck(), "client");
    assert_in_range(percent(RDM1_SHARE_IDLE), 99, 100);
}

CASE_ON(RELIABLE, the_time_in_a_hole_that_hides_calls_is_unknown)
{
    struct peers *p = granted(transport);

    capture.drops_packets = true;
    for (uint32_t xid = 1; xid <= 10; xid++) {
        exchange(p, xid);
        pause_ms(100);
    }
    capture.drops_packets = false;
    exchange(p, 11);
    assert_in_range(percent(RDM1_SHARE_UNKNOWN), 99, 100);
}

CASE_ON(RELIABLE, a_callback_that_waits_does_not_count)
{
    struct peers *p = granted(transport);

    send_message(p, SERVER, CALL(9, .rpc = rpc_call(CALLBACK, 1, 0, NO_BYTES)));
    pause_ms(1000);
    send_message(p, CLIENT, REPLY(9));
    exchange(p, 1);
    assert_int_equal(percent(RDM1_SHARE_IDLE), 100);
    assert_int_equal(busiest_link()->calls, 2);
}

CASE_ON(RELIABLE, a_reconnection_is_recovery)
{
    struct peers *p = granted(transport);

    call(p, 1);
    disconnect(p, SERVER);
    pause_ms(3000);
    exchange(connected(transport), 1);
    assert_int_equal(percent(RDM1_SHARE_RECOVERY), 100);
}

CASE_ON(QUEUE_PAIRS, the_wait_after_a_last_retransmission_is_recovery_and_not_the_servers)
{
    struct peers *p = granted(transport);

    p->silent = true;
    call(p, 1);
    pause_ms(1000);
    resend(p, CLIENT, 1);
    pause_ms(3000);
    half_close(p, CLIENT);
    exchange(connected(transport), 1);
    assert_int_equal(percent(RDM1_SHARE_SERVER), 0);
    assert_in_range(percent(RDM1_SHARE_RECOVERY), 99, 100);
}

CASE_ON(NATIVE, a_transfer_whose_call_was_cut_is_not_the_servers_time)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid <= 30; xid++) {
        const uint32_t frame = call(p, xid, .writes = chunk(7, 200), .rpc = read3(200));

        /* Before the Write list. */
        cut_frame(frame, packet_at(frame)->bytes.size -
                             CALL(xid, .writes = chunk(7, 200), .rpc = read3(200)).size + 16);
        rdma_write(p, 7, 0, file_data(100));
        pause_ms(20);
        rdma_write(p, 7, 100, file_data(100));
        pause_ms(20);
        reply(p, xid, .writes = chunk(7, 200), .rpc = read3_reply(200));
    }
    assert_quiet();
    assert_string_equal(limits(), "cut_packets");
    assert_string_equal(bottleneck(), "transfer");
    assert_ms(slowest()->transfer_ns, 40);
}

CASE_ON(TCP | ROCE, a_call_whose_reply_was_cut_does_not_wait_on_the_server_for_good)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid <= 30; xid++, pause_ms(10)) {
        call(p, xid);

        const uint32_t frame = reply(p, xid);
        /* Inside the fixed header. */
        if (xid == 1)
            cut_frame(frame, packet_at(frame)->bytes.size - REPLY(xid).size + 4);
    }
    assert_quiet();
    assert_string_equal(bottleneck(), "client");
}

CASE_ON(RELIABLE, a_step_of_the_clock_does_not_shorten_the_round_trip)
{
    for (uint32_t frame = 100; frame < 104; frame++) {
        start_afresh();
        run_load(transport,
                 (struct load){.calls = 50, .depth = 1, .round_trip_us = 30000, .server_us = 3000});
        step_clock_back(frame, 60 * RDM1_SECOND);
        assert_string_equal(bottleneck(), "round_trip");
    }
}
