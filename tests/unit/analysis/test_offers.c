/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static struct peers *offering_100_bytes(enum rdm1_transport transport)
{
    struct peers *p = granted(transport);

    call(p, 1, .writes = chunk(7, 100), .rpc = read3(100));
    return p;
}

/* Replies to call 1. The exchange after it shows that the capture lost no call. */
static void answer(struct peers *p, uint32_t length)
{
    reply(p, 1, .writes = chunk(7, length), .rpc = read3_reply(length));
    exchange(p, 2);
}

CASE_ON(NATIVE, a_write_that_runs_past_its_segment_is_one_finding)
{
    struct peers *p = offering_100_bytes(transport);

    rdma_write(p, 7, 0, file_data(3000));

    uint32_t frame = p->first_frame;
    answer(p, 100);
    assert_only(RULE_RDMA_OUT_OF_BOUNDS, frame, SERVER);
}

CASE_ON(NATIVE, a_write_to_a_handle_that_is_not_on_offer)
{
    struct peers *p = offering_100_bytes(transport);
    uint32_t frame = rdma_write(p, 8, 0, file_data(100));

    answer(p, 100);
    assert_only(RULE_RDMA_OUT_OF_BOUNDS, frame, SERVER);
}

CASE_ON(NATIVE, a_read_of_a_segment_that_is_offered_for_writing)
{
    struct peers *p = offering_100_bytes(transport);
    uint32_t frame = read_request(p, 7, 0, 100);

    read_response(p, file_data(100));
    answer(p, 0);
    assert_only(RULE_RDMA_OUT_OF_BOUNDS, frame, SERVER);
}

CASE_ON(NATIVE, a_reply_takes_its_calls_segments_off_offer)
{
    struct peers *p = offering_100_bytes(transport);

    answer(p, 0);

    uint32_t frame = rdma_write(p, 7, 0, file_data(100));
    exchange(p, 3);
    assert_only(RULE_RDMA_OUT_OF_BOUNDS, frame, SERVER);
}

CASE_ON(NATIVE, the_offer_may_lie_in_a_call_that_the_capture_lost)
{
    struct peers *p = granted(transport);

    UNSEEN(call(p, 1, .writes = chunk(7, 100), .rpc = read3(100)));
    rdma_write(p, 7, 0, file_data(100));
    answer(p, 100);
    assert_quiet();
    assert_true(is_off(RULE_RDMA_OUT_OF_BOUNDS, RDM1_CAPTURE_LOSS));
}

CASE_ON(NATIVE, one_write_may_span_two_segments_that_adjoin)
{
    struct peers *p = granted(transport);
    struct bytes two = chunk_of(WORDS(7, 60, 0, OFFSET, 7, 40, 0, OFFSET + 60));

    call(p, 1, .writes = two, .rpc = read3(100));
    rdma_write(p, 7, 0, file_data(100));
    reply(p, 1, .writes = two, .rpc = read3_reply(100));
    assert_healthy();
}

CASE_ON(NATIVE, a_reply_that_returns_more_than_was_written)
{
    struct peers *p = offering_100_bytes(transport);

    rdma_write(p, 7, 0, file_data(60));
    answer(p, 100);
    assert_string_equal(blame_anywhere(), "chunk_length_mismatch:server");
    assert_says(RULE_CHUNK_LENGTH_MISMATCH, "covered only 60");
}

CASE_ON(NATIVE, a_responder_may_write_and_then_return_nothing)
{
    struct peers *p = offering_100_bytes(transport);

    rdma_write(p, 7, 0, file_data(60));
    answer(p, 0);
    assert_healthy();
}

CASE_ON(NATIVE, a_write_that_the_capture_lost_is_only_a_note)
{
    struct peers *p = offering_100_bytes(transport);

    UNSEEN(rdma_write(p, 7, 0, file_data(100)));
    answer(p, 100);
    assert_quiet();
    assert_says(RULE_CHUNK_INCOMPLETE, "0 of the 100");
}

CASE_ON(NATIVE, linuxs_pad_segment_recurs_across_calls)
{
    struct peers *p = granted(transport);

    for (uint32_t xid = 1; xid <= 3; xid++)
        call(p, xid, .writes = chunk_of(JOIN(segment(xid, 5), segment(99, 4))), .rpc = read3(5));
    for (uint32_t xid = 1; xid <= 3; xid++) {
        rdma_write(p, xid, 0, file_data(5));
        reply(p, xid, .writes = chunk_of(JOIN(segment(xid, 5), segment(99, 0))), .rpc = read3_reply(5));
    }
    assert_healthy();
}

CASE_ON(NATIVE, memory_may_be_offered_again_after_a_reply_that_the_capture_lost)
{
    struct peers *p = offering_100_bytes(transport);

    UNSEEN(reply(p, 1, .writes = chunk(7, 0), .rpc = read3_reply(0)));
    call(p, 2, .writes = chunk(7, 60), .rpc = read3(60));
    rdma_write(p, 7, 0, file_data(60));
    reply(p, 2, .writes = chunk(7, 60), .rpc = read3_reply(60));
    assert_int_equal(slowest()->moved, 60);
    assert_quiet();
    assert_count(RULE_CHUNK_INCOMPLETE, 0);
}

CASE_ON(NATIVE, a_stray_write_that_cannot_be_judged_does_not_turn_into_a_wrong_length)
{
    struct peers *p = NULL;

    UNSEEN(p = granted(transport));
    call(p, 1, .writes = chunk(7, 100), .rpc = read3(100));
    rdma_write(p, 8, 0, file_data(100));
    answer(p, 100);
    assert_quiet();
    assert_true(is_off(RULE_CHUNK_LENGTH_MISMATCH, RDM1_LATE_START));
}

CASE_ON(QUEUE_PAIRS, a_reply_to_no_call_does_not_make_a_lost_calls_write_stray)
{
    struct peers *p = granted(transport);

    UNSEEN(call(p, 1, .writes = chunk(7, 100), .rpc = read3(100)));
    reply(p, 9);
    call(p, 3);
    rdma_write(p, 7, 0, file_data(100));
    exchange(p, 2);
    assert_count(RULE_RDMA_OUT_OF_BOUNDS, 0);
}
