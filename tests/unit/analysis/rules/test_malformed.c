/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

static uint32_t answered(enum rdm1_transport transport, struct bytes question, struct bytes answer)
{
    struct peers *p = granted(transport);

    call(p, 1, .rpc = question);
    return reply(p, 1, .rpc = answer);
}

CASE_ON(EVERY_TRANSPORT, attributes_that_end_early_are_their_senders_fault)
{
    uint32_t frame = answered(transport, getattr3(), first(getattr3_reply(), 36));

    assert_only(RULE_MALFORMED_RPC, frame, SERVER);
    assert_says(RULE_MALFORMED_RPC, "after 36 bytes, inside the result of NFSv3 GETATTR");
}

CASE_ON(EVERY_TRANSPORT, a_compound_names_the_operation_that_ends_early)
{
    answered(transport, COMPOUND(op_putfh(), op_read(4)),
             COMPOUND_REPLY(WORDS(OP_PUTFH, 0), WORDS(OP_READ, 0)));
    assert_says(RULE_MALFORMED_RPC, "the result of NFSv4 READ");
}

CASE_ON(EVERY_TRANSPORT, read_data_that_is_neither_inline_nor_in_a_chunk)
{
    answered(transport, read3(100), JOIN(read3_reply(100), zeros(8)));
    assert_says(RULE_MALFORMED_RPC, "the data of NFSv3 READ");
}

CASE_ON(EVERY_TRANSPORT, an_rpc_header_may_end_early_in_either_direction)
{
    struct peers *p = granted(transport);

    call(p, 1, .rpc = first(getattr3(), 28));
    call(p, 2);
    reply(p, 2, .rpc = WORDS(0, 1, 0));
    idle_ms(11000);
    assert_string_equal(blame_anywhere(), "malformed_rpc:client, malformed_rpc:server");
}

CASE_ON(NATIVE, a_result_in_the_reply_chunk_is_judged_by_the_returned_length)
{
    struct peers *p = granted(transport);

    call(p, 1, .reply = chunk(7, 4096));
    rdma_write(p, 7, 0, with_xid(1, first(getattr3_reply(), 40)));

    uint32_t frame = reply(p, 1, .proc = RDMA_NOMSG, .reply = chunk(7, 40));
    assert_only(RULE_MALFORMED_RPC, frame, SERVER);
}

CASE_ON(TCP | UDP, chunk_data_that_cannot_move_is_not_missing)
{
    struct peers *p = granted(transport);

    call(p, 1, .writes = chunk(7, 100), .rpc = read3(100));
    reply(p, 1, .writes = chunk(7, 100), .rpc = read3_reply(100));
    call(p, 2, .reply = chunk(8, 4096));
    reply(p, 2, .proc = RDMA_NOMSG, .reply = chunk(8, 112));
    assert_quiet();
}

CASE_ON(QUEUE_PAIRS, a_reply_that_the_snap_length_cuts_is_a_limit)
{
    struct peers *p = granted(transport);

    call(p, 1);
    CUT_AT(120, reply(p, 1));
    assert_quiet();
    assert_true(is_off(RULE_MALFORMED_RPC, RDM1_CUT_PACKETS));
    assert_string_equal(limits(), "cut_packets");
}

CASE_ON(EVERY_TRANSPORT, another_finding_that_explains_the_message_stands_alone)
{
    struct peers *p = granted(transport);

    call(p, 1, .writes = chunk(7, 100), .rpc = read3(100));
    reply(p, 1, .writes = chunk(7, 0), .rpc = read3_reply(100));
    assert_string_equal(blame_anywhere(), "write_chunk_ignored:server");
}
