/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

/* A call offers some chunks and its reply returns others. No data need move on RDM1. */
static void returned(struct header offer, struct header answer)
{
    struct peers *p = connected(RDM1_TCP);

    offer.xid = answer.xid = 1;
    offer.rpc = offer.rpc.data ? offer.rpc : rpc_call(7, 1, 1, NO_BYTES);
    send_message(p, CLIENT, message(offer, RDM1_RPC_CALL));
    send_message(p, SERVER, message(answer, RDM1_RPC_REPLY));
}

#define WITH(...) ((struct header){__VA_ARGS__})
#define RETURNS(name, offer, answer, want)                                                                   \
    CASE(name)                                                                                               \
    {                                                                                                        \
        returned(offer, answer);                                                                             \
        assert_string_equal(blame_anywhere(), want);                                                         \
    }
#define TWO(a, b) chunk_of(JOIN(segment(7, a), segment(8, b)))
#define EMPTY chunk_of(NO_BYTES)

RETURNS(segments_fill_in_order, WITH(.writes = TWO(100, 100)), WITH(.writes = TWO(100, 5)), "")
RETURNS(a_chunk_may_stay_unused, WITH(.writes = TWO(100, 100)), WITH(.writes = TWO(0, 0)), "")
RETURNS(another_handle, WITH(.writes = chunk(7, 100)), WITH(.writes = chunk(8, 0)), "chunk_mismatch:server")
RETURNS(another_offset, WITH(.writes = chunk(7, 100)), WITH(.writes = chunk_of(WORDS(7, 0, 0, 4))),
        "chunk_mismatch:server")
RETURNS(fewer_segments, WITH(.writes = TWO(100, 100)), WITH(.writes = chunk(7, 5)), "chunk_mismatch:server")
RETURNS(a_write_chunk_left_out, WITH(.writes = chunk(7, 100)), WITH(0), "chunk_mismatch:server")
RETURNS(a_chunk_that_was_not_offered, WITH(0), WITH(.writes = chunk(7, 0)), "chunk_mismatch:server")
RETURNS(more_than_was_offered, WITH(.writes = chunk(7, 100)), WITH(.writes = chunk(7, 101)),
        "chunk_overflow:server")
RETURNS(a_segment_ahead_of_its_turn, WITH(.writes = TWO(100, 100)), WITH(.writes = TWO(99, 1)),
        "segment_order:server")
RETURNS(a_reply_chunk_that_is_not_whole_words, WITH(.reply = chunk(7, 100)),
        WITH(.proc = RDMA_NOMSG, .reply = chunk(7, 50)), "unaligned_chunk:server")
RETURNS(version_3_may_not_return_a_write_chunk_empty, WITH(.writes = chunk(7, 100), .rpc = read3(100)),
        WITH(.writes = EMPTY, .rpc = read3_reply(0)), "chunk_mismatch:server")
RETURNS(version_4_may_return_a_write_chunk_empty,
        WITH(.writes = chunk(7, 100), .rpc = COMPOUND(op_read(100))),
        WITH(.writes = EMPTY, .rpc = COMPOUND_REPLY(op_read_result(0))), "")

CASE(a_msg_reply_that_returns_bytes_in_the_reply_chunk)
{
    returned(WITH(.reply = chunk(7, 100)), WITH(.reply = chunk(7, 48)));
    assert_string_equal(blame_anywhere(), "reply_chunk_in_msg:server");
    assert_says(RULE_REPLY_CHUNK_IN_MSG, "48");
}

CASE(a_msg_reply_may_return_the_reply_chunk_unused)
{
    returned(WITH(.reply = TWO(100, 100)), WITH(.reply = TWO(0, 0)));
    assert_int_equal(report()->findings->len, 0);
}

CASE(a_reply_that_omits_the_reply_chunk_is_a_note)
{
    returned(WITH(.reply = chunk(7, 100)), WITH(0));
    assert_quiet();
    assert_whose(RULE_REPLY_CHUNK_OMITTED, SERVER);
}

CASE_ON(EVERY_TRANSPORT, an_error_need_return_no_chunk)
{
    struct peers *p = connected(transport);

    call(p, 1, .reply = chunk(7, 100));
    send_message(p, SERVER, err_chunk(1));
    assert_count(RULE_REPLY_CHUNK_OMITTED, 0);
}

CASE_ON(NATIVE, the_reply_chunks_rules_hold_on_rdma_too)
{
    struct peers *p = granted(transport);

    call(p, 1, .reply = chunk(7, 100));
    reply(p, 1);
    call(p, 2, .reply = chunk(8, 100));
    rdma_write(p, 8, 0, with_xid(2, rpc_reply(NO_BYTES)));
    reply(p, 2, .reply = chunk(8, 24));
    assert_count(RULE_REPLY_CHUNK_OMITTED, 1);
    assert_string_equal(blame_anywhere(), "reply_chunk_in_msg:server");
}
