/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/verdict.h"

enum {
    /* The position of the data of a WRITE that follows PUTFH. */
    WRITE4_DATA = 108
};

/* Defines a case that sends one call, with these members of struct header, and expects the finding `want`. */
#define CALL_IS(name, want, text, ...)                                                                       \
    CASE_ON(EVERY_TRANSPORT, name)                                                                           \
    {                                                                                                        \
        call(granted(transport), 1, __VA_ARGS__);                                                            \
        assert_verdict(want, text);                                                                          \
    }

/* `want` is RULE_COUNT if no finding is expected. */
static void assert_verdict(enum rdm1_rule_id want, const char *text)
{
    if (want == RULE_COUNT) {
        assert_healthy();
        return;
    }
    assert_string_equal(blame_anywhere(), blame_for(want, 0, CLIENT));
    assert_says(want, text);
}

#define VALID(name, ...) CALL_IS(name, RULE_COUNT, "", __VA_ARGS__)
#define NAME opaque(TEXT("a name"))

VALID(write_data_at_its_first_byte, .reads = read_entry(WRITE3_DATA, 7, 5), .rpc = write3(5))
VALID(a_read_chunk_may_include_the_padding, .reads = read_entry(WRITE3_DATA, 7, 8), .rpc = write3(5))
VALID(version_2_write_data, .reads = read_entry(88, 7, 5),
      .rpc = rpc_call(NFS, 2, 8, JOIN(zeros(44), WORDS(5))))
VALID(a_symlinks_path, .reads = read_entry(92, 7, 5),
      .rpc = nfs3(NFS3_SYMLINK, JOIN(NAME, zeros(24), WORDS(5))))
VALID(a_read_chunk_in_mid_compound, .reads = read_entry(WRITE4_DATA, 7, 5),
      .rpc = COMPOUND(op_putfh(), op_write(5), op_getattr()))
VALID(the_link_text_of_create, .reads = read_entry(84, 7, 5),
      .rpc = COMPOUND(op_putfh(), JOIN(WORDS(OP_CREATE, 5, 5), NAME, WORDS(0, 0)), WORDS(OP_GETFH)))
VALID(two_writes_with_a_chunk_each,
      .reads = JOIN(read_entry(WRITE4_DATA, 7, 5), read_entry(WRITE4_DATA + 8 + 36, 8, 9)),
      .rpc = COMPOUND(op_putfh(), op_write(5), op_write(9)))
VALID(one_write_inline_and_the_next_by_chunk, .reads = read_entry(WRITE4_DATA + 8 + 36, 8, 9),
      .rpc = COMPOUND(op_putfh(), JOIN(op_write(5), zeros(8)), op_write(9)))

CALL_IS(a_name_is_not_eligible, RULE_INELIGIBLE_ITEM, "LOOKUP", .reads = read_entry(56, 7, 6),
        .rpc = nfs3(NFS3_LOOKUP, WORDS(6)))
CALL_IS(a_name_in_a_compound_is_not_eligible, RULE_INELIGIBLE_ITEM, "LOOKUP", .reads = read_entry(80, 7, 6),
        .rpc = COMPOUND(op_putfh(), WORDS(OP_LOOKUP, 6), WORDS(OP_GETFH)))
CALL_IS(a_chunk_at_the_length_word, RULE_MISPLACED_CHUNK, "position 68, but WRITE's data begins at 72",
        .reads = read_entry(WRITE3_DATA - 4, 7, 5), .rpc = write3(5))
CALL_IS(a_chunk_at_the_end_of_the_compound, RULE_MISPLACED_CHUNK,
        "position 124, but WRITE's data begins at 108", .reads = read_entry(124, 7, 500),
        .rpc = COMPOUND(op_putfh(), op_write(500), op_getattr()))
CALL_IS(a_read_chunk_of_another_length, RULE_ITEM_LENGTH_MISMATCH,
        "has 12 bytes, but the length word of WRITE's data says 5", .reads = read_entry(WRITE3_DATA, 7, 12),
        .rpc = write3(5))

VALID(null_is_not_judged, .reads = read_entry(44, 7, 5), .rpc = rpc_call(NFS, 3, 0, zeros(8)))
VALID(another_program_is_not_judged, .reads = read_entry(44, 7, 5), .rpc = rpc_call(NFSACL, 3, 2, zeros(8)))
VALID(a_body_that_gss_wraps_is_not_judged, .reads = read_entry(64, 7, 5), .rpc = with_gss(2, write3(5)))

CASE_ON(EVERY_TRANSPORT, a_chunk_behind_an_unknown_operation_limits_the_coverage)
{
    call(granted(transport), 1, .reads = read_entry(68, 7, 5),
         .rpc = COMPOUND(WORDS(OP_UNDEFINED), op_write(5)));
    assert_quiet();
    assert_string_equal(limits(), "unknown_operation");
    assert_true(is_off(RULE_MISPLACED_CHUNK, RDM1_UNKNOWN_OPERATION));
}

VALID(an_unknown_operation_without_chunks_hides_nothing, .rpc = COMPOUND(WORDS(OP_UNDEFINED)))
CALL_IS(a_call_that_has_an_error_already_is_not_judged, RULE_UNALIGNED_POSITION, "70",
        .reads = read_entry(70, 7, 5), .rpc = write3(5))

CALL_IS(a_count_above_the_write_chunk, RULE_NO_ROOM_FOR_REPLY,
        "READ asks for 4097 bytes of data, but its Write chunk holds 4096", .writes = chunk(7, 4096),
        .rpc = read3(4097))
CALL_IS(the_second_read_has_the_second_chunk, RULE_NO_ROOM_FOR_REPLY,
        "asks for 60 bytes of data, but its Write chunk holds 50",
        .writes = JOIN(chunk(7, 100), chunk(8, 50)), .rpc = COMPOUND(op_read(100), op_read(60)))
VALID(a_count_that_the_reply_chunk_holds, .reply = chunk(7, 8192),
      .rpc = nfs3(NFS3_READDIR, JOIN(zeros(16), WORDS(8192))))

CASE_ON(NATIVE, a_maxcount_above_the_reply_chunk_and_the_threshold)
{
    call(granted(transport), 1, .reply = chunk(7, 5000),
         .rpc = nfs3(NFS3_READDIRPLUS, JOIN(zeros(16), WORDS(100, 8192))));
    assert_verdict(RULE_NO_ROOM_FOR_REPLY, "READDIRPLUS asks for a result of 8192 bytes");
}

CASE_ON(TCP | UDP, on_rdm1_room_for_a_reply_is_judged_only_with_the_users_threshold)
{
    call(granted(transport), 1, .rpc = read3(8192));
    assert_healthy();
    options.analysis.inline_threshold = 4096;
    assert_verdict(RULE_NO_ROOM_FOR_REPLY, "threshold is 4096");
}

CASE_ON(EVERY_TRANSPORT, a_cut_ahead_of_the_item_is_a_limit_and_no_fault)
{
    struct peers *p = granted(transport);
    uint32_t frame =
        call(p, 1, .reads = read_entry(WRITE4_DATA - 4, 7, 5), .rpc = COMPOUND(op_putfh(), op_write(5)));

    cut_frame(frame, packet_at(frame)->length - 20);
    assert_quiet();
    assert_string_equal(limits(), "cut_packets");
}

CASE_ON(NATIVE, a_cut_inside_the_data_that_ends_a_call_hides_nothing)
{
    uint32_t frame =
        call(granted(transport), 1, .rpc = COMPOUND(op_putfh(), JOIN(op_write(200), zeros(200))));

    cut_frame(frame, packet_at(frame)->length - 100);
    assert_quiet();
    assert_false(is_off(RULE_NO_ROOM_FOR_REPLY, RDM1_CUT_PACKETS));
}

/*
 * A call offers one Write chunk of 100 bytes. The server writes `written` bytes, if the transport has RDMA,
 * and its reply returns a length of `returned`.
 */
static void serve(enum rdm1_transport transport, struct bytes request, uint32_t written, uint32_t returned,
                  struct bytes results)
{
    struct peers *p = granted(transport);

    call(p, 1, .writes = chunk(7, 100), .rpc = request);
    if (rdm1_is_native(transport) && written > 0)
        rdma_write(p, 7, 0, file_data(written));
    reply(p, 1, .writes = chunk(7, returned), .rpc = results);
}

#define REPLY_IS(name, transports, want, ...)                                                                \
    CASE_ON(transports, name)                                                                                \
    {                                                                                                        \
        serve(transport, __VA_ARGS__);                                                                       \
        assert_string_equal(blame_anywhere(), want);                                                         \
        assert_string_equal(limits(), "");                                                                   \
    }

REPLY_IS(room_for_the_padding_is_only_offered, EVERY_TRANSPORT, "", read3(100), 5, 5, read3_reply(5))
REPLY_IS(a_links_path, EVERY_TRANSPORT, "", nfs3(NFS3_READLINK, NO_BYTES), 5, 5, rpc_reply(WORDS(0, 0, 5)))
REPLY_IS(a_returned_total_of_another_length, EVERY_TRANSPORT, "item_length_mismatch:server", read3(100), 12,
         12, read3_reply(5))
REPLY_IS(padding_that_is_returned, EVERY_TRANSPORT, "padding_written:server", read3(100), 8, 8,
         read3_reply(5))
REPLY_IS(padding_that_is_only_written, NATIVE, "padding_written:server", read3(100), 8, 5, read3_reply(5))
REPLY_IS(more_than_the_padding_may_be_written, NATIVE, "", read3(100), 12, 5, read3_reply(5))
REPLY_IS(a_result_inline_beside_its_chunk, EVERY_TRANSPORT, "write_chunk_ignored:server", read3(100), 0, 0,
         JOIN(read3_reply(5), zeros(8)))
REPLY_IS(a_read_that_fails_uses_no_chunk, EVERY_TRANSPORT, "", read3(100), 0, 0, rpc_reply(WORDS(70, 0)))
REPLY_IS(a_read_of_no_bytes_uses_none, EVERY_TRANSPORT, "", read3(100), 0, 0, read3_reply(0))
REPLY_IS(a_needless_write_chunk_that_stays_unused, EVERY_TRANSPORT, "", getattr3(), 0, 0, getattr3_reply())
REPLY_IS(a_needless_write_chunk_that_is_used, EVERY_TRANSPORT, "ineligible_item:server",
         nfs3(NFS3_READDIR, zeros(20)), 8, 8, rpc_reply(WORDS(0)))

CASE_ON(EVERY_TRANSPORT, an_empty_chunk_and_the_lack_of_one_ask_for_the_result_inline)
{
    struct peers *p = granted(transport);
    struct bytes inline_result = JOIN(op_read_result(5), zeros(8));

    call(p, 1, .writes = JOIN(chunk_of(NO_BYTES), chunk(7, 100)),
         .rpc = COMPOUND(op_read(5), op_read(100), op_read(5)));
    if (rdm1_is_native(transport))
        rdma_write(p, 7, 0, file_data(9));
    reply(p, 1, .writes = JOIN(chunk_of(NO_BYTES), chunk(7, 9)),
          .rpc = COMPOUND_REPLY(inline_result, op_read_result(9), inline_result));
    assert_healthy();
}

CASE_ON(NATIVE, a_cut_ahead_of_readdirs_count_is_a_limit)
{
    uint32_t frame = call(granted(transport), 1, .reply = chunk(7, 100),
                          .rpc = nfs3(NFS3_READDIR, JOIN(zeros(16), WORDS(8192))));

    cut_frame(frame, packet_at(frame)->length - 12);
    assert_true(is_off(RULE_NO_ROOM_FOR_REPLY, RDM1_CUT_PACKETS));
}
