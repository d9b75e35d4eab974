/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static void one_second(struct peers *p, uint32_t n)
{
    call(p, n);
    pause_ms(250);
    reply(p, n);
    pause_ms(750);
}

CASE(a_day_takes_no_more_memory_than_an_hour_and_its_intervals_add_up)
{
    struct peers *p = granted(RDM1_ROCE);
    struct run *run = run_start(false);

    run_steps(run, p, 1, 7200, one_second);

    size_t before = heap_in_use();
    run_steps(run, p, 7200, 86400, one_second);
    assert_in_range(heap_in_use(), 0, before + 4096);

    const struct rdm1_timeline *t =
        &((const struct rdm1_link_totals *)run_finish(run)->report->links.busiest->pdata[0])->timeline;
    uint64_t calls = 0;
    double server_ns = 0, total_ns = 0;
    assert_in_range(t->intervals->len, RDM1_MAX_INTERVALS / 2, RDM1_MAX_INTERVALS);
    for (guint i = 0; i < t->intervals->len; i++) {
        const struct rdm1_interval *interval = &g_array_index(t->intervals, struct rdm1_interval, i);
        calls += interval->calls;
        server_ns += interval->spent.share_ns[RDM1_SHARE_SERVER];
        total_ns += rdm1_time_spent_total(&interval->spent);
        if (i + 1 < t->intervals->len)
            assert_near(rdm1_time_spent_total(&interval->spent) / (double)t->interval_ns, 1, 1e-6);
    }
    assert_int_equal(calls, 86400);
    assert_near(server_ns / total_ns, 0.25, 0.001);
}

CASE(a_hang_is_in_the_series_and_not_in_the_shares)
{
    struct peers *p = granted(RDM1_ROCE);

    call(p, 1);
    idle_ms(60000);

    const struct rdm1_timeline *t = &busiest_link()->timeline;
    const struct rdm1_interval *middle =
        &g_array_index(t->intervals, struct rdm1_interval, t->intervals->len / 2);
    assert_true(rdm1_link_duration(busiest_link()) < RDM1_MILLISECOND);
    assert_true(t->intervals->len * t->interval_ns >= 60 * RDM1_SECOND);
    assert_near(middle->spent.share_ns[RDM1_SHARE_SERVER] / (double)t->interval_ns, 1, 1e-6);
}

CASE(a_moment_is_split_evenly_among_the_calls_that_wait)
{
    struct rdm1_timeline t;

    rdm1_timeline_init(&t, 1000);
    rdm1_timeline_period(&t, RDM1_PERIOD_CALL, 1000, 1400);
    rdm1_timeline_period(&t, RDM1_PERIOD_TRANSFER, 1300, 1900);
    rdm1_timeline_period(&t, RDM1_PERIOD_CALL, 1000, 1200);
    rdm1_timeline_period(&t, RDM1_PERIOD_ROUND_TRIP, 1000, 1200);
    rdm1_timeline_period(&t, RDM1_PERIOD_RECOVERY, 1350, 1400);
    rdm1_timeline_reply(&t, 2000, 1, 0);

    struct rdm1_timeline done = rdm1_timeline_finish(&t, 2000);
    const double want[RDM1_SHARES] = {[RDM1_SHARE_IDLE] = 600,
                                      [RDM1_SHARE_RECOVERY] = 50,
                                      [RDM1_SHARE_TRANSFER] = 50,
                                      [RDM1_SHARE_ROUND_TRIP] = 100,
                                      [RDM1_SHARE_SERVER] = 200};
    assert_memory_equal(done.until_last_reply.share_ns, want, sizeof want);
    rdm1_timeline_clear(&done);
    rdm1_timeline_clear(&t);
}

CASE(periods_count_the_same_however_far_out_of_order_they_come)
{
    /* One count fits in the buffer of marks, and the other overflows it. */
    for (int64_t calls = 2000; calls <= 20000; calls *= 10) {
        struct rdm1_timeline t;

        rdm1_timeline_init(&t, 0);
        /* Each call waits for as long as the next 1000 take to begin. */
        for (int64_t n = 0; n < calls; n++)
            rdm1_timeline_period(&t, RDM1_PERIOD_CALL, 10 * n, 10 * n + 10000);
        rdm1_timeline_reply(&t, 10 * calls + 10000, 1, 0);

        struct rdm1_timeline done = rdm1_timeline_finish(&t, 0);
        assert_near(done.until_last_reply.depth_ns, 10000.0 * (double)calls, 0.5);
        assert_near(done.until_last_reply.share_ns[RDM1_SHARE_IDLE], 10, 0.5);
        rdm1_timeline_clear(&done);
        rdm1_timeline_clear(&t);
    }
}

CASE(links_are_kept_apart_by_their_hosts_and_the_busiest_comes_first)
{
    struct peers *other = peers_new(RDM1_ROCE);

    granted(RDM1_ROCE);
    other->end[CLIENT].host = 9;
    exchange(set_up(other), 1);
    exchange(other, 2);
    assert_int_equal(report()->links.busiest->len, 2);
    assert_int_equal(busiest_link()->link.hosts.end[RDM1_CLIENT].address[3], 9);
    assert_contains(diagnosis_line(RDM1_LINE_SPEED), "from 192.0.2.9 to 192.0.2.1");
}

CASE(the_window_is_the_sum_over_the_connections_that_are_in_use)
{
    struct peers *first = granted(RDM1_ROCE), *second = granted(RDM1_ROCE);

    exchange(first, 1);
    assert_int_equal(rdm1_link_window_size(busiest_link(), RDM1_WINDOW_CREDITS), 2 * GRANT);
    for (uint32_t xid = 2; xid < 200; xid++)
        exchange(second, xid);
    assert_int_equal(rdm1_link_window_size(busiest_link(), RDM1_WINDOW_CREDITS), GRANT);
}

CASE(a_client_that_keeps_to_what_it_asks_for_has_no_larger_window)
{
    struct peers *p = connected(RDM1_ROCE);

    call(p, 1, .credit = 16);
    reply(p, 1, .credit = 500);
    assert_int_equal(rdm1_link_window_size(busiest_link(), RDM1_WINDOW_CREDITS), 16);
}
