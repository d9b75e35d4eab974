/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static enum rdm1_outcome fed(uint32_t link_type, struct bytes bytes, enum rdm1_hint hint)
{
    return rdm1_engine_feed(run_start(false)->engine,
                            &(struct rdm1_captured){whole(bytes), 0, 1, link_type, .hint = hint});
}

static struct bytes datagram(struct bytes payload)
{
    return ipv4((struct ip){2, 1, .protocol = UDP_PROTOCOL}, udp(700, 701, payload));
}

CASE_ON(RELIABLE, a_second_finish_changes_nothing)
{
    struct peers *p = granted(transport);

    call(p, 1);
    idle_ms(11000);

    struct run *run = run_finish(run_start(false));
    const char *once = json_of(run->report);
    rdm1_engine_finish(run->engine);
    assert_string_equal(json_of(run->report), once);
    assert_int_equal(run->report->failing[RULE_HUNG_CALL], 1);
}

CASE(a_packet_after_the_finish_is_not_taken)
{
    struct peers *p = granted(RDM1_UDP);
    struct run *run = run_finish(run_start(false));

    call(p, 1);
    run_feed(run, false);
    assert_true(run->report->packets == 2 && run->report->messages == 2);
}

CASE_ON(EVERY_TRANSPORT, two_engines_at_once_share_nothing)
{
    struct peers *p = connected(transport);
    struct run *a = run_start(false), *b = run_start(false);

    call(p, 1);
    run_feed(a, false);
    run_feed(b, false);
    reply(p, 1);
    assert_int_equal(run_finish(a)->report->slow_count, 1);
    assert_string_equal(json_of(run_finish(b)->report), json_of(a->report));
}

CASE_ON(NATIVE, write_data_that_is_itself_a_capture_is_only_data)
{
    struct peers *p = granted(transport);
    struct bytes inner = packet_at(last_frame() - 1)->bytes, data = padded(repeated(inner, 20));

    call(p, 1, .writes = chunk(7, data.size), .rpc = read3(data.size));
    rdma_write(p, 7, 0, data);
    reply(p, 1, .writes = chunk(7, data.size), .rpc = read3_reply(data.size));
    assert_healthy();
    assert_int_equal(report()->messages, 4);
    assert_int_equal(slowest()->moved, data.size);
}

CASE(feeding_says_whether_a_packet_is_rdm1_or_could_hold_a_tunnel)
{
    assert_int_equal(fed(RDM1_LINK_RAW, datagram(framed(CALL(1))), RDM1_HINT_NONE), RDM1_FED_RDM1);
    assert_int_equal(fed(RDM1_LINK_RAW, datagram(file_data(60)), RDM1_HINT_NONE), RDM1_FED_UNREAD);
    assert_int_equal(fed(105, file_data(60), RDM1_HINT_NONE), RDM1_FED_UNREAD);
    assert_int_equal(fed(RDM1_LINK_ETHERNET, ethernet(0x806, zeros(46)), RDM1_HINT_NONE), RDM1_FED_OTHER);
}

CASE(a_hint_makes_any_datagram_rdm1)
{
    assert_int_equal(fed(RDM1_LINK_RAW, datagram(file_data(60)), RDM1_HINT_RDM1), RDM1_FED_RDM1);
}

CASE(a_message_in_ip_fragments_is_put_together)
{
    struct bytes all = udp(700, 701, framed(CALL(1)));

    capture_add(CLIENT, RDM1_LINK_RAW,
                ipv4((struct ip){2, 1, UDP_PROTOCOL, .fragment = 0x2000}, first(all, 16)), false);
    capture_add(CLIENT, RDM1_LINK_RAW, ipv4((struct ip){2, 1, UDP_PROTOCOL, .fragment = 2}, after(all, 16)),
                false);
    assert_int_equal(report()->messages, 1);
}

CASE(any_two_times_can_be_subtracted)
{
    assert_int_equal(rdm1_time(-5, -5), 0);
    assert_in_range(rdm1_time(INT64_MAX, INT64_MAX), 0, INT64_MAX / 2);
}

CASE_ON(RELIABLE, the_frame_numbers_of_a_live_capture_wrap)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid <= 20; xid++)
        exchange(p, xid);

    const uint32_t hung = call(p, 21);
    idle_ms(11000);
    for (uint32_t before_wrap = 1; before_wrap < hung; before_wrap++) {
        struct run *run = run_start(false);

        run->earlier = UINT32_MAX - before_wrap;
        run_finish(run);
        assert_int_equal(run->report->findings->len, 1);
        assert_int_equal(((const struct rdm1_finding *)run->report->findings->pdata[0])->frame,
                         hung - before_wrap);
    }
}
