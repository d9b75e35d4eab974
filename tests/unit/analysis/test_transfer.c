/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static uint32_t long_call(struct peers *p, struct bytes rpc)
{
    call(p, 1, .proc = RDMA_NOMSG, .reads = read_entry(0, 7, rpc.size));
    return rdma_read(p, 7, 0, rpc);
}

CASE_ON(NATIVE, a_long_call_is_named_for_what_its_chunk_holds)
{
    struct peers *p = connected(transport);

    long_call(p, with_xid(1, read3(5)));
    reply(p, 1);
    assert_healthy();
    assert_int_equal(slowest()->procedure.number, NFS3_READ);
}

CASE_ON(NATIVE, the_xid_in_a_long_call_must_be_the_headers)
{
    uint32_t frame = long_call(connected(transport), with_xid(2, getattr3()));

    assert_only(RULE_XID_MISMATCH, frame, CLIENT);
}

CASE_ON(NATIVE, the_xid_in_a_reply_chunk_must_be_the_headers)
{
    struct peers *p = connected(transport);

    call(p, 1, .reply = chunk(7, 100));

    uint32_t frame = rdma_write(p, 7, 0, with_xid(2, rpc_reply(NO_BYTES)));
    assert_only(RULE_XID_MISMATCH, frame, SERVER);
}

CASE_ON(NATIVE, positions_0_72_and_0_have_only_one_xid)
{
    struct peers *p = connected(transport);
    struct bytes rpc = with_xid(1, write3(8));

    call(p, 1, .proc = RDMA_NOMSG,
         .reads = JOIN(read_entry(0, 7, 40), read_entry(WRITE3_DATA, 8, 8), read_entry(0, 9, 32)));
    rdma_read(p, 7, 0, first(rpc, 40));
    rdma_read(p, 8, 0, file_data(8));
    rdma_read(p, 9, 0, after(rpc, 40));
    reply(p, 1);
    assert_healthy();
}

CASE_ON(NATIVE, a_listener_gets_the_segment_of_each_packet)
{
    struct peers *p = granted(transport);

    call(p, 1, .writes = JOIN(chunk(7, 8), chunk_of(JOIN(segment(8, 8), segment(9, 2000)))));

    uint32_t frame = rdma_write(p, 9, 4, file_data(1030));
    const struct run *run = analysed();
    const struct rdm1_transfer_info *last = &g_array_index(run->transfers, struct rdm1_transfer_info, 1);
    assert_int_equal(run->transfers->len, 2);
    assert_true(last->kind == RDM1_WRITE_CHUNK && last->chunk == 2 && last->segment == 2);
    assert_true(last->start == 1028 && last->length == 6 && last->data);
    assert_int_equal(xid_of_frame(run, frame), 1);
}

CASE_ON(NATIVE, data_that_comes_twice_moves_once)
{
    struct peers *p = connected(transport);

    call(p, 1, .writes = chunk(7, 100), .rpc = read3(100));
    rdma_write(p, 7, 0, file_data(60));
    rdma_write(p, 7, 40, file_data(40));
    reply(p, 1, .writes = chunk(7, 80), .rpc = read3_reply(80));
    assert_true(slowest()->offered == 100 && slowest()->moved == 80);
}

CASE_ON(NATIVE, data_may_be_for_a_lost_call_that_offers_the_memory_of_one_whose_reply_was_lost)
{
    struct peers *p = granted(transport);

    call(p, 1, .reply = chunk(7, 100));
    lose_frames(reply(p, 1, .reply = chunk(7, 0)), 1);
    UNSEEN(call(p, 2, .reply = chunk(7, 200)));
    rdma_write(p, 7, 0, with_xid(2, rpc_reply(zeros(100))));
    reply(p, 2, .proc = RDMA_NOMSG, .reply = chunk(7, 124));
    exchange(p, 3);
    assert_quiet();
}
