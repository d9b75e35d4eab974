/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

CASE_ON(EVERY_TRANSPORT, replies_find_their_calls_in_any_order)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1);

    exchange(p, 2);
    reply(p, 1);
    assert_healthy();
    assert_int_equal(slowest()->call_frame, frame);
}

CASE_ON(RELIABLE, each_direction_has_its_own_xids_and_credits)
{
    struct peers *p = connected(transport);

    call(p, 1);
    send_message(p, SERVER, CALL(1, .rpc = rpc_call(CALLBACK, 1, 0, NO_BYTES)));
    send_message(p, CLIENT, REPLY(1));
    reply(p, 1);
    assert_healthy();

    const GArray *messages = analysed()->messages;
    assert_false(g_array_index(messages, struct rdm1_message_info, 0).backchannel);
    assert_true(g_array_index(messages, struct rdm1_message_info, 1).backchannel);
}

CASE_ON(RELIABLE, a_call_that_repeats_a_pending_xid)
{
    struct peers *p = granted(transport);

    call(p, 1);

    uint32_t frame = call(p, 1);
    reply(p, 1);
    reply(p, 1);
    exchange(p, 2);
    assert_only(RULE_DUPLICATE_XID, frame, CLIENT);
}

CASE_ON(EVERY_TRANSPORT, an_xid_is_free_again_after_its_reply)
{
    struct peers *p = connected(transport);

    exchange(p, 1);
    pause_ms(20);
    exchange(p, 1);
    assert_healthy();
}

CASE_ON(RELIABLE, an_xid_may_be_reused_after_a_reply_that_the_capture_lost)
{
    struct peers *p = granted(transport);

    call(p, 1);
    UNSEEN(reply(p, 1));
    exchange(p, 1);
    assert_quiet();
}

CASE_ON(RELIABLE, a_reply_to_no_call_and_its_grant_is_ignored)
{
    struct peers *p = connected(transport);

    call(p, 1);
    reply(p, 9);
    call(p, 2);
    reply(p, 1);
    assert_string_equal(blame_anywhere(), "unmatched_reply:server, credit_overrun:client");
}

CASE(over_udp_any_call_may_have_been_lost)
{
    reply(granted(RDM1_UDP), 9);
    assert_healthy();
}

CASE_ON(EVERY_TRANSPORT, an_error_for_the_senders_own_call)
{
    struct peers *p = granted(transport);

    call(p, 1);

    uint32_t frame = send_message(p, CLIENT, err_chunk(1));
    reply(p, 1);
    assert_only(RULE_ERROR_FROM_REQUESTER, frame, CLIENT);
}

CASE_ON(RELIABLE, an_undecodable_call_is_pending_so_that_its_error_is_matched)
{
    struct peers *p = granted(transport);

    call(p, 1, .writes = WORDS(2));
    send_message(p, SERVER, err_chunk(1));
    exchange(p, 2);
    assert_string_equal(blame_anywhere(), "bad_header:client, transport_error:server");
    assert_true(finding(RULE_TRANSPORT_ERROR)->provoked_by_peer);
}

CASE_ON(RELIABLE, a_clients_nomsg_without_position_zero_that_answers_nothing_is_empty)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1, .proc = RDMA_NOMSG, .reply = chunk(7, 100));

    exchange(p, 2);
    assert_only(RULE_EMPTY_MESSAGE, frame, CLIENT);
    assert_int_equal(totals()->requesters[connection(0)->client].pending, 1);
}

CASE_ON(EVERY_TRANSPORT, a_reply_over_the_users_limit_is_slow)
{
    struct peers *p = granted(transport);

    call(p, 1);
    pause_ms(2);

    uint32_t frame = reply(p, 1);
    options.analysis.max_latency_us = 1000;
    assert_only(RULE_SLOW_REPLY, frame, SERVER);
}

CASE_ON(RELIABLE, a_requesters_error_whose_call_was_lost_is_no_unmatched_reply)
{
    struct peers *p = granted(transport);

    UNSEEN(call(p, 1));
    send_message(p, CLIENT, err_chunk(1));
    exchange(p, 2);
    assert_string_equal(blame_anywhere(), "transport_error:client");
}

CASE_ON(UDP | QUEUE_PAIRS, a_reply_that_an_early_tap_shows_before_its_call_is_a_limit)
{
    struct peers *p = peers_new(transport);

    UNSEEN(set_up(p));
    exchange(p, 1);
    p->silent = true;
    exchange(p, 2);
    swap_frames(last_frame() - 1, last_frame());
    acknowledge(p, CLIENT);
    disconnect(p, CLIENT);
    assert_quiet();
    assert_contains(limits(), "out_of_order");
}

CASE_ON(RELIABLE, a_cut_callback_with_a_pending_calls_xid_blames_nobody)
{
    struct peers *p = granted(transport);

    call(p, 1, .writes = chunk(7, 8), .rpc = read3(8));

    uint32_t frame = send_message(p, SERVER, CALL(1, .rpc = rpc_call(CALLBACK, 1, 0, NO_BYTES)));
    cut_frame(frame, packet_at(frame)->length - CALL_HEADER_SIZE - 4);
    send_message(p, CLIENT, REPLY(1));
    if (rdm1_is_native(transport))
        rdma_write(p, 7, 0, file_data(8));
    reply(p, 1, .writes = chunk(7, 8), .rpc = read3_reply(8));
    exchange(p, 2);
    assert_quiet();
}

CASE_ON(QUEUE_PAIRS, a_repeat_that_the_reply_overtakes_is_not_left_unanswered)
{
    struct peers *p = granted(transport);

    p->silent = true;
    call(p, 1);
    call(p, 1);
    reply(p, 1);
    acknowledge(p, CLIENT);
    disconnect(p, CLIENT);
    skew_clock(SERVER, -15 * MICROSECOND);
    assert_quiet();
    assert_string_equal(limits(), "out_of_order");
}
