/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/nfs/summary.h"

static char name[RDM1_NAME_SIZE];

static const char *name_of_span(struct rdm1_span rpc)
{
    struct rdm1_procedure procedure = rdm1_nfs_read_call(rpc, NULL).procedure;

    return rdm1_procedure_name(&procedure, name);
}

static const char *name_of(struct bytes rpc)
{
    return name_of_span(whole(rpc));
}

static struct bytes op_lookup(void)
{
    return JOIN(WORDS(OP_LOOKUP), opaque(TEXT("a name")));
}

static const char *status_name(uint32_t version, uint32_t status)
{
    return rdm1_nfs_status_name(&(struct rdm1_procedure){NFS, version, 1, 0}, status, name);
}

CASE(a_number_means_what_its_version_says)
{
    assert_string_equal(name_of(rpc_call(NFS, 2, 8, NO_BYTES)), "NFSv2 WRITE");
    assert_string_equal(name_of(rpc_call(NFS, 3, 8, NO_BYTES)), "NFSv3 CREATE");
    assert_string_equal(name_of(rpc_call(NFS, 3, 21, NO_BYTES)), "NFSv3 COMMIT");
    assert_string_equal(name_of(rpc_call(NFSACL, 3, 2, NO_BYTES)), "NFSACLv3 SETACL");
}

CASE(an_unknown_procedure_is_named_by_its_numbers)
{
    assert_string_equal(name_of(rpc_call(NFS, 3, 22, NO_BYTES)), "NFSv3 procedure 22");
    assert_string_equal(name_of(rpc_call(7, 1, 2, NO_BYTES)), "program 7 v1 procedure 2");
    assert_string_equal(name_of(COMPOUND(op_putfh(), WORDS(OP_UNDEFINED))), "NFSv4 operation 200");
}

CASE(a_compound_is_named_for_its_first_operation_that_acts)
{
    assert_string_equal(name_of(COMPOUND(op_sequence(), op_putfh(), op_getattr(), op_read(1), op_write(0))),
                        "NFSv4 READ");
    assert_string_equal(name_of(COMPOUND(op_putfh(), WORDS(OP_SAVEFH), op_putfh(), WORDS(29))),
                        "NFSv4 RENAME");
    assert_string_equal(name_of(COMPOUND(op_sequence(), op_putfh(), WORDS(75))), "NFSv4 REMOVEXATTR");
}

CASE(a_compound_that_only_fetches_is_named_for_its_fetch)
{
    assert_string_equal(name_of(COMPOUND(op_sequence(), op_putfh(), op_getattr())), "NFSv4 GETATTR");
    assert_string_equal(name_of(COMPOUND(op_sequence())), "NFSv4 SEQUENCE");
}

CASE(a_lookup_only_names_the_file_for_a_later_operation_that_acts_on_it)
{
    assert_string_equal(name_of(COMPOUND(op_putfh(), op_lookup(), op_lookup(), op_read(1))), "NFSv4 READ");
    assert_string_equal(
        name_of(COMPOUND(op_putfh(), op_lookup(), WORDS(OP_SAVEFH), op_putfh(), WORDS(11, 0))), "NFSv4 LINK");
    assert_string_equal(
        name_of(COMPOUND(op_sequence(), op_putfh(), op_lookup(), WORDS(OP_GETFH), op_getattr())),
        "NFSv4 LOOKUP");
    assert_string_equal(name_of(COMPOUND(op_putfh(), WORDS(OP_SAVEFH), op_lookup(), WORDS(OP_RESTOREFH),
                                         WORDS(OP_ACCESS, 1))),
                        "NFSv4 LOOKUP");
}

CASE(a_cut_compound_is_named_for_the_operation_that_can_be_seen_or_not_at_all)
{
    struct bytes bytes = COMPOUND(op_sequence(), op_putfh(), op_read(1));
    uint32_t read_seen = bytes.size - op_read(1).size + 4;

    for (uint32_t size = CALL_HEADER_SIZE; size < bytes.size; size++)
        assert_string_equal(name_of_span(cut(bytes, size)),
                            size < read_seen ? "NFSv4 COMPOUND" : "NFSv4 READ");
}

CASE(a_cut_in_the_last_operation_leaves_a_sequence_but_never_a_putfh)
{
    struct bytes sequence = COMPOUND(op_sequence()), putfh = COMPOUND(op_sequence(), op_putfh());

    assert_string_equal(name_of_span(cut(sequence, sequence.size - 1)), "NFSv4 SEQUENCE");
    assert_string_equal(name_of_span(cut(putfh, putfh.size - 1)), "NFSv4 COMPOUND");
    assert_string_equal(name_of(putfh), "NFSv4 PUTFH");
}

CASE(a_callback_is_named_likewise)
{
    struct bytes sequence = JOIN(WORDS(11), zeros(32), WORDS(1), zeros(16), WORDS(2, 1, 1, 2, 2));

    assert_string_equal(name_of(rpc_call(CALLBACK, 1, 1, JOIN(WORDS(0, 1, 0, 2), sequence, WORDS(4)))),
                        "callback CB_RECALL");
}

CASE(gss_privacy_hides_the_operations)
{
    assert_string_equal(name_of(with_gss(3, COMPOUND(op_read(1)))), "NFSv4 COMPOUND");
}

CASE(statuses_are_spelt_as_each_version_spells_them)
{
    assert_string_equal(status_name(2, 70), "NFSERR_STALE");
    assert_string_equal(status_name(3, 13), "NFS3ERR_ACCES");
    assert_string_equal(status_name(4, 13), "NFS4ERR_ACCESS");
    assert_string_equal(status_name(3, 10008), "NFS3ERR_JUKEBOX");
    assert_string_equal(status_name(4, 10008), "NFS4ERR_DELAY");
    assert_string_equal(status_name(4, 10052), "NFS4ERR_BADSESSION");
    assert_string_equal(status_name(4, 10096), "NFS4ERR_XATTR2BIG");
}

CASE(an_unknown_status_keeps_its_number)
{
    assert_string_equal(status_name(3, 10052), "NFS3ERR_10052");
    assert_string_equal(status_name(4, UINT32_MAX), "NFS4ERR_4294967295");
}
