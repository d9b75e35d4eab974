/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

/*
 * The client transmits one call `transmissions` times, 2.2 s apart, and gets no ACK. Returns the call's first
 * frame.
 */
static uint32_t send_unacknowledged(struct peers *p, uint32_t size, int transmissions)
{
    options.analysis.stall_ms = 0;
    p->silent = true;
    send_message(p, CLIENT, filled(CALL(1), size));

    uint32_t frame = p->first_frame;
    for (int n = 1; n < transmissions; n++) {
        pause_ms(2200);
        resend(p, CLIENT, ALL);
    }
    return frame;
}

/* Sends a message that gets `naks` RNR NAKs before it is ACKed. Returns the frame of the first NAK. */
static uint32_t send_with_rnr_naks(struct peers *p, int sender, struct bytes send, int naks)
{
    uint32_t frame = 0;

    p->silent = true;
    send_message(p, sender, send);
    for (int n = 0; n < naks; n++) {
        uint32_t this = nak(p, !sender, RNR_NAK);
        frame = n == 0 ? this : frame;
        pause_ms(2);
        resend(p, sender, ALL);
    }
    acknowledge(p, !sender);
    p->silent = false;
    return frame;
}

static struct peers *with_rnr_retries(enum rdm1_transport transport, uint32_t in_request, uint32_t in_reply)
{
    struct peers *p = peers_new(transport);

    p->end[CLIENT].rnr_retries = in_request;
    p->end[SERVER].rnr_retries = in_reply;
    return set_up(p);
}

CASE_ON(RELIABLE, seven_transmissions_and_a_timeout_exhaust_the_retries)
{
    uint32_t frame = send_unacknowledged(granted(transport), 100, 7);

    idle_ms(2200);
    assert_only(RULE_RETRIES_EXHAUSTED, frame, SERVER);
    assert_says(RULE_RETRIES_EXHAUSTED, "7 times in 13.2 s");
    assert_lacks(finding(RULE_RETRIES_EXHAUSTED)->text, "MTU");
    assert_int_equal(totals()->close_reason, RDM1_CLOSED_RETRIES);
}

CASE_ON(RELIABLE, seven_transmissions_and_a_close_exhaust_the_retries)
{
    struct peers *p = granted(transport);

    send_unacknowledged(p, 100, 7);
    half_close(p, CLIENT);
    assert_whose(RULE_RETRIES_EXHAUSTED, SERVER);
}

CASE_ON(RELIABLE, retries_are_not_exhausted_before_the_last_timeout)
{
    send_unacknowledged(granted(transport), 100, 7);
    idle_ms(2000);
    assert_quiet();
}

CASE_ON(RELIABLE, a_mirrors_copies_use_up_no_retry)
{
    send_unacknowledged(granted(transport), 100, 6);
    idle_ms(2200);
    copy_every_frame();
    assert_quiet();
}

CASE_ON(RELIABLE, retries_are_not_exhausted_if_the_last_succeeds)
{
    struct peers *p = granted(transport);

    send_unacknowledged(p, 100, 7);
    acknowledge(p, SERVER);
    idle_ms(5000);
    assert_quiet();
}

CASE_ON(RELIABLE, retries_are_not_judged_without_the_direction_of_the_acks)
{
    send_unacknowledged(granted(transport), 100, 7);
    idle_ms(2200);
    keep_only(CLIENT);
    assert_quiet();
}

CASE_ON(QUEUE_PAIRS, set_up_gives_the_retry_count)
{
    struct peers *p = peers_new(transport);

    p->retries = 2;
    send_unacknowledged(set_up(p), 100, 3);
    idle_ms(2200);
    assert_says(RULE_RETRIES_EXHAUSTED, "3 times");
}

CASE_ON(TCP | QUEUE_PAIRS, a_full_sized_packet_where_small_ones_passed_points_to_the_mtu)
{
    send_unacknowledged(granted(transport), 3000, 7);
    idle_ms(2200);
    assert_says(RULE_RETRIES_EXHAUSTED, "MTU");
}

CASE_ON(QUEUE_PAIRS, a_read_request_counts_though_the_capture_shows_its_responses)
{
    struct peers *p = granted(transport);

    options.analysis.stall_ms = 0;
    call(p, 1, .reads = read_entry(WRITE3_DATA, 7, 2000), .rpc = write3(2000));
    p->silent = true;
    rdma_read(p, 7, 0, file_data(2000));
    for (int n = 1; n < 7; n++) {
        pause_ms(2200);
        resend(p, SERVER, ALL);
        read_response(p, file_data(2000));
    }
    idle_ms(2200);
    assert_string_equal(blame_anywhere(), "retries_exhausted:client");
}

CASE_ON(QUEUE_PAIRS, rnr_naks_for_one_send_are_one_finding)
{
    uint32_t frame = send_with_rnr_naks(granted(transport), CLIENT, CALL(1), 20);

    assert_only(RULE_RECEIVER_NOT_READY, frame, SERVER);
    assert_says(RULE_RECEIVER_NOT_READY, "20 RNR NAKs");
    assert_says(RULE_RECEIVER_NOT_READY, "cost 40 ms");
    assert_says(RULE_RECEIVER_NOT_READY,
                "call 1 in flight against a grant of 32, so the receiver granted more than it posted");
    assert_int_equal(totals()->rnr_naks, 20);
    assert_count(RULE_PACKETS_RESENT, 0);
}

CASE_ON(QUEUE_PAIRS, each_send_with_rnr_naks_has_its_own_finding)
{
    struct peers *p = granted(transport);

    send_with_rnr_naks(p, CLIENT, CALL(1), 2);
    send_with_rnr_naks(p, SERVER, REPLY(1), 2);
    send_with_rnr_naks(p, CLIENT, CALL(2), 2);
    assert_string_equal(blame_anywhere(),
                        "receiver_not_ready:server, receiver_not_ready:client, receiver_not_ready:server");
}

CASE_ON(QUEUE_PAIRS, the_replys_rnr_retry_count_binds_the_client)
{
    send_with_rnr_naks(with_rnr_retries(transport, 0, 2), CLIENT, CALL(1), 2);
    assert_count(RULE_RETRIES_EXHAUSTED, 0);
    send_with_rnr_naks(with_rnr_retries(transport, 7, 2), CLIENT, CALL(2), 3);
    assert_whose(RULE_RETRIES_EXHAUSTED, SERVER);
}

CASE_ON(QUEUE_PAIRS, the_requests_rnr_retry_count_binds_the_server)
{
    struct peers *p = with_rnr_retries(transport, 0, 7);

    call(p, 1);
    send_with_rnr_naks(p, SERVER, REPLY(1), 1);
    assert_whose(RULE_RETRIES_EXHAUSTED, CLIENT);
}

CASE_ON(QUEUE_PAIRS, the_sequence_nak_that_soft_roce_adds_is_no_loss)
{
    struct peers *p = granted(transport);

    p->silent = true;
    call(p, 1);
    call(p, 2);
    nak(p, SERVER, RNR_NAK);
    nak(p, SERVER, SEQUENCE_NAK);
    pause_ms(20);
    resend(p, CLIENT, ALL);
    acknowledge(p, SERVER);
    assert_count(RULE_PACKETS_RESENT, 0);
}

CASE_ON(RELIABLE, resends_are_one_note_for_their_sender)
{
    struct peers *p = granted(transport);

    send_unacknowledged(p, 100, 3);
    acknowledge(p, SERVER);
    assert_count(RULE_PACKETS_RESENT, 1);
    assert_whose(RULE_PACKETS_RESENT, CLIENT);
    assert_says(RULE_PACKETS_RESENT, "2 packets from ");
    assert_says(RULE_PACKETS_RESENT, "recovery took 4.4 s");
    assert_int_equal(totals()->resent_packets, 2);
}

CASE_ON(QUEUE_PAIRS, a_resend_and_its_nak_belong_to_the_exchange)
{
    struct peers *p = granted(transport);

    send_unacknowledged(p, 100, 1);

    uint32_t refusal = nak(p, SERVER, SEQUENCE_NAK), again = resend(p, CLIENT, ALL);
    assert_int_equal(xid_of_frame(analysed(), refusal), 1);
    assert_int_equal(xid_of_frame(analysed(), again), 1);
    assert_int_equal(totals()->sequence_naks, 1);
}

CASE_ON(RELIABLE, notifications_are_one_note_for_the_end_that_is_to_slow_down)
{
    struct peers *p = granted(transport);

    for (int n = 0; n < 3; n++)
        notify_congestion(p, SERVER);
    assert_count(RULE_CONGESTION, 1);
    assert_whose(RULE_CONGESTION, CLIENT);
    assert_says(RULE_CONGESTION, "3 congestion notifications");
    assert_int_equal(totals()->congestion_notices, 3);
}

CASE_ON(EVERY_TRANSPORT, a_mark_is_for_the_packets_sender)
{
    struct peers *p = granted(transport);

    p->silent = p->marked = true;
    call(p, 1);
    assert_whose(RULE_CONGESTION, CLIENT);
}

static void nak_again(struct peers *p, uint32_t n)
{
    nak(p, SERVER, n % 2 ? RNR_NAK : SEQUENCE_NAK);
    resend(p, CLIENT, ALL);
}

CASE(a_storm_of_naks_takes_no_memory_and_few_findings)
{
    struct peers *p = granted(RDM1_ROCE);
    struct run *run = run_start(false);

    send_unacknowledged(p, 100, 1);
    run_steps(run, p, 0, 20000, nak_again);

    size_t before = heap_in_use();
    run_steps(run, p, 20000, 40000, nak_again);
    assert_in_range(heap_in_use(), 0, before + 4096);
    assert_in_range(run_finish(run)->report->findings->len, 1, 3);
}
