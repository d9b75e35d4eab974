/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

CASE_ON(RELIABLE, a_call_that_is_pending_at_the_close_is_unanswered_there)
{
    struct peers *p = granted(transport);

    call(p, 1);

    uint32_t frame = disconnect(p, CLIENT);
    assert_only(RULE_UNANSWERED_CALL, frame, CLIENT);
    assert_int_equal(peer_of(connection(0), totals()->closed_by), CLIENT);
    assert_int_equal(totals()->close_reason,
                     rdm1_has_queue_pairs(transport) ? RDM1_CLOSED_DISCONNECT : RDM1_CLOSED_FIN);
}

CASE_ON(RELIABLE, a_requesters_close_still_lets_replies_come)
{
    struct peers *p = granted(transport);

    call(p, 1);
    half_close(p, CLIENT);
    assert_quiet();
    reply(p, 1);
    half_close(p, SERVER);
    assert_healthy();
}

CASE_ON(RELIABLE, a_call_is_not_unanswered_when_the_capture_lost_the_reply)
{
    struct peers *p = granted(transport);

    call(p, 1);
    lose_frames(reply(p, 1), 1);
    disconnect(p, CLIENT);
    assert_quiet();
    assert_string_equal(limits(), "capture_loss");
}

CASE_ON(RELIABLE, a_faulty_call_may_be_dropped)
{
    struct peers *p = granted(transport);

    call(p, 1, .version = 2);
    pause_ms(20000);
    disconnect(p, SERVER);
    assert_string_equal(blame_anywhere(), "bad_version:client");
}

CASE(a_close_inside_a_reply_is_that_one_finding)
{
    struct peers *p = granted(RDM1_TCP);

    call(p, 1);
    send_bytes(p, SERVER, first(framed(REPLY(1)), 30));

    uint32_t frame = disconnect(p, SERVER);
    assert_only(RULE_INCOMPLETE_FRAME, frame, SERVER);
}

CASE_ON(STREAMS, only_the_first_thing_that_ends_a_connection_counts)
{
    struct peers *p = granted(transport);

    half_close(p, SERVER);
    send_segment(p, CLIENT, RDM1_RST, NO_BYTES);
    assert_int_equal(totals()->close_reason, RDM1_CLOSED_FIN);
    assert_int_equal(peer_of(connection(0), totals()->closed_by), SERVER);
}

CASE_ON(EVERY_TRANSPORT, an_open_connection_has_no_closer)
{
    granted(transport);
    assert_true(totals()->close_reason == RDM1_OPEN && totals()->closed_by == RDM1_NO_SIDE);
}

CASE_ON(RELIABLE, a_call_whose_header_was_cut_may_have_been_faulty)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1, .writes = WORDS(2));

    cut_frame(frame, packet_at(frame)->length - getattr3().size - 16);
    pause_ms(20000);
    disconnect(p, SERVER);
    assert_quiet();
    assert_true(is_off(RULE_UNANSWERED_CALL, RDM1_CUT_PACKETS));
}

CASE_ON(QUEUE_PAIRS, the_acknowledgement_of_a_lost_reply_may_cross_the_disconnect)
{
    struct peers *p = granted(transport);

    call(p, 1);
    p->silent = true;
    UNSEEN(reply(p, 1));
    half_close(p, SERVER);
    acknowledge(p, CLIENT);
    half_close(p, CLIENT);
    assert_quiet();
}

CASE_ON(RELIABLE, a_requester_that_breaks_off_is_to_blame)
{
    struct peers *p = granted(transport);

    call(p, 1);
    if (rdm1_has_queue_pairs(transport))
        disconnect(p, CLIENT);
    else
        send_segment(p, CLIENT, RDM1_RST, NO_BYTES);
    assert_whose(RULE_UNANSWERED_CALL, CLIENT);
    assert_false(finding(RULE_UNANSWERED_CALL)->provoked_by_peer);
}

CASE_ON(RELIABLE, a_responder_that_closes_first_is_to_blame)
{
    struct peers *p = granted(transport);

    call(p, 1);
    disconnect(p, SERVER);
    assert_whose(RULE_UNANSWERED_CALL, SERVER);
    assert_false(finding(RULE_UNANSWERED_CALL)->provoked_by_peer);
}

CASE_ON(RELIABLE, a_close_refuses_chunks_only_where_their_data_cannot_move)
{
    struct peers *p = granted(transport);

    call(p, 1, .reads = read_entry(WRITE3_DATA, 7, 8), .rpc = write3(8));
    disconnect(p, SERVER);
    assert_int_equal(finding(RULE_UNANSWERED_CALL)->provoked_by_peer, transport == RDM1_TCP);
}

CASE_ON(RELIABLE, the_answer_to_a_close_that_the_capture_lost_still_names_the_closer)
{
    struct peers *p = granted(transport);
    uint32_t frame = call(p, 1);

    lose_frames(disconnect(p, CLIENT), 1);
    idle_ms(2000);
    assert_whose(RULE_UNANSWERED_CALL, CLIENT);
    assert_int_equal(finding(RULE_UNANSWERED_CALL)->call_frame, frame);
}
