/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/nfs/reduction.h"

/* Lists the offsets at which the chunks' data belongs. `procedure` is NULL if the message is a call. */
static const char *places(struct bytes bytes, const struct rdm1_procedure *procedure)
{
    struct rdm1_message m = decoded(bytes);
    struct rdm1_reduction r;
    const char *text = "";

    if (procedure)
        rdm1_reduction_of_reply(&r, &m, rdm1_payload(&m), procedure);
    else
        rdm1_reduction_of_call(&r, &m, rdm1_payload(&m));
    while (rdm1_reduction_next(&r))
        text = scratch_printf("%s%s%u", text, *text ? " " : "", r.at);
    return text;
}

CASE(a_position_counts_the_padded_data_of_earlier_chunks)
{
    assert_string_equal(places(CALL(1, .reads = JOIN(read_entry(20, 1, 5), read_entry(40, 2, 4))), NULL),
                        "20 32");
}

CASE(position_zero_and_a_chunk_without_bytes_have_no_place)
{
    assert_string_equal(
        places(CALL(1, .reads = JOIN(read_entry(0, 1, 8), read_entry(8, 2, 0), read_entry(12, 3, 4))), NULL),
        "12");
}

CASE(a_position_out_of_range_gets_the_end)
{
    assert_string_equal(places(CALL(1, .reads = read_entry(4000, 1, 8)), NULL), "52");
}

CASE(the_nth_write_chunk_goes_to_the_nth_result)
{
    struct bytes results = COMPOUND_REPLY(op_read_result(5), op_read_result(5));

    assert_string_equal(places(REPLY(1, .writes = JOIN(chunk(1, 5), chunk(2, 5)), .rpc = results),
                               &(struct rdm1_procedure){NFS, 4, 1, 0}),
                        "56 72");
}

CASE(the_result_of_an_empty_chunk_is_inline)
{
    struct bytes results = COMPOUND_REPLY(JOIN(op_read_result(5), zeros(8)), op_read_result(5));

    assert_string_equal(places(REPLY(1, .writes = JOIN(chunk_of(NO_BYTES), chunk(2, 5)), .rpc = results),
                               &(struct rdm1_procedure){NFS, 4, 1, 0}),
                        "80");
}

CASE(without_the_procedure_the_last_length_word_that_fits_decides)
{
    assert_string_equal(places(REPLY(1, .writes = chunk(1, 5), .rpc = JOIN(read3_reply(5), WORDS(9))),
                               &(struct rdm1_procedure){0}),
                        "44");
}
