/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/nfs/walk.h"

static const struct rdm1_procedure version4 = {NFS, 4, 1, 0};
static struct rdm1_nfs_walk walk;

static const char *names(void)
{
    const char *text = "";

    while (rdm1_nfs_next_operation(&walk))
        text = scratch_printf("%s%s%s", text, *text ? " " : "", rdm1_nfs_walk_name(&walk));
    return text;
}

static const char *operations_of(struct rdm1_span bytes)
{
    assert_true(rdm1_nfs_walk_arguments(&walk, &version4, bytes, CALL_HEADER_SIZE));
    return names();
}

CASE(operations_come_in_order)
{
    assert_string_equal(operations_of(whole(COMPOUND(op_sequence(), op_putfh(), op_read(9)))),
                        "SEQUENCE PUTFH READ");
    assert_int_equal(walk.stop, RDM1_NFS_AT_END);
    assert_int_equal(walk.limit, 9);
}

CASE(an_inline_item_is_passed_over_with_its_padding)
{
    assert_string_equal(operations_of(whole(COMPOUND(JOIN(op_write(5), padded(file_data(5))), op_getattr()))),
                        "WRITE GETATTR");
}

CASE(a_reduced_item_has_no_bytes_to_pass_over)
{
    rdm1_nfs_walk_arguments(&walk, &version4, whole(COMPOUND(op_write(5), op_getattr())), CALL_HEADER_SIZE);
    assert_true(rdm1_nfs_next_item(&walk));
    walk.item_reduced = true;
    assert_string_equal(names(), "GETATTR");
}

CASE(the_walk_stops_at_an_unknown_operation)
{
    assert_string_equal(operations_of(whole(COMPOUND(op_putfh(), WORDS(OP_UNDEFINED), op_read(9)))),
                        "PUTFH an unknown operation");
    assert_int_equal(walk.stop, RDM1_NFS_STUCK);
}

CASE(the_walk_stops_at_any_missing_byte)
{
    struct bytes bytes = COMPOUND(op_sequence(), op_putfh(), op_getattr());

    for (uint32_t size = CALL_HEADER_SIZE; size < bytes.size; size++) {
        operations_of(cut(bytes, size));
        assert_int_equal(walk.stop, RDM1_NFS_STUCK);
    }
}

CASE(a_hostile_count_ends_with_the_bytes)
{
    assert_string_equal(operations_of(whole(patched(COMPOUND(op_putfh()), 52, WORDS(UINT32_MAX)))), "PUTFH");
    assert_string_equal(operations_of(whole(COMPOUND(WORDS(OP_GETATTR, UINT32_MAX), op_read(9)))), "GETATTR");
}

CASE(an_operation_that_fails_is_the_last_and_has_no_item)
{
    struct bytes bytes = COMPOUND_REPLY(WORDS(OP_READ, 70), op_read_result(9));

    rdm1_nfs_walk_results(&walk, &version4, whole(bytes), REPLY_HEADER_SIZE);
    assert_false(rdm1_nfs_next_item(&walk));
    assert_int_equal(walk.status, 70);
}

CASE(null_and_other_programs_are_not_walked)
{
    struct rdm1_span bytes = whole(read3(1));

    assert_false(
        rdm1_nfs_walk_arguments(&walk, &(struct rdm1_procedure){NFS, 3, 0, 0}, bytes, CALL_HEADER_SIZE));
    assert_false(
        rdm1_nfs_walk_arguments(&walk, &(struct rdm1_procedure){NFSACL, 3, 6, 0}, bytes, CALL_HEADER_SIZE));
    assert_false(rdm1_nfs_walk_arguments(&walk, &version4, bytes, 0));
}

/* Asserts that the walk finds a data item whose length word follows `before`. */
static void assert_item_after(uint32_t version, uint32_t number, bool results, struct bytes before)
{
    const struct rdm1_procedure procedure = {NFS, version, number, 0};
    struct bytes bytes = JOIN(zeros(4), before, WORDS(777));

    assert_true(
        (results ? rdm1_nfs_walk_results : rdm1_nfs_walk_arguments)(&walk, &procedure, whole(bytes), 4));
    assert_true(rdm1_nfs_next_item(&walk));
    assert_int_equal(walk.cursor.at, bytes.size);
    assert_non_null(results ? walk.layout->result_item : walk.layout->argument_item);
}

CASE(version_2_has_four_items)
{
    assert_item_after(2, 8, false, file_data(44));
    assert_item_after(2, 13, false, JOIN(file_data(32), opaque(TEXT("a name"))));
    assert_item_after(2, 6, true, JOIN(WORDS(0), file_data(68)));
    assert_item_after(2, 5, true, WORDS(0));
}

CASE(version_3_has_four_items)
{
    assert_item_after(3, NFS3_WRITE, false, JOIN(opaque(TEXT("a name")), file_data(16)));
    assert_item_after(3, NFS3_SYMLINK, false,
                      JOIN(opaque(TEXT("a name")), opaque(TEXT("a name")), WORDS(0, 0, 0, 0, 0, 0)));
    assert_item_after(3, NFS3_READ, true, JOIN(WORDS(0, 1), file_data(84), file_data(8)));
    assert_item_after(3, NFS3_READLINK, true, WORDS(0, 0));
}

CASE(a_symlinks_attributes_may_each_be_set)
{
    assert_item_after(3, NFS3_SYMLINK, false,
                      JOIN(opaque(TEXT("a name")), opaque(TEXT("a name")),
                           WORDS(1, 0777, 1, 5, 1, 5, 1, 0, 9, 2, 7, 7, 1)));
}

CASE(version_4_has_a_links_text_as_an_item_too)
{
    assert_item_after(4, 1, false, WORDS(0, 1, 1, OP_CREATE, 5));
    assert_item_after(4, 1, true, WORDS(0, 0, 1, OP_READLINK, 0));
}

CASE(a_code_beyond_the_tables_has_an_empty_layout)
{
    const struct rdm1_nfs_layout *layout =
        rdm1_nfs_layout(&(struct rdm1_procedure){NFS, 4, 1, 0}, UINT32_MAX);

    assert_null(layout->arguments);
    assert_null(layout->results);
}
