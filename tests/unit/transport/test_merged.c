/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static const int64_t skews_ms[] = {0, 3, 80, 2000, 40000};

static struct peers *working(enum rdm1_transport transport)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid <= 20; xid++) {
        pause_ms(10);
        exchange(p, xid);
    }
    return p;
}

CASE_ON(RELIABLE, the_recordings_of_both_ends_count_each_message_once_and_show_no_loss)
{
    for (size_t i = 0; i < G_N_ELEMENTS(skews_ms); i++) {
        start_afresh();
        working(transport);
        merge_two_taps(skews_ms[i] * RDM1_MILLISECOND + MICROSECOND);
        assert_quiet();
        assert_count(RULE_PACKETS_RESENT, 0);
        assert_int_equal(report()->messages, 42);
        assert_true(!*limits() || g_str_equal(limits(), "repeated_packets"));
    }
}

CASE_ON(RELIABLE, a_hang_that_each_recording_shows_is_still_one)
{
    for (size_t i = 0; i < G_N_ELEMENTS(skews_ms); i++) {
        start_afresh();
        call(working(transport), 99);
        idle_ms(15000);
        merge_two_taps(skews_ms[i] * RDM1_MILLISECOND + MICROSECOND);
        assert_string_equal(blame_anywhere(), "hung_call:server");
    }
}

CASE_ON(ROCE, copies_that_come_thousands_of_packets_later_are_no_resends)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid <= 2500; xid++)
        exchange(p, xid);
    /* A million packets a second. */
    for (uint32_t frame = 1; frame <= last_frame(); frame++)
        packet_at(frame)->ns = packet_at(1)->ns + (frame - 1) * MICROSECOND;
    capture.ns = packet_at(last_frame())->ns;
    merge_two_taps(5 * RDM1_MILLISECOND + 1);
    assert_quiet();
    assert_count(RULE_PACKETS_RESENT, 0);
}

CASE_ON(INFINIBAND, a_needless_resend_just_after_a_loss_hides_no_later_fault)
{
    struct peers *p = granted(transport);
    const uint32_t first = call(p, 1);

    reply(p, 1);
    pause_ms(20);
    UNSEEN(exchange(p, 2));
    exchange(p, 3);

    const struct packet again = *packet_at(first);
    capture_add(CLIENT, again.link_type, again.bytes, false);
    pause_ms(200);
    for (uint32_t xid = 4; xid < 44; xid++) {
        call(p, xid, .writes = chunk(7, 100), .rpc = read3(100));
        capture.drops_packets = xid == 10;
        rdma_write(p, 7, 0, file_data(xid == 40 ? 48 : 100));
        capture.drops_packets = false;
        reply(p, xid, .writes = chunk(7, 100), .rpc = read3_reply(100));
    }
    assert_string_equal(blame_anywhere(), "chunk_length_mismatch:server");
}
