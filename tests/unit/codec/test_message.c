/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/codec/decode.h"

/* Describes the Read chunks as "position: handle handle; ...". */
static const char *read_chunks(struct bytes reads,
                               bool (*next)(const struct rdm1_message *, const struct rdm1_list *,
                                            struct rdm1_chunk *))
{
    struct rdm1_message m = decoded(CALL(1, .reads = reads));
    const char *text = "";

    for (struct rdm1_chunk c = {0}; next(&m, &m.reads, &c);) {
        text = scratch_printf("%s%s%u:", text, *text ? "; " : "", c.position);
        for (uint32_t i = 0; i < c.count; i++)
            text = scratch_printf("%s %u", text, rdm1_chunk_segment(&c, i).handle);
    }
    return text;
}

static struct bytes entries_apart(void)
{
    return JOIN(read_entry(0, 1, 40), read_entry(72, 2, 8), read_entry(0, 3, 32));
}

CASE(a_read_chunk_is_all_the_entries_of_one_position)
{
    struct bytes reads = JOIN(read_entry(8, 1, 4), read_entry(8, 2, 4), read_entry(24, 3, 4));

    assert_string_equal(read_chunks(reads, rdm1_next_chunk), "8: 1 2; 24: 3");
}

CASE(entries_of_one_position_that_lie_apart_are_still_one_chunk)
{
    assert_string_equal(read_chunks(entries_apart(), rdm1_next_chunk), "0: 1 3; 72: 2");
}

CASE(as_sent_such_a_chunk_comes_in_parts)
{
    assert_string_equal(read_chunks(entries_apart(), rdm1_next_chunk_as_sent), "0: 1; 72: 2; 0: 3");
}

CASE(an_unordered_list_over_the_limit_comes_as_sent)
{
    struct bytes reads =
        repeated(JOIN(read_entry(8, 1, 4), read_entry(4, 2, 4)), RDM1_MAX_UNORDERED_ENTRIES / 2 + 1);

    assert_true(g_str_has_prefix(read_chunks(reads, rdm1_next_chunk), "8: 1; 4: 2; 8: 1;"));
}

CASE(the_position_zero_chunk_totals_all_its_entries)
{
    struct rdm1_message m = decoded(CALL(1, .proc = RDMA_NOMSG, .reads = entries_apart()));
    uint64_t bytes = 0;

    assert_true(rdm1_position_zero(&m, &bytes));
    assert_int_equal(bytes, 72);
    m = decoded(CALL(1, .reads = read_entry(4, 1, 8)));
    assert_false(rdm1_position_zero(&m, &bytes));
}

CASE(an_empty_write_chunk_keeps_its_number)
{
    struct rdm1_message m = decoded(CALL(1, .writes = JOIN(chunk_of(NO_BYTES), chunk(7, 100))));
    struct rdm1_chunk c = {0};

    assert_true(rdm1_next_chunk(&m, &m.writes, &c) && c.count == 0);
    assert_true(rdm1_next_chunk(&m, &m.writes, &c));
    assert_int_equal(c.number, 2);
    assert_int_equal(rdm1_chunk_segment_at(&c, 0), 36);
    assert_false(rdm1_next_chunk(&m, &m.writes, &c));
}

CASE(a_cut_chunk_has_the_segments_that_were_captured)
{
    struct rdm1_span bytes = cut(CALL(1, .writes = chunk_of(repeated(segment(7, 100), 3))), 28 + 16 + 15);
    struct rdm1_message m;
    struct rdm1_chunk c = {0};

    rdm1_decode(&m, bytes.bytes, bytes.captured, bytes.length, RDM1_XDR);
    assert_true(rdm1_next_chunk(&m, &m.writes, &c));
    assert_int_equal(c.count, 1);
    assert_false(rdm1_next_chunk(&m, &m.writes, &c));
}

CASE(the_type_is_the_second_word_of_the_payload)
{
    struct rdm1_message a_call = decoded(CALL(1)), a_reply = decoded(REPLY(1)),
                        neither = decoded(CALL(1, .rpc = WORDS(0, 2)));

    assert_int_equal(rdm1_rpc_type(&a_call), RDM1_RPC_CALL);
    assert_int_equal(rdm1_rpc_type(&a_reply), RDM1_RPC_REPLY);
    assert_int_equal(rdm1_rpc_type(&neither), RDM1_RPC_UNKNOWN);
    assert_span(rdm1_payload(&a_call), with_xid(1, getattr3()));
}

CASE(procs_have_the_rfcs_names)
{
    assert_string_equal(rdm1_proc_name(1), "RDMA_NOMSG");
    assert_string_equal(rdm1_proc_name(4), "RDMA_ERROR");
    assert_null(rdm1_proc_name(5));
}
