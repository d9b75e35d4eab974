/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static const struct recorded_whole *only_whole(void)
{
    const GArray *wholes = analysed()->wholes;

    assert_int_equal(wholes->len, 1);
    return &g_array_index(wholes, struct recorded_whole, 0);
}

static struct bytes whole_bytes(void)
{
    GBytes *bytes = only_whole()->bytes;

    return bytes_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

/*
 * Asserts that the reassembled message has XID 1 and these bytes, followed by `lacking` bytes that the
 * capture lacks.
 */
#define assert_whole(want, lacking)                                                                          \
    (assert_bytes(whole_bytes(), with_xid(1, want)),                                                         \
     assert_int_equal(only_whole()->length, (want).size + (lacking)))

static struct peers *reading(enum rdm1_transport transport, uint32_t count)
{
    struct peers *p = granted(transport);

    call(p, 1, .writes = chunk(7, count), .rpc = read3(count));
    return p;
}

static uint32_t reply_to_read(struct peers *p, uint32_t length)
{
    return reply(p, 1, .writes = chunk(7, length), .rpc = read3_reply(length));
}

static struct peers *writing(enum rdm1_transport transport, uint32_t length)
{
    struct peers *p = granted(transport);

    call(p, 1, .reads = read_entry(WRITE3_DATA, 7, length), .rpc = write3(length));
    return p;
}

CASE_ON(NATIVE, read_data_is_put_back_and_padded_on_the_replys_send)
{
    struct peers *p = reading(transport, 4096);
    uint32_t last = rdma_write(p, 7, 0, file_data(2049)), frame = reply_to_read(p, 2049);

    assert_whole(JOIN(read3_reply(2049), padded(file_data(2049))), 0);
    assert_true(only_whole()->frame == frame && only_whole()->send_frame == frame);
    assert_int_equal(only_whole()->frames->len, 3);
    assert_int_equal(g_array_index(only_whole()->frames, uint32_t, 2), last);
}

CASE_ON(NATIVE, a_call_is_whole_on_the_packet_that_completes_its_last_read)
{
    struct peers *p = writing(transport, 2049);
    uint32_t send_frame = p->first_frame;

    rdma_read(p, 7, 2048, after(file_data(2049), 2048));

    uint32_t frame = rdma_read(p, 7, 0, file_data(2048));
    reply(p, 1);
    assert_whole(JOIN(write3(2049), padded(file_data(2049))), 0);
    assert_true(only_whole()->frame == frame && only_whole()->send_frame == send_frame);
}

CASE_ON(NATIVE, a_read_chunk_goes_into_the_middle_of_a_compound)
{
    struct peers *p = granted(transport);

    call(p, 1, .reads = JOIN(read_entry(108, 7, 3), read_entry(108, 8, 2)),
         .rpc = COMPOUND(op_putfh(), op_write(5), op_getattr()));
    rdma_read(p, 7, 0, TEXT("abc"));
    rdma_read(p, 8, 0, TEXT("de"));
    assert_whole(COMPOUND(op_putfh(), JOIN(op_write(5), padded(TEXT("abcde"))), op_getattr()), 0);
}

CASE_ON(NATIVE, a_position_zero_chunk_is_the_call_into_which_others_go)
{
    struct peers *p = granted(transport);
    struct bytes rpc = with_xid(1, write3(5));

    call(p, 1, .proc = RDMA_NOMSG,
         .reads = JOIN(read_entry(0, 7, 41), read_entry(WRITE3_DATA, 8, 5), read_entry(0, 9, 31)));
    rdma_read(p, 7, 0, first(rpc, 41));
    rdma_read(p, 8, 0, TEXT("abcde"));
    rdma_read(p, 9, 0, after(rpc, 41));
    assert_whole(JOIN(rpc, padded(TEXT("abcde"))), 0);
}

CASE_ON(NATIVE, a_reply_chunk_is_the_reply_into_which_write_chunks_go)
{
    struct peers *p = granted(transport);
    struct bytes rpc = with_xid(1, COMPOUND_REPLY(op_read_result(5), op_read_result(2)));

    call(p, 1, .writes = JOIN(chunk(7, 9), chunk(8, 9)), .reply = chunk(9, 500),
         .rpc = COMPOUND(op_read(9), op_read(9)));
    rdma_write(p, 8, 0, TEXT("fg"));
    rdma_write(p, 7, 0, TEXT("abcde"));
    rdma_write(p, 9, 0, rpc);
    reply(p, 1, .proc = RDMA_NOMSG, .writes = JOIN(chunk(7, 5), chunk(8, 2)), .reply = chunk(9, rpc.size));
    assert_whole(COMPOUND_REPLY(JOIN(op_read_result(5), padded(TEXT("abcde"))),
                                JOIN(op_read_result(2), padded(TEXT("fg")))),
                 0);
}

CASE_ON(NATIVE, only_what_the_reply_returns_counts)
{
    struct peers *p = reading(transport, 100);

    rdma_write(p, 7, 0, file_data(100));
    reply_to_read(p, 9);
    assert_whole(JOIN(read3_reply(9), padded(file_data(9))), 0);
}

CASE_ON(NATIVE, a_later_write_replaces_an_earlier_one)
{
    struct peers *p = reading(transport, 100);

    rdma_write(p, 7, 4, TEXT("xxxxijkl"));
    rdma_write(p, 7, 0, TEXT("xxxxefgh"));
    rdma_write(p, 7, 0, TEXT("abcd"));
    reply_to_read(p, 12);
    assert_whole(JOIN(read3_reply(12), TEXT("abcdefghijkl")), 0);
}

CASE_ON(NATIVE, resends_and_copies_add_nothing)
{
    struct peers *p = reading(transport, 4096);

    p->silent = true;
    rdma_write(p, 7, 0, file_data(3000));
    lose_frames(p->first_frame + 1, 1);
    pause_ms(20);
    resend(p, SERVER, ALL);
    reply_to_read(p, 3000);
    acknowledge(p, CLIENT);
    copy_every_frame();
    assert_whole(JOIN(read3_reply(3000), file_data(3000)), 0);
}

CASE_ON(QUEUE_PAIRS, a_read_that_is_requested_again_is_assembled_once)
{
    struct peers *p = writing(transport, 3000);

    p->silent = true;
    rdma_read(p, 7, 0, file_data(3000));
    lose_frames(p->first_frame + 1, 1);
    pause_ms(20);
    resend(p, SERVER, ALL);
    read_response(p, file_data(3000));
    reply(p, 1);
    assert_whole(JOIN(write3(3000), file_data(3000)), 0);
}

CASE_ON(NATIVE, assembly_needs_no_set_up)
{
    struct peers *p = peers_new(transport);

    UNSEEN(set_up(p));
    call(p, 1, .reads = read_entry(WRITE3_DATA, 7, 3000), .rpc = write3(3000));
    rdma_read(p, 7, 0, file_data(3000));
    reply(p, 1);
    assert_whole(JOIN(write3(3000), file_data(3000)), 0);
}

CASE_ON(NATIVE, skewed_taps_leave_a_message_whole)
{
    struct peers *p = writing(transport, 3000);

    rdma_read(p, 7, 0, file_data(3000));
    reply(p, 1);
    skew_clock(SERVER, -RDM1_MILLISECOND);
    assert_whole(JOIN(write3(3000), file_data(3000)), 0);
}

CASE_ON(NATIVE, a_reply_is_cut_at_a_hole)
{
    struct peers *p = reading(transport, 4096);

    rdma_write(p, 7, 0, file_data(3001));
    lose_frames(p->first_frame + 1, 1);
    reply_to_read(p, 3001);
    assert_whole(JOIN(read3_reply(3001), file_data(1024)), 3004 - 1024);
}

CASE_ON(NATIVE, a_call_is_cut_at_a_hole_and_what_follows_is_not_moved_up)
{
    struct peers *p = granted(transport);

    call(p, 1, .reads = read_entry(92, 7, 3000), .rpc = COMPOUND(op_write(3000), op_getattr()));
    rdma_read(p, 7, 0, file_data(3000));
    lose_frames(p->first_frame + 1, 1);
    reply(p, 1);
    assert_whole(COMPOUND(JOIN(op_write(3000), file_data(1024)), NO_BYTES), 3000 - 1024 + 16);
}

CASE_ON(NATIVE, a_cut_packet_is_a_hole_too)
{
    struct peers *p = reading(transport, 4096);

    rdma_write(p, 7, 0, file_data(2000));
    cut_frame(p->first_frame, packet_at(p->first_frame)->length - (transport == RDM1_INFINIBAND ? 30 : 28));
    reply_to_read(p, 2000);
    assert_whole(JOIN(read3_reply(2000), file_data(1000)), 1000);
}

CASE_ON(NATIVE, a_call_whose_chunk_is_never_read_is_assembled_up_to_the_chunk)
{
    writing(transport, 3000);
    assert_whole(write3(3000), 3000);
}

CASE_ON(NATIVE, a_reply_whose_call_was_lost_gets_no_other_calls_data)
{
    struct peers *p = granted(transport);

    UNSEEN(call(p, 1, .writes = chunk(7, 100), .rpc = read3(100)));
    rdma_write(p, 7, 0, file_data(100));
    reply_to_read(p, 100);
    exchange(p, 2);
    assert_whole(read3_reply(100), 100);
}

CASE_ON(EVERY_TRANSPORT, a_message_that_is_all_inline_is_not_assembled)
{
    reply_to_read(reading(transport, 100), 0);
    assert_int_equal(analysed()->wholes->len, 0);
}

CASE_ON(NATIVE, a_message_is_cut_at_the_limit)
{
    struct peers *p = reading(transport, 4096);

    rdma_write(p, 7, 0, file_data(3000));
    reply_to_read(p, 3000);
    options.analysis.max_message = 1500;
    assert_whole(JOIN(read3_reply(3000), file_data(1500)), 1500);
}

CASE_ON(NATIVE, a_hostile_length_costs_no_memory)
{
    struct peers *p = reading(transport, UINT32_MAX);
    struct run *run = run_start(true);

    rdma_write(p, 7, 0, file_data(8));
    rdma_write(p, 7, 0xf0000000, file_data(8));

    size_t before = heap_in_use();
    run_feed(run, false);
    assert_in_range(heap_in_use() - before, 0, 64 << 10);
    reply_to_read(p, 0xf0000008);
    assert_bytes(whole_bytes(), with_xid(1, JOIN(read3_reply(0xf0000008), file_data(8))));
}

CASE_ON(NATIVE, without_a_listener_for_whole_messages_no_data_is_kept)
{
    struct run *run = run_start(false);

    rdma_write(reading(transport, 1 << 20), 7, 0, file_data(1 << 20));

    size_t before = heap_in_use();
    run_feed(run, false);
    assert_in_range(heap_in_use() - before, 0, 64 << 10);
}

CASE_ON(NATIVE, data_does_not_move_up_into_a_reply_that_was_cut_ahead_of_its_place)
{
    struct peers *p = reading(transport, 100);

    rdma_write(p, 7, 0, file_data(100));

    uint32_t frame = reply_to_read(p, 100);
    cut_frame(frame, packet_at(frame)->length - (transport == RDM1_INFINIBAND ? 14 : 12));
    assert_whole(first(read3_reply(100), 36), 8 + 100);
}

CASE_ON(NATIVE, a_call_gets_no_data_that_may_be_a_lost_later_calls)
{
    struct peers *p = writing(transport, 100);

    UNSEEN((rdma_read(p, 7, 0, zeros(100)), reply(p, 1),
            call(p, 2, .reads = read_entry(WRITE3_DATA, 7, 100), .rpc = write3(100))));
    rdma_read(p, 7, 0, file_data(100));
    reply(p, 2);
    exchange(p, 3);
    assert_whole(write3(100), 100);
}

CASE_ON(NATIVE, a_calls_reply_confirms_that_doubtful_data_was_that_calls)
{
    struct peers *p = writing(transport, 100);

    UNSEEN(exchange(p, 2));
    rdma_read(p, 7, 0, file_data(100));
    reply(p, 1);
    exchange(p, 3);
    assert_whole(JOIN(write3(100), file_data(100)), 0);
}
