/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "unit/support/unit.h"

#include "core/nfs/leaves.h"
#include "core/nfs/summary.h"

static const struct rdm1_procedure version4 = {NFS, 4, 1, OP_READ};

static struct rdm1_nfs_call call_of(struct bytes rpc)
{
    return rdm1_nfs_read_call(whole(rpc), NULL);
}

static struct rdm1_nfs_reply reply_of(struct bytes rpc)
{
    return rdm1_nfs_read_reply(whole(rpc), NULL, &version4, RDM1_RPC_UNPROTECTED);
}

static struct rdm1_nfs_reply reply3_of(uint32_t number, struct bytes results)
{
    return rdm1_nfs_read_reply(whole(rpc_reply(results)), NULL, &(struct rdm1_procedure){NFS, 3, number, 0},
                               RDM1_RPC_UNPROTECTED);
}

static struct rdm1_nfs_call reduced_call(struct bytes reads, struct bytes rpc)
{
    struct rdm1_message m = decoded(CALL(1, .reads = reads, .rpc = rpc));

    return rdm1_nfs_read_call(rdm1_payload(&m), &m);
}

static struct rdm1_nfs_reply reduced_reply(struct bytes writes, struct bytes rpc)
{
    struct rdm1_message m = decoded(REPLY(1, .writes = writes, .rpc = rpc));

    return rdm1_nfs_read_reply(rdm1_payload(&m), &m, &version4, RDM1_RPC_UNPROTECTED);
}

static struct bytes named(uint32_t code, const char *name)
{
    return JOIN(WORDS(code), opaque(bytes_of(name, strlen(name))));
}

static struct bytes sequence(uint32_t session, uint32_t slot)
{
    return WORDS(OP_SEQUENCE, 1, 2, 3, session, 900 + slot, slot, 15, 0);
}

static struct bytes read_at(uint32_t other, uint32_t offset)
{
    return WORDS(OP_READ, offset, 1, 2, other, 1, offset, 4096);
}

static struct bytes post_op_attr(uint32_t size)
{
    return JOIN(WORDS(1), file_data(20), WORDS(1, size), file_data(56));
}

static struct bytes with_integrity(struct bytes body)
{
    return JOIN(opaque(JOIN(WORDS(77), body)), opaque(TEXT("a checksum")));
}

static void assert_end(struct rdm1_nfs_end end, enum rdm1_nfs_ending how, uint32_t operation, uint32_t at)
{
    assert_int_equal(end.how, how);
    assert_int_equal(end.operation, operation);
    assert_int_equal(end.at, at);
}

CASE(a_read_gives_the_same_in_the_usual_opening_and_elsewhere)
{
    struct rdm1_nfs_call calls[] = {
        call_of(COMPOUND(sequence(7, 3), op_putfh(), read_at(5, 8192))),
        call_of(COMPOUND(WORDS(OP_PUTROOTFH), sequence(7, 3), op_putfh(), read_at(5, 8192)))};

    for (struct rdm1_nfs_call *c = calls; c < calls + 2; c++) {
        assert_int_equal(c->end.how, RDM1_NFS_COMPLETE);
        assert_int_equal(c->procedure.operation, OP_READ);
        assert_int_equal(c->io, RDM1_NFS_IO_READ);
        assert_int_equal(c->offset, (UINT64_C(1) << 32) + 8192);
        assert_int_equal(c->count, 4096);
        assert_true(c->has_sequence);
        assert_false(c->may_take_long || c->sets_up_state || c->write_bytes);
        assert_true(c->file_handle && c->work && c->stateid && c->session);
    }
    assert_int_equal(calls[0].file_handle, calls[1].file_handle);
    assert_int_equal(calls[0].work, calls[1].work);
    assert_int_equal(calls[0].stateid, calls[1].stateid);
    assert_int_equal(calls[0].session, calls[1].session);
}

CASE(a_retry_is_the_same_work_in_another_session_slot_and_stateid)
{
    struct rdm1_nfs_call one = call_of(COMPOUND(sequence(7, 3), op_putfh(), read_at(5, 0)));
    struct rdm1_nfs_call retry = call_of(with_xid(9, COMPOUND(sequence(8, 4), op_putfh(), read_at(6, 0))));

    assert_int_equal(one.work, retry.work);
    assert_int_not_equal(one.session, retry.session);
    assert_int_not_equal(one.stateid, retry.stateid);
    assert_int_equal(one.stateid, call_of(COMPOUND(read_at(5, 1))).stateid);
}

CASE(another_operation_file_name_or_offset_is_other_work)
{
    const struct bytes other = named(OP_PUTFH, "b handle"), save = WORDS(OP_SAVEFH);
    const struct bytes calls[] = {
        COMPOUND(op_putfh(), read_at(5, 0)),
        COMPOUND(op_putfh(), read_at(5, 1)),
        COMPOUND(other, read_at(5, 0)),
        COMPOUND(op_putfh(), named(OP_LOOKUP, "a"), read_at(5, 0)),
        COMPOUND(op_putfh(), named(OP_LOOKUP, "b"), read_at(5, 0)),
        COMPOUND(op_putfh(), named(OP_LOOKUP, "a")),
        COMPOUND(op_putfh(), named(RDM1_OP_REMOVE, "a")),
        COMPOUND(op_putfh(), named(RDM1_OP_REMOVE, "b")),
        COMPOUND(op_putfh(), save, op_putfh(), named(RDM1_OP_LINK, "a")),
        COMPOUND(other, save, op_putfh(), named(RDM1_OP_LINK, "a")),
        COMPOUND(WORDS(OP_PUTROOTFH), op_getattr()),
        COMPOUND(op_putfh(), op_getattr()),
        getattr3(),
        read3(1),
        write3(0),
        nfs3(NFS3_READ, WORDS(0, 1, 1)),
        nfs3(NFS3_LOOKUP, opaque(TEXT("a"))),
        nfs3(NFS3_LOOKUP, opaque(TEXT("b"))),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        for (size_t j = 0; j < i; j++)
            assert_int_not_equal(call_of(calls[i]).work, call_of(calls[j]).work);
}

CASE(work_is_not_known_until_its_last_part_is_captured)
{
    struct bytes lookup = nfs3(NFS3_LOOKUP, opaque(TEXT("name"))),
                 a_write = JOIN(write3(4096), file_data(4096));

    for (uint32_t size = 0; size < lookup.size; size++)
        assert_int_equal(rdm1_nfs_read_call(cut(lookup, size), NULL).work, 0);
    assert_int_equal(rdm1_nfs_read_call(cut(a_write, 1024), NULL).work, call_of(a_write).work);
}

CASE(the_file_handle_is_the_one_that_is_acted_on)
{
    uint64_t handle = call_of(getattr3()).file_handle;
    struct bytes other = named(OP_PUTFH, "b handle"), save = WORDS(OP_SAVEFH), restore = WORDS(OP_RESTOREFH);
    struct bytes recall = JOIN(WORDS(0, 1, 0, 1, 4), zeros(20), opaque(TEXT("a handle")));

    assert_int_equal(
        call_of(COMPOUND(other, save, op_putfh(), named(RDM1_OP_LINK, "a"), restore)).file_handle, handle);
    assert_int_equal(call_of(COMPOUND(op_putfh(), save, other, restore, op_getattr())).file_handle, handle);
    assert_int_equal(call_of(COMPOUND(op_putfh(), named(OP_LOOKUP, "a"), op_getattr())).file_handle, handle);
    assert_int_equal(call_of(rpc_call(CALLBACK, 1, 1, recall)).file_handle, handle);
    assert_int_equal(call_of(COMPOUND(op_sequence())).file_handle, 0);
}

CASE(a_write_gives_its_range_and_stability_in_every_version)
{
    struct rdm1_nfs_call calls[] = {
        call_of(rpc_call(NFS, 2, 8, JOIN(zeros(32), WORDS(1, 512, 1), opaque(file_data(5))))),
        call_of(nfs3(NFS3_WRITE, JOIN(WORDS(0, 512, 5, 2), opaque(file_data(5))))),
        call_of(COMPOUND(JOIN(WORDS(OP_WRITE), zeros(16), WORDS(0, 512, 2), opaque(file_data(5)))))};

    for (struct rdm1_nfs_call *c = calls; c < calls + 3; c++) {
        assert_int_equal(c->io, RDM1_NFS_IO_WRITE);
        assert_true(c->offset == 512 && c->count == 5 && c->write_bytes == 5);
        assert_int_equal(c->stable, RDM1_NFS_FILE_SYNC);
    }
}

CASE(a_commit_gives_its_range_and_a_readdir_none)
{
    struct rdm1_nfs_call commit = call_of(nfs3(21, WORDS(0, 7, 9))),
                         readdir = call_of(nfs3(NFS3_READDIR, WORDS(0, 7, 0, 0, 9)));

    assert_true(commit.io == RDM1_NFS_IO_COMMIT && commit.offset == 7 && commit.count == 9);
    assert_true(readdir.io == RDM1_NFS_NO_IO && readdir.offset == 0 && readdir.count == 0);
}

CASE(written_bytes_count_inline_by_chunk_and_beyond_the_capture)
{
    struct bytes rpc =
        COMPOUND(op_write(5), JOIN(op_write(3), padded(file_data(3))), op_write(9), op_getattr());
    uint32_t one = COMPOUND(op_write(5)).size, three = rpc.size - op_getattr().size + 8;
    struct rdm1_nfs_call c =
        reduced_call(JOIN(read_entry(one, 1, 5), read_entry(three, 2, 4), read_entry(three, 3, 5)), rpc);

    assert_end(c.end, RDM1_NFS_COMPLETE, 0, rpc.size);
    assert_true(c.write_bytes == 17 && c.count == 5);
    c = rdm1_nfs_read_call(cut(JOIN(write3(4096), file_data(4096)), 1024), NULL);
    assert_end(c.end, RDM1_NFS_CUT, 0, 1024);
    assert_int_equal(c.write_bytes, 4096);
}

CASE(data_that_is_nowhere_is_not_counted)
{
    assert_end(call_of(write3(4096)).end, RDM1_NFS_LACKS_DATA, 0, WRITE3_DATA);
    assert_int_equal(call_of(write3(4096)).write_bytes, 0);
    assert_int_equal(reply_of(COMPOUND_REPLY(op_read_result(9))).end.how, RDM1_NFS_LACKS_DATA);
    assert_int_equal(reply_of(COMPOUND_REPLY(op_read_result(9))).read_bytes, 0);
}

CASE(a_chunk_that_is_no_item_ends_the_walk_and_is_no_missing_byte)
{
    struct bytes read_plus = COMPOUND_REPLY(WORDS(RDM1_OP_READ_PLUS, 0, 1, 1, 0, 0, 0, 500));
    struct bytes lookup = COMPOUND(WORDS(OP_LOOKUP, 4), op_getattr());
    uint32_t name = lookup.size - op_getattr().size;

    assert_end(reduced_call(read_entry(name, 1, 4), lookup).end, RDM1_NFS_STRAY_CHUNK, OP_LOOKUP, name);
    assert_end(reduced_reply(chunk(1, 500), read_plus).end, RDM1_NFS_STRAY_CHUNK, RDM1_OP_READ_PLUS,
               read_plus.size);
}

CASE(long_operations_and_those_that_set_up_state_are_flagged)
{
    for (uint32_t code = RDM1_OP_ACCESS; code < RDM1_NFS4_OPERATIONS; code++) {
        struct rdm1_nfs_call c = call_of(COMPOUND(op_sequence(), op_putfh(), WORDS(code)));

        assert_int_equal(c.may_take_long, code == 59 || code == 60 || code == 62 || code == 70 || code == 71);
        assert_int_equal(c.sets_up_state,
                         code == 35 || code == 36 || (code >= 41 && code <= 43) || code == 58);
    }
}

CASE(a_client_owner_is_the_same_with_another_verifier)
{
    uint64_t owner =
        call_of(COMPOUND(JOIN(WORDS(42, 1, 1), opaque(TEXT("host a")), WORDS(0, 0, 0)))).client_owner;

    assert_int_not_equal(owner, 0);
    assert_int_equal(call_of(COMPOUND(JOIN(WORDS(35, 2, 2), opaque(TEXT("host a")), zeros(16)))).client_owner,
                     owner);
    assert_int_not_equal(
        call_of(COMPOUND(JOIN(WORDS(42, 1, 1), opaque(TEXT("host b")), zeros(12)))).client_owner, owner);
}

CASE(a_walk_that_cannot_go_on_says_why)
{
    struct bytes unknown = COMPOUND(op_putfh(), WORDS(OP_UNDEFINED)),
                 open = COMPOUND(JOIN(WORDS(OP_OPEN), zeros(28), WORDS(7)));

    assert_end(call_of(unknown).end, RDM1_NFS_UNKNOWN_OPERATION, OP_UNDEFINED, unknown.size);
    assert_end(call_of(open).end, RDM1_NFS_UNDEFINED_ARM, OP_OPEN, open.size);
    assert_int_equal(call_of(nfs3(22, NO_BYTES)).end.how, RDM1_NFS_UNKNOWN_OPERATION);
    assert_int_equal(call_of(with_gss(3, read3(1))).end.how, RDM1_NFS_ENCRYPTED);
    assert_int_equal(call_of(rpc_call(NFSACL, 3, 1, NO_BYTES)).end.how, RDM1_NFS_NOT_NFS);
    assert_int_equal(call_of(rpc_call(NFS, 3, 0, NO_BYTES)).end.how, RDM1_NFS_COMPLETE);
}

CASE(another_program_with_a_transient_number_does_not_end_early)
{
    struct rdm1_nfs_call c = call_of(rpc_call(CALLBACK, 1, 1, WORDS(0)));

    assert_int_equal(c.end.how, RDM1_NFS_NOT_NFS);
    assert_int_equal(
        rdm1_nfs_read_reply(whole(rpc_reply(NO_BYTES)), NULL, &c.procedure, c.rpc.protection).end.how,
        RDM1_NFS_NOT_NFS);
}

CASE(integrity_leaves_the_operations_and_the_status_in_the_clear)
{
    struct bytes arguments = after(COMPOUND(op_putfh(), named(RDM1_OP_REMOVE, "a")), CALL_HEADER_SIZE);
    struct rdm1_nfs_call c = call_of(with_gss(2, rpc_call(NFS, 4, 1, with_integrity(arguments))));
    struct rdm1_nfs_reply r =
        rdm1_nfs_read_reply(whole(rpc_reply(with_integrity(WORDS(2, 0, 2, OP_PUTFH, 0, RDM1_OP_REMOVE, 2)))),
                            NULL, &c.procedure, c.rpc.protection);

    assert_true(c.rpc.wrapped && c.procedure.operation == RDM1_OP_REMOVE && c.end.how == RDM1_NFS_COMPLETE);
    assert_true(r.status == 2 && r.failed_operation == RDM1_OP_REMOVE && r.end.how == RDM1_NFS_COMPLETE);
}

CASE(the_checksum_does_not_make_up_for_missing_results)
{
    struct bytes rpc = rpc_reply(with_integrity(WORDS(0, 0, 1, OP_ACCESS, 0, 1)));

    assert_end(rdm1_nfs_read_reply(whole(rpc), NULL, &version4, RDM1_RPC_INTEGRITY).end, RDM1_NFS_ENDS_EARLY,
               OP_ACCESS, 56);
}

CASE(a_reply_gives_its_slots_and_the_bytes_read_inline_or_by_chunk)
{
    struct bytes session = JOIN(WORDS(OP_SEQUENCE, 0), zeros(16), WORDS(900, 3, 63, 31, 0x40)),
                 putfh = WORDS(OP_PUTFH, 0);
    struct bytes in_chunk = op_read_result(5), inline_one = JOIN(op_read_result(5), zeros(8));
    struct rdm1_nfs_reply replies[] = {
        reduced_reply(chunk(1, 5), COMPOUND_REPLY(session, putfh, in_chunk)),
        reduced_reply(chunk(1, 5), COMPOUND_REPLY(putfh, putfh, session, in_chunk)),
        reduced_reply(chunk(1, 0), COMPOUND_REPLY(session, putfh, inline_one)),
        reply_of(COMPOUND_REPLY(session, putfh, inline_one))};

    for (struct rdm1_nfs_reply *r = replies; r < replies + G_N_ELEMENTS(replies); r++) {
        assert_int_equal(r->end.how, RDM1_NFS_COMPLETE);
        assert_true(r->has_sequence && r->highest_slot == 63 && r->target_highest_slot == 31);
        assert_true(r->read_bytes == 5 && r->status == 0);
    }

    struct rdm1_nfs_reply r = reduced_reply(JOIN(chunk_of(NO_BYTES), chunk(2, 5)),
                                            COMPOUND_REPLY(inline_one, in_chunk, inline_one));
    assert_true(r.end.how == RDM1_NFS_COMPLETE && r.read_bytes == 15);
}

CASE(read_plus_counts_its_data_and_not_its_holes)
{
    struct rdm1_nfs_reply r =
        reply_of(COMPOUND_REPLY(JOIN(WORDS(68, 0, 0, 3, 0, 0, 0), opaque(file_data(5)),
                                     WORDS(1, 0, 5, 0, 900), WORDS(0, 0, 905), opaque(file_data(2)))));

    assert_true(r.end.how == RDM1_NFS_COMPLETE && r.read_bytes == 7);
}

CASE(write_and_commit_give_the_verifier)
{
    struct rdm1_nfs_reply v3 =
        reply3_of(NFS3_WRITE, JOIN(WORDS(0, 1, 0, 11, 0, 0, 0, 0), post_op_attr(22), WORDS(512, 1, 7, 8)));
    struct rdm1_nfs_reply v4 = reply_of(COMPOUND_REPLY(WORDS(OP_WRITE, 0, 512, 1, 7, 8)));

    assert_true(v3.written_bytes == 512 && v3.committed == RDM1_NFS_DATA_SYNC && v3.write_verifier != 0);
    assert_true(v4.written_bytes == 512 && v4.committed == RDM1_NFS_DATA_SYNC);
    assert_int_equal(v4.write_verifier, v3.write_verifier);
    assert_int_equal(reply3_of(21, WORDS(0, 0, 0, 7, 8)).write_verifier, v3.write_verifier);
    assert_int_not_equal(reply_of(COMPOUND_REPLY(WORDS(5, 0, 7, 9))).write_verifier, v3.write_verifier);
}

CASE(test_stateid_gives_its_first_error_and_succeeds)
{
    struct rdm1_nfs_reply r = reply_of(COMPOUND_REPLY(WORDS(55, 0, 3, 0, 10025, 10011)));

    assert_true(r.stateid_status == RDM1_NFS4ERR_BAD_STATEID && r.status == 0 && r.failed_operation == 0);
}

CASE(io_limits_come_from_fsinfo_and_from_attributes)
{
    struct rdm1_nfs_reply v3 =
        reply3_of(19, JOIN(WORDS(0), post_op_attr(1), WORDS(8192, 1, 1, 4096), file_data(32)));
    /* type, size, filehandle, maxread, maxwrite and mode */
    struct bytes values = JOIN(WORDS(1, 0, 77), opaque(TEXT("a handle")), WORDS(0, 8192, 0, 4096, 0644));
    struct rdm1_nfs_reply v4 =
        reply_of(COMPOUND_REPLY(JOIN(WORDS(OP_GETATTR, 0, 2, 0xc0080012, 2), opaque(values))));

    assert_true(v3.max_read == 8192 && v3.max_write == 4096);
    assert_true(v4.max_read == 8192 && v4.max_write == 4096);
}

CASE(a_failure_is_read_whether_or_not_its_arm_follows)
{
    struct rdm1_nfs_reply lax = reply3_of(NFS3_WRITE, WORDS(RDM1_NFS3ERR_JUKEBOX));
    struct bytes failed = rpc_reply(WORDS(10052, 0, 1, OP_SEQUENCE, 10052));

    assert_true(lax.status == 10008 && lax.failed_operation == 0 &&
                lax.end.how == RDM1_NFS_LACKS_FAILURE_ARM);
    assert_true(reply_of(failed).failed_operation == OP_SEQUENCE && !reply_of(failed).has_sequence);
    assert_int_equal(rdm1_nfs_read_reply(cut(failed, 28), NULL, &version4, RDM1_RPC_UNPROTECTED).status,
                     10052);
    assert_end(reply_of(rpc_failure(RDM1_RPC_GARBAGE_ARGS)).end, RDM1_NFS_COMPLETE, 0, 24);
    assert_end(reply_of(rpc_failure(RDM1_RPC_PROG_MISMATCH)).end, RDM1_NFS_LACKS_FAILURE_ARM, 0, 24);
}

CASE(results_that_end_early_give_the_operation_and_the_byte)
{
    struct bytes rpc = COMPOUND_REPLY(WORDS(OP_PUTFH, 0), WORDS(OP_ACCESS, 0, 1, 1));

    assert_end(reply_of(first(rpc, 60)).end, RDM1_NFS_ENDS_EARLY, OP_ACCESS, 60);
    assert_end(reply_of(first(rpc, 52)).end, RDM1_NFS_ENDS_EARLY, OP_ACCESS, 52);
    assert_end(reply_of(first(rpc, 48)).end, RDM1_NFS_ENDS_EARLY, 0, 48);
}

/* Lists each leaf that is no number or padding, with a star if it is DDP-eligible. */
static void list_leaf(void *context, const struct rdm1_nfs_leaf *leaf)
{
    static const char *const names[RDM1_NFS_OPAQUE_BODY + 1] = {[RDM1_NFS_UNKNOWN] = "unknown",
                                                                [RDM1_NFS_FILE_HANDLE] = "handle",
                                                                [RDM1_NFS_FILE_DATA] = "data",
                                                                [RDM1_NFS_CREDENTIAL] = "credential",
                                                                [RDM1_NFS_OPAQUE_BODY] = "body"};
    const char **text = context;

    if (names[leaf->type])
        *text = scratch_printf("%s%s%s %u+%u; ", *text, names[leaf->type], leaf->ddp_eligible ? "*" : "",
                               leaf->at, leaf->size);
}

static const char *leaves_of(struct rdm1_span message, const struct rdm1_message *header)
{
    const char *text = "";

    rdm1_nfs_visit_call(message, header, list_leaf, &text);
    return text;
}

CASE(leaves_show_data_beyond_the_capture_and_none_that_went_by_chunk)
{
    struct rdm1_message m = decoded(CALL(1, .reads = read_entry(WRITE3_DATA, 1, 5), .rpc = write3(5)));

    assert_string_equal(leaves_of(cut(JOIN(write3(4096), file_data(4096)), 100), NULL),
                        "handle 44+8; data* 72+4096; ");
    assert_string_equal(leaves_of(rdm1_payload(&m), &m), "handle 44+8; ");
}

CASE(bytes_after_a_stray_chunk_or_the_arguments_are_unknown)
{
    struct rdm1_message m = decoded(CALL(1, .reads = read_entry(48, 1, 4), .rpc = read3(1)));

    assert_string_equal(leaves_of(rdm1_payload(&m), &m), "handle 44+4; unknown 48+16; ");
    assert_string_equal(leaves_of(whole(JOIN(getattr3(), WORDS(1))), NULL), "handle 44+8; unknown 52+4; ");
    assert_string_equal(leaves_of(whole(rpc_call(NFSACL, 3, 1, WORDS(1, 2))), NULL), "unknown 40+8; ");
}

CASE(leaves_cover_what_gss_adds)
{
    struct bytes handle = opaque(TEXT("a handle"));

    assert_string_equal(leaves_of(whole(with_gss(2, rpc_call(NFS, 3, 1, with_integrity(handle)))), NULL),
                        "handle 72+8; credential 84+10; ");
    assert_string_equal(leaves_of(whole(with_gss(3, rpc_call(NFS, 3, 1, handle))), NULL), "body 64+8; ");
}
