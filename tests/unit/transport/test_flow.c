/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tests that the engine distinguishes four things that look alike: trouble on the network, and packets that
 * the capture lost, cut or repeated.
 */
#include "unit/support/verdict.h"

/* Sends three calls against a grant of 2. */
static void overrun(struct peers *p)
{
    call(p, 10);
    call(p, 11);
    call(p, 12);
    for (uint32_t xid = 10; xid <= 12; xid++)
        send_message(p, SERVER, with_grant(2, REPLY(xid)));
}

static struct peers *granted_2(enum rdm1_transport transport)
{
    struct peers *p = connected(transport);

    call(p, 1);
    send_message(p, SERVER, with_grant(2, REPLY(1)));
    return p;
}

static uint64_t gap_notes(void)
{
    const uint64_t *counts = report()->counts;

    return counts[RULE_CAPTURE_GAP] + counts[RULE_SKIPPED_BYTES];
}

static void assert_as_if_clean(void)
{
    assert_string_equal(blame_anywhere(), "credit_overrun:client");
    assert_string_equal(limits(), "");
    assert_int_equal(gap_notes(), 0);
    assert_int_equal(report()->connection_count, 1);
}

CASE_ON(RELIABLE, a_loss_that_the_network_repairs_leaves_every_check_on)
{
    struct peers *p = granted_2(transport);

    call(p, 2);
    p->silent = true;
    p->mtu = p->mss = 1024;
    reply(p, 2, .credit = 2, .rpc = rpc_reply(zeros(1500)));
    lose_frames(p->first_frame, 1);
    pause_ms(20);
    resend(p, SERVER, ALL);
    acknowledge(p, CLIENT);
    p->silent = false;
    overrun(p);
    assert_as_if_clean();
    assert_count(RULE_PACKETS_RESENT, 1);
}

CASE_ON(RELIABLE, reordering_in_the_network_leaves_every_check_on)
{
    struct peers *p = granted_2(transport);

    call(p, 2, .rpc = filled(getattr3(), 2000));
    swap_frames(p->first_frame, p->first_frame + 1);
    reply(p, 2, .credit = 2);
    overrun(p);
    assert_as_if_clean();
}

CASE_ON(RELIABLE, a_reply_that_the_capture_lost_may_have_granted_more)
{
    struct peers *p = granted_2(transport);

    call(p, 2);
    lose_frames(reply(p, 2), 1);
    overrun(p);
    assert_quiet();
    assert_string_equal(limits(), "capture_loss");
    assert_true(is_off(RULE_CREDIT_OVERRUN, RDM1_CAPTURE_LOSS));
    assert_int_equal(gap_notes(), 1);
    assert_count(RULE_PACKETS_RESENT, 0);
}

CASE_ON(NATIVE, a_lost_data_packet_hides_no_grant)
{
    struct peers *p = granted_2(transport);

    call(p, 2, .writes = chunk(7, 3000), .rpc = read3(3000));
    rdma_write(p, 7, 0, file_data(3000));
    lose_frames(p->first_frame + 1, 1);
    reply(p, 2, .credit = 2, .writes = chunk(7, 3000), .rpc = read3_reply(3000));
    overrun(p);
    assert_string_equal(blame_anywhere(), "credit_overrun:client");
    assert_count(RULE_CHUNK_INCOMPLETE, 1);
}

CASE_ON(RELIABLE, a_cut_behind_the_headers_hides_no_grant)
{
    struct peers *p = granted_2(transport);

    call(p, 2);
    CUT_AT(200, reply(p, 2, .credit = 2, .rpc = rpc_reply(zeros(500))));
    overrun(p);
    assert_string_equal(blame_anywhere(), "credit_overrun:client");
}

CASE_ON(RELIABLE, a_cut_that_takes_the_message_is_as_a_loss)
{
    struct peers *p = granted_2(transport);

    call(p, 2);
    CUT_AT(transport == RDM1_INFINIBAND ? 24 : TCP_PAYLOAD_AT + 4, reply(p, 2));
    overrun(p);
    assert_quiet();
    assert_string_equal(limits(), "cut_packets");
}

CASE_ON(RELIABLE, a_mirror_that_reports_the_cut_length_blames_nobody)
{
    struct peers *p = granted(transport);
    struct packet *packet = packet_at(call(p, 1, .rpc = filled(getattr3(), 600)));

    packet->bytes = first(packet->bytes, 201);
    packet->length = 201;
    reply(p, 1);
    assert_quiet();
    assert_int_equal(report()->messages, 4);
}

CASE_ON(RELIABLE, a_mirror_of_both_ports_changes_nothing)
{
    overrun(granted_2(transport));
    copy_every_frame();
    assert_as_if_clean();
    assert_count(RULE_PACKETS_RESENT, 0);
}

CASE_ON(RELIABLE, the_recordings_of_both_ends_merged_change_nothing)
{
    struct peers *p = granted_2(transport);

    overrun(p);
    disconnect(p, CLIENT);
    merge_two_taps(95 * MICROSECOND);
    assert_as_if_clean();
    assert_int_equal(report()->messages, 8);
}

CASE_ON(RELIABLE, traffic_before_a_late_start_is_missing)
{
    struct peers *p = peers_new(transport);

    UNSEEN((set_up(p), exchange(p, 1), call(p, 2)));
    call(p, 3);
    call(p, 4);
    reply(p, 2);
    assert_quiet();
    assert_string_equal(limits(), "late_start");
}

CASE_ON(RELIABLE, the_calls_alone_blame_nobody)
{
    struct peers *p = granted_2(transport);

    overrun(p);
    disconnect(p, CLIENT);
    keep_only(CLIENT);
    assert_quiet();
    assert_contains(limits(), "one_direction");
}

CASE_ON(EVERY_TRANSPORT, the_replies_alone_blame_nobody)
{
    struct peers *p = granted_2(transport);

    overrun(p);
    disconnect(p, SERVER);
    keep_only(SERVER);
    assert_quiet();
    assert_contains(limits(), "one_direction");
}

CASE_ON(RELIABLE, every_packet_of_a_connection_is_a_member_of_it)
{
    granted(transport);

    uint32_t from = last_frame() + 1;
    disconnect(granted(transport), CLIENT);

    const struct run *run = analysed();
    for (uint32_t frame = 1; frame <= last_frame(); frame++)
        assert_int_equal(connection_of_frame(run, frame), frame < from ? 1 : 2);
}
