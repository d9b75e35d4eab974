/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

/* Feeds the capture and then this statistics block, and returns the finished report. */
static const struct rdm1_report *ended_with(struct rdm1_statistics statistics)
{
    struct run *run = run_start(false);

    run_feed(run, false);
    rdm1_engine_statistics(run->engine, &statistics);
    rdm1_engine_finish(run->engine);
    return run->report;
}

CASE_ON(RELIABLE, a_statistics_block_shows_how_long_the_link_was_silent)
{
    call(granted(transport), 1);
    assert_int_equal(
        ended_with((struct rdm1_statistics){.ns = capture.ns + 11 * RDM1_SECOND})->counts[RULE_HUNG_CALL], 1);
    assert_int_equal(
        ended_with((struct rdm1_statistics){.ns = capture.ns + 9 * RDM1_SECOND})->counts[RULE_HUNG_CALL], 0);
}

CASE(dumpcaps_microseconds_are_read_as_such)
{
    call(granted(RDM1_ROCE), 1);

    struct rdm1_statistics statistics = {.ns = (capture.ns + 11 * RDM1_SECOND) / 1000};
    assert_int_equal(ended_with(statistics)->counts[RULE_HUNG_CALL], 1);
}

CASE(the_systems_drops_count_as_the_interfaces_do)
{
    call(granted(RDM1_ROCE), 1);

    struct rdm1_statistics statistics = {.ns = capture.ns + 11 * RDM1_SECOND};
    rdm1_statistics_set(&statistics, RDM1_ISB_OSDROP, 7);
    assert_int_equal(ended_with(statistics)->counts[RULE_HUNG_CALL], 0);
    assert_int_equal(ended_with(statistics)->coverage.dropped_packets, 7);
}

CASE(statistics_that_count_packets_which_were_cut_out_prove_no_silence)
{
    call(granted(RDM1_ROCE), 1);

    struct rdm1_statistics statistics = {.ns = capture.ns + 11 * RDM1_SECOND};
    rdm1_statistics_set(&statistics, RDM1_ISB_IFRECV, last_frame() + 100);
    assert_int_equal(ended_with(statistics)->counts[RULE_HUNG_CALL], 0);
}

CASE(a_recorder_that_stopped_before_its_command_limits_the_coverage)
{
    granted(RDM1_TCP);

    struct rdm1_statistics statistics = {.ns = capture.ns};
    assert_false(rdm1_coverage_is_partial(&ended_with(statistics)->coverage));
    rdm1_statistics_comment(&statistics, "recording/1 ended_early=count");
    assert_int_not_equal(ended_with(statistics)->coverage.limits[RDM1_ENDED_EARLY].first_frame, 0);
}

CASE_ON(RELIABLE, a_clock_that_is_set_back_does_not_shorten_a_wait)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1);

    idle_ms(6000);
    idle_ms(1);
    step_clock_back(last_frame(), 3600 * RDM1_SECOND);
    idle_ms(6000);
    capture.statistics = false;
    assert_only(RULE_HUNG_CALL, frame, SERVER);
    assert_says(RULE_HUNG_CALL, "12.0 s");
    assert_string_equal(limits(), "clock_step");
}

/*
 * Feeds the capture as two files, and leaves out the frames between `first_end` and `second_start`. Each
 * file's statistics say when it began and ended.
 */
static const struct rdm1_report *joined_files(uint32_t first_end, uint32_t second_start, int64_t gap_ns)
{
    struct run *run = run_start(false);
    const uint32_t ranges[2][2] = {{1, first_end}, {second_start, last_frame()}};
    uint32_t number = 0;

    for (uint32_t file = 0; file < 2; file++) {
        for (uint32_t frame = ranges[file][0]; frame <= ranges[file][1]; frame++) {
            const struct packet *p = packet_at(frame);
            rdm1_engine_feed(run->engine, &(struct rdm1_captured){whole(p->bytes), p->ns, ++number,
                                                                  p->link_type, .file = file});
        }
        rdm1_engine_statistics(
            run->engine, &(struct rdm1_statistics){
                             packet_at(ranges[file][1])->ns,
                             file == 0 ? packet_at(1)->ns : packet_at(first_end)->ns + gap_ns, .file = file});
        rdm1_engine_end_file(run->engine, file);
    }
    rdm1_engine_finish(run->engine);
    return run->report;
}

CASE_ON(RELIABLE, a_reply_may_lie_in_the_time_that_is_missing_between_two_files)
{
    call(granted(transport), 1);

    uint32_t end = last_frame();
    idle_ms(30000);
    assert_int_equal(joined_files(end, end + 1, 0)->counts[RULE_HUNG_CALL], 1);

    const struct rdm1_report *r = joined_files(end, end + 1, 20 * RDM1_SECOND);
    assert_int_equal(r->counts[RULE_HUNG_CALL] + r->counts[RULE_STALLED_CALL], 0);
    assert_int_not_equal(r->coverage.limits[RDM1_MISSING_TIME].first_frame, 0);
}

CASE_ON(RELIABLE, a_sequence_that_skips_between_two_files_is_missing_time_and_no_loss)
{
    struct peers *p = granted(transport);
    uint32_t end = last_frame();

    exchange(p, 1);

    uint32_t start = last_frame() + 1;
    exchange(p, 2);

    const struct rdm1_limit *found = joined_files(end, start, 0)->coverage.limits;
    assert_int_not_equal(found[RDM1_MISSING_TIME].first_frame, 0);
    assert_int_equal(found[RDM1_CAPTURE_LOSS].first_frame, 0);
}

CASE(a_time_of_day_is_the_recorders_own_after_a_step)
{
    struct peers *p = granted(RDM1_ROCE);

    pause_ms(1000);
    exchange(p, 1);
    step_clock_back(last_frame() - 3, 3600 * RDM1_SECOND);
    call(p, 2, .version = 2);
    capture.statistics = false;
    assert_contains(json_of(report()),
                    "\"start_time\":\"2023-11-14T22:13:20.000010Z\",\"end_time\":\"2023-11-14T21:13:21.0");
    assert_contains(json_of(report()), "\"time\":\"2023-11-14T21:13:21.0");
}

CASE(the_adapters_counters_that_rose_and_bear_on_the_cause_are_named)
{
    call(granted(RDM1_ROCE), 1);

    struct rdm1_statistics statistics = {.ns = capture.ns + 11 * RDM1_SECOND};
    rdm1_statistics_comment(&statistics, "verbs-counters/1 device=7 port=1 local_ack_timeout_err=3 "
                                         "packet_seq_err=0 out_of_buffer=9 x=\033 =4");

    const struct rdm1_report *r = ended_with(statistics);
    struct rdm1_diagnosis diagnosis = rdm1_diagnose(r);
    assert_string_equal(diagnosis.lines[RDM1_LINE_ALSO], "the adapter counted 3 local_ack_timeout_err.");
    assert_contains(json_of(r), "\"adapter_counters\":{\"local_ack_timeout_err\":3,\"out_of_buffer\":9}");
    rdm1_diagnosis_clear(&diagnosis);
}
