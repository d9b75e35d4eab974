/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

/* Defines a case in which the client sends `bytes`, which must raise `rule` and nothing else. */
#define FAULTY(name, rule, bytes, text)                                                                      \
    CASE_ON(EVERY_TRANSPORT, name)                                                                           \
    {                                                                                                        \
        uint32_t frame = send_message(granted(transport), CLIENT, bytes);                                    \
        assert_only(rule, frame, CLIENT);                                                                    \
        assert_says(rule, text);                                                                             \
    }
#define VALID(name, bytes)                                                                                   \
    CASE_ON(EVERY_TRANSPORT, name)                                                                           \
    {                                                                                                        \
        send_message(granted(transport), CLIENT, bytes);                                                     \
        assert_healthy();                                                                                    \
    }
/* A call to an RPC program that no rule knows. */
#define OTHER .rpc = rpc_call(7, 1, 1, zeros(8))
#define LONG_CALL(entries) CALL(1, .proc = RDMA_NOMSG, .reads = (entries))

FAULTY(another_version, RULE_BAD_VERSION, CALL(1, .version = 2), "version is 2")
FAULTY(a_proc_above_4, RULE_BAD_PROC, CALL(1, .proc = 5), "proc 5")
FAULTY(msgp, RULE_RETIRED_PROC, CALL(1, .proc = RDMA_MSGP), "RDMA_MSGP")
FAULTY(done, RULE_RETIRED_PROC, WORDS(1, 1, 1, RDMA_DONE), "RDMA_DONE")
FAULTY(a_message_too_short_for_its_header, RULE_BAD_HEADER, WORDS(1, 1), "at byte 8")
FAULTY(a_presence_word_of_2, RULE_BAD_HEADER, CALL(1, .writes = WORDS(2)), "at byte 20")
FAULTY(xids_that_differ, RULE_XID_MISMATCH, patched(CALL(1), 28, WORDS(2)), "0x00000002")
FAULTY(msg_without_a_payload, RULE_EMPTY_MESSAGE, CALL(1, .rpc = NO_BYTES), "0 bytes")
FAULTY(nomsg_without_a_chunk, RULE_EMPTY_MESSAGE, CALL(1, .proc = RDMA_NOMSG), "no chunk")
FAULTY(a_record_mark, RULE_EMPTY_MESSAGE,
       JOIN(CALL(9, .rpc = NO_BYTES), WORDS(0x80000034), with_xid(9, getattr3())), "record mark")
FAULTY(a_payload_that_is_not_whole_words, RULE_UNALIGNED_PAYLOAD, JOIN(CALL(1), zeros(1)), "53 bytes")
FAULTY(bytes_behind_a_nomsg, RULE_TRAILING_BYTES, JOIN(LONG_CALL(read_entry(0, 7, 52)), zeros(4)), "4 more")
FAULTY(a_position_that_is_not_whole_words, RULE_UNALIGNED_POSITION,
       CALL(1, .reads = read_entry(46, 7, 8), OTHER), "46")
FAULTY(a_position_beyond_the_message, RULE_POSITION_OUT_OF_RANGE,
       CALL(1, .reads = read_entry(52, 7, 8), OTHER), "reaches only to 48")
FAULTY(position_zero_in_a_msg, RULE_POSITION_ZERO_IN_MSG, CALL(1, .reads = read_entry(0, 7, 8)), "8 bytes")
FAULTY(a_long_call_that_is_not_whole_words, RULE_UNALIGNED_CHUNK, LONG_CALL(read_entry(0, 7, 53)), "53 bytes")

VALID(a_position_at_the_very_end, CALL(1, .reads = read_entry(48, 7, 5), OTHER))
VALID(a_position_that_counts_an_earlier_chunks_padding,
      CALL(1, .reads = JOIN(read_entry(44, 7, 5), read_entry(56, 8, 1)), OTHER))
VALID(a_long_call_split_at_an_odd_length, LONG_CALL(JOIN(read_entry(0, 7, 21), read_entry(0, 8, 31))))
VALID(a_call_that_asks_for_no_credit, with_grant(0, CALL(1)))

CASE_ON(EVERY_TRANSPORT, a_reply_with_a_read_list)
{
    struct peers *p = connected(transport);

    call(p, 1);

    uint32_t frame = reply(p, 1, .reads = read_entry(4, 7, 8));
    assert_only(RULE_READ_LIST_IN_REPLY, frame, SERVER);
}

CASE(compact_cannot_express_position_zero_or_an_empty_write_chunk)
{
    struct peers *p = connected(RDM1_TCP);

    send_message(p, CLIENT, WORDS(1, 1, 1, RDMA_NOMSG, 0, 99, 52, 0, 0, 0, 0, 0));
    send_message(p, SERVER,
                 JOIN(WORDS(1, 1, GRANT, RDMA_MSG, 0, 0, 0, 0, 24), with_xid(1, rpc_reply(NO_BYTES))));
    assert_string_equal(blame_anywhere(), "compact_position_zero:client, compact_empty_write_chunk:server");
}

CASE(a_record_mark_that_a_cut_leaves_alone_is_no_xid)
{
    struct peers *p = granted(RDM1_TCP);

    CUT_AT(
        TCP_PAYLOAD_AT + 8 + 28 + 4,
        send_message(p, CLIENT, JOIN(CALL(9, .rpc = NO_BYTES), WORDS(0x80000034), with_xid(9, getattr3()))));
    assert_quiet();
    assert_string_equal(limits(), "cut_packets");
}

CASE_ON(EVERY_TRANSPORT, a_reply_may_echo_the_wrong_xid_of_its_call)
{
    struct peers *p = granted(transport);

    send_message(p, CLIENT, patched(CALL(1), 28, WORDS(9)));
    send_message(p, SERVER, patched(REPLY(1), 28, WORDS(9)));
    assert_string_equal(blame_anywhere(), "xid_mismatch:client, xid_mismatch:server");
    policy.judged = RDM1_JUDGE_SERVER;
    assert_int_equal(report()->failing[RULE_XID_MISMATCH], 0);

    call(p, 2);
    send_message(p, SERVER, patched(REPLY(2), 28, WORDS(9)));
    assert_int_equal(report()->failing[RULE_XID_MISMATCH], 1);
}
