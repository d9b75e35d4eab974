/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Each procedure, operation and attribute is written out from its RFC. Every field that is not a number is
 * filled with a byte that encodes its type. The leaves must have those types, and the walk must end exactly
 * where the message does. At every length, a message that the capture cut must be distinguished from one that
 * ends early.
 */
#include "unit/support/unit.h"

#include "core/nfs/attributes.h"
#include "core/nfs/leaves.h"
#include "core/nfs/summary.h"

enum {
    MARK = 0x80, /* plus the type; no number begins with a byte this high */
    IO_ERROR = 5
};

static struct bytes marked(enum rdm1_nfs_type type, uint32_t size)
{
    return repeated(OCTETS(MARK + type), size);
}

#define N(words) repeated(WORDS(0x7f7f7f7f), words)
#define F(type, words) marked(RDM1_NFS_##type, 4 * (words))
#define V(type) opaque(marked(RDM1_NFS_##type, 5))
#define A(words) F(ATTRIBUTE, words)
#define W WORDS
#define J JOIN
#define NONE NO_BYTES
#define TWO(...) J(W(2), __VA_ARGS__, __VA_ARGS__)
#define LIST_OF(...) J(W(1), __VA_ARGS__, W(1), __VA_ARGS__, W(0))
#define FH V(FILE_HANDLE)
#define VERF F(VERIFIER, 2)
#define IDS J(F(UID, 1), F(GID, 1))

struct check {
    struct rdm1_span message;
    uint32_t end;
    bool typed; /* also check the leaves' types */
};

static void check_leaf(void *context, const struct rdm1_nfs_leaf *leaf)
{
    struct check *check = context;

    assert_int_equal(leaf->at, check->end);
    check->end += leaf->size;
    for (uint32_t at = leaf->at; at < leaf->at + leaf->captured; at++) {
        uint8_t byte = check->message.bytes[at];

        /* The RPC header's numbers are not marked, and an fattr4's bitmap has the bits of its values. */
        if (at < REPLY_HEADER_SIZE ||
            (leaf->type == RDM1_NFS_BITMAP && check->message.bytes[leaf->at] != MARK + RDM1_NFS_BITMAP))
            continue;
        if (leaf->type == RDM1_NFS_NUMBER)
            assert_true(byte < MARK || at % XDR_WORD != 0);
        else if (leaf->type == RDM1_NFS_PADDING)
            assert_int_equal(byte, 0);
        else if (check->typed)
            assert_int_equal(byte, MARK + leaf->type);
    }
}

/* `procedure` is NULL if the message is a call. */
static enum rdm1_nfs_ending ending_of(struct rdm1_span message, const struct rdm1_procedure *procedure,
                                      bool typed)
{
    struct check check = {message, 0, typed};
    struct rdm1_nfs_end end = procedure
                                  ? rdm1_nfs_read_reply(message, NULL, procedure, RDM1_RPC_UNPROTECTED).end
                                  : rdm1_nfs_read_call(message, NULL).end;

    if (procedure)
        rdm1_nfs_visit_reply(message, NULL, procedure, RDM1_RPC_UNPROTECTED, check_leaf, &check);
    else
        rdm1_nfs_visit_call(message, NULL, check_leaf, &check);
    assert_int_equal(check.end, message.length);
    assert_int_equal(end.at, end.how == RDM1_NFS_NOT_NFS ? 0 : message.captured);
    return end.how;
}

/*
 * Checks the message at every length. Its last `arm` bytes are the failure arm that follows an error status.
 */
static void assert_message(struct bytes bytes, const struct rdm1_procedure *procedure, uint32_t arm)
{
    assert_int_equal(ending_of(whole(bytes), procedure, true), RDM1_NFS_COMPLETE);
    for (uint32_t size = 0; size < bytes.size; size++) {
        enum rdm1_nfs_ending short_one = ending_of(whole(first(bytes, size)), procedure, false);

        assert_int_equal(ending_of(cut(bytes, size), procedure, true), RDM1_NFS_CUT);
        if (size >= bytes.size - arm)
            assert_int_equal(short_one, RDM1_NFS_LACKS_FAILURE_ARM);
        else if (short_one != RDM1_NFS_LACKS_DATA && short_one != RDM1_NFS_NOT_NFS)
            assert_int_equal(short_one, RDM1_NFS_ENDS_EARLY);
    }
}

static void assert_procedure(uint32_t version, uint32_t number, struct bytes arguments, struct bytes results,
                             struct bytes failure)
{
    const struct rdm1_procedure procedure = {NFS, version, number, 0};

    assert_message(rpc_call(NFS, version, number, arguments), NULL, 0);
    assert_message(rpc_reply(J(W(0), results)), &procedure, 0);
    assert_message(rpc_reply(J(W(IO_ERROR), failure)), &procedure, failure.size);
}

#define V2(name, number, arguments, results)                                                                 \
    CASE(nfs2_##name)                                                                                        \
    {                                                                                                        \
        assert_procedure(2, number, arguments, results, NONE);                                               \
    }
#define FH2 F(FILE_HANDLE, 8)
#define DIROP2 J(FH2, V(NAME))
#define FATTR2 J(N(1), A(2), IDS, N(1), A(11))
#define SATTR2 J(A(1), IDS, N(1), A(4))

V2(getattr, 1, FH2, FATTR2)
V2(setattr, 2, J(FH2, SATTR2), FATTR2)
V2(lookup, 4, DIROP2, J(FH2, FATTR2))
V2(readlink, 5, FH2, V(LINK_TEXT))
V2(read, 6, J(FH2, N(3)), J(FATTR2, V(FILE_DATA)))
V2(write, 8, J(FH2, N(3), V(FILE_DATA)), FATTR2)
V2(create, 9, J(DIROP2, SATTR2), J(FH2, FATTR2))
V2(remove, 10, DIROP2, NONE)
V2(rename, 11, J(DIROP2, DIROP2), NONE)
V2(link, 12, J(FH2, DIROP2), NONE)
V2(symlink, 13, J(DIROP2, V(LINK_TEXT), SATTR2), NONE)
V2(mkdir, 14, J(DIROP2, SATTR2), J(FH2, FATTR2))
V2(rmdir, 15, DIROP2, NONE)
V2(readdir, 16, J(FH2, F(COOKIE, 1), N(1)), J(LIST_OF(A(1), V(NAME), F(COOKIE, 1)), N(1)))
V2(statfs, 17, FH2, J(N(2), A(3)))

CASE(the_obsolete_procedures_of_nfs2_have_not_even_a_status)
{
    for (uint32_t number = 3; number <= 7; number += 4) {
        assert_message(rpc_call(NFS, 2, number, NONE), NULL, 0);
        assert_message(rpc_reply(NONE), &(struct rdm1_procedure){NFS, 2, number, 0}, 0);
    }
}

#define V3(name, ...)                                                                                        \
    CASE(nfs3_##name)                                                                                        \
    {                                                                                                        \
        assert_procedure(3, __VA_ARGS__);                                                                    \
    }
#define DIROP J(FH, V(NAME))
#define FATTR3 J(N(1), A(2), IDS, N(2), A(14))
#define POST J(W(1), FATTR3)
#define WCC J(W(1), N(2), A(4), POST)
#define SATTR3 J(W(1), A(1), W(1), F(UID, 1), W(1), F(GID, 1), W(1), N(2), W(2), A(2), W(1))
#define CREATED J(W(1), FH, POST, WCC)
#define ENTRY3 A(2), V(NAME), F(COOKIE, 2)

V3(getattr, 1, FH, FATTR3, NONE)
V3(setattr, 2, J(FH, SATTR3, W(1), A(2)), WCC, WCC)
V3(setattr_of_nothing, 2, J(FH, zeros(28)), W(0, 0), W(0, 0))
V3(lookup, 3, DIROP, J(FH, POST, POST), POST)
V3(access, 4, J(FH, N(1)), J(POST, N(1)), POST)
V3(readlink, 5, FH, J(POST, V(LINK_TEXT)), POST)
V3(read, 6, J(FH, N(3)), J(POST, N(2), V(FILE_DATA)), POST)
V3(write, 7, J(FH, N(4), V(FILE_DATA)), J(WCC, N(2), VERF), WCC)
V3(create, 8, J(DIROP, W(0), SATTR3), CREATED, WCC)
V3(guarded_create, 8, J(DIROP, W(1), SATTR3), W(0, 0, 0, 0), WCC)
V3(exclusive_create, 8, J(DIROP, W(2), VERF), CREATED, WCC)
V3(mkdir, 9, J(DIROP, SATTR3), CREATED, WCC)
V3(symlink, 10, J(DIROP, SATTR3, V(LINK_TEXT)), CREATED, WCC)
V3(mknod_of_a_device, 11, J(DIROP, W(4), SATTR3, A(2)), CREATED, WCC)
V3(mknod_of_a_fifo, 11, J(DIROP, W(7), SATTR3), CREATED, WCC)
V3(remove, 12, DIROP, WCC, WCC)
V3(rmdir, 13, DIROP, WCC, WCC)
V3(rename, 14, J(DIROP, DIROP), J(WCC, WCC), J(WCC, WCC))
V3(link, 15, J(FH, DIROP), J(POST, WCC), J(POST, WCC))
V3(readdir, 16, J(FH, F(COOKIE, 2), VERF, N(1)), J(POST, VERF, LIST_OF(ENTRY3), N(1)), POST)
V3(readdirplus, 17, J(FH, F(COOKIE, 2), VERF, N(2)), J(POST, VERF, LIST_OF(ENTRY3, POST, W(1), FH), N(1)),
   POST)
V3(fsstat, 18, FH, J(POST, A(12), N(1)), POST)
V3(fsinfo, 19, FH, J(POST, N(12)), POST)
V3(pathconf, 20, FH, J(POST, N(6)), POST)
V3(commit, 21, J(FH, N(3)), J(WCC, VERF), WCC)

static void assert_result(uint32_t program, uint32_t code, uint32_t status, struct bytes body)
{
    assert_message(rpc_reply(J(W(status), V(TAG), W(1, code, status), body)),
                   &(struct rdm1_procedure){program, 4, 1, code}, status ? body.size : 0);
}

static void assert_operation(uint32_t program, uint32_t code, struct bytes arguments, struct bytes results)
{
    assert_message(rpc_call(program, 4, 1, J(V(TAG), N(program == NFS ? 1 : 2), W(1, code), arguments)), NULL,
                   0);
    assert_result(program, code, 0, results);
    if (code != RDM1_OP_SETATTR)
        assert_result(program, code, IO_ERROR, NONE);
}

#define V4(name, ...)                                                                                        \
    CASE(nfs4_##name)                                                                                        \
    {                                                                                                        \
        assert_operation(NFS, __VA_ARGS__);                                                                  \
    }
#define CB(name, ...)                                                                                        \
    CASE(callback_##name)                                                                                    \
    {                                                                                                        \
        assert_operation(CALLBACK, __VA_ARGS__);                                                             \
    }
#define BITS J(W(2), F(BITMAP, 2))
#define FATTR4 J(W(2, 0, 0x12), opaque(J(A(1), V(PRINCIPAL)))) /* mode and owner */
#define SID J(F(STATEID_SEQID, 1), F(STATEID_OTHER, 3))
#define CLIENT F(CLIENT_ID, 2)
#define SESSION F(SESSION_ID, 4)
#define DEVICE F(DEVICE_ID, 4)
#define OWNER J(CLIENT, V(STATE_OWNER))
#define CINFO J(N(1), A(4))
#define ACE J(A(3), V(PRINCIPAL))
#define BODY V(OPAQUE_BODY)
#define NETADDR J(V(STRING), V(NETWORK_ADDRESS))
#define NETLOCS J(W(3, 1), V(NETWORK_ADDRESS), W(2), V(NETWORK_ADDRESS), W(3), NETADDR)
#define OPEN(how, claim) J(N(3), OWNER, how, claim)
#define OPENED(...) J(SID, CINFO, N(1), BITS, __VA_ARGS__)
#define SECINFO J(W(3, 1, 6), BODY, N(2), W(0))
#define AUTHSYS J(F(CREDENTIAL, 1), V(NETWORK_ADDRESS), IDS, W(2), F(GID, 2))
#define SEC_PARMS J(W(3, 0, 1), AUTHSYS, W(6), N(1), V(CREDENTIAL), V(CREDENTIAL))
#define IMPL_ID J(W(1), V(STRING), V(STRING), A(3))
#define EXCHANGE(...) J(VERF, V(CLIENT_OWNER), N(1), __VA_ARGS__, IMPL_ID)
#define EXCHANGED(...)                                                                                       \
    J(CLIENT, N(2), __VA_ARGS__, F(SERVER_OWNER, 2), V(SERVER_OWNER), V(SERVER_OWNER), IMPL_ID)
#define CHANNELS J(N(6), W(1), N(1), N(6), W(0))
#define WRITTEN J(W(1), SID, N(3), VERF)

V4(access, 3, N(1), N(2))
V4(close, 4, J(N(1), SID), SID)
V4(commit, 5, N(3), VERF)
V4(create_of_a_directory, 6, J(W(2), V(NAME), FATTR4), J(CINFO, BITS))
V4(create_of_a_device, 6, J(W(3), A(2), V(NAME), FATTR4), J(CINFO, BITS))
V4(create_of_a_link, 6, J(W(5), V(LINK_TEXT), V(NAME), FATTR4), J(CINFO, BITS))
V4(delegpurge, 7, CLIENT, NONE)
V4(delegreturn, 8, SID, NONE)
V4(getattr, 9, BITS, FATTR4)
V4(getfh, 10, NONE, FH)
V4(link, 11, V(NAME), CINFO)
V4(lock_of_a_new_owner, 12, J(N(6), W(1), N(1), SID, N(1), OWNER), SID)
V4(lock_of_a_known_owner, 12, J(N(6), W(0), SID, N(1)), SID)
V4(lockt, 13, J(N(5), OWNER), NONE)
V4(locku, 14, J(N(2), SID, N(4)), SID)
V4(lookup, 15, V(NAME), NONE)
V4(lookupp, 16, NONE, NONE)
V4(nverify, 17, FATTR4, NONE)
V4(open_by_name, 18, OPEN(W(0), J(W(0), V(NAME))), OPENED(W(0)))
V4(open_by_handle, 18, OPEN(W(0), W(4)), OPENED(W(1), SID, N(1), ACE))
V4(open_that_creates, 18, OPEN(J(W(1, 0), FATTR4), W(1, 2)), OPENED(W(2), SID, N(1), W(1), N(2), ACE))
V4(guarded_open, 18, OPEN(J(W(1, 1), FATTR4), J(W(3), V(NAME))), OPENED(W(5), SID, N(1), W(2), N(2), ACE))
V4(exclusive_open, 18, OPEN(J(W(1, 2), VERF), J(W(5), SID)), OPENED(W(4), SID, N(1), ACE))
V4(exclusive_open_with_attributes, 18, OPEN(J(W(1, 3), VERF, FATTR4), J(W(2), SID, V(NAME))),
   OPENED(W(3, 1), N(1)))
V4(open_of_an_earlier_delegation, 18, OPEN(W(0), W(6)), OPENED(W(3, 8)))
V4(openattr, 19, N(1), NONE)
V4(open_confirm, 20, J(SID, N(1)), SID)
V4(open_downgrade, 21, J(SID, N(3)), SID)
V4(putfh, 22, FH, NONE)
V4(putpubfh, 23, NONE, NONE)
V4(putrootfh, 24, NONE, NONE)
V4(read, 25, J(SID, N(3)), J(N(1), V(FILE_DATA)))
V4(readdir, 26, J(F(COOKIE, 2), VERF, N(2), BITS), J(VERF, LIST_OF(F(COOKIE, 2), V(NAME), FATTR4), N(1)))
V4(readlink, 27, NONE, V(LINK_TEXT))
V4(remove, 28, V(NAME), CINFO)
V4(rename, 29, J(V(NAME), V(NAME)), J(CINFO, CINFO))
V4(renew, 30, CLIENT, NONE)
V4(restorefh, 31, NONE, NONE)
V4(savefh, 32, NONE, NONE)
V4(secinfo, 33, V(NAME), SECINFO)
V4(setattr, 34, J(SID, FATTR4), BITS)
V4(setclientid, 35, J(VERF, V(CLIENT_OWNER), N(1), NETADDR, N(1)), J(CLIENT, VERF))
V4(setclientid_confirm, 36, J(CLIENT, VERF), NONE)
V4(verify, 37, FATTR4, NONE)
V4(write, 38, J(SID, N(3), V(FILE_DATA)), J(N(2), VERF))
V4(release_lockowner, 39, OWNER, NONE)
V4(backchannel_ctl, 40, J(N(1), SEC_PARMS), NONE)
V4(bind_conn_to_session, 41, J(SESSION, N(2)), J(SESSION, N(2)))
V4(exchange_id, 42, EXCHANGE(W(0)), EXCHANGED(W(0)))
V4(exchange_id_with_machine_credentials, 42, EXCHANGE(W(1), BITS, BITS), EXCHANGED(W(1), BITS, BITS))
V4(exchange_id_with_ssv, 42, EXCHANGE(W(2), BITS, BITS, TWO(BODY), TWO(BODY), N(2)),
   EXCHANGED(W(2), BITS, BITS, N(4), TWO(V(CREDENTIAL))))
V4(create_session, 43, J(CLIENT, N(2), CHANNELS, N(1), SEC_PARMS), J(SESSION, N(2), CHANNELS))
V4(destroy_session, 44, SESSION, NONE)
V4(free_stateid, 45, SID, NONE)
V4(get_dir_delegation, 46, J(N(1), BITS, N(6), BITS, BITS), J(W(0), VERF, SID, BITS, BITS, BITS))
V4(get_dir_delegation_in_vain, 46, J(N(1), W(0), N(6), W(0, 0)), J(W(1), N(1)))
V4(getdeviceinfo, 47, J(DEVICE, N(2), BITS), J(N(1), BODY, BITS))
V4(getdevicelist, 48, J(N(2), F(COOKIE, 2), VERF), J(F(COOKIE, 2), VERF, TWO(DEVICE), N(1)))
V4(layoutcommit, 49, J(N(5), SID, W(1), N(2), W(1), A(3), N(1), BODY), J(W(1), N(2)))
V4(layoutget, 50, J(N(9), SID, N(1)), J(N(1), SID, TWO(N(6), BODY)))
V4(layoutreturn_of_a_file, 51, J(N(3), W(1), N(4), SID, BODY), J(W(1), SID))
V4(layoutreturn_of_all, 51, J(N(3), W(3)), W(0))
V4(secinfo_no_name, 52, N(1), SECINFO)
V4(sequence, 53, J(SESSION, N(4)), J(SESSION, N(5)))
V4(set_ssv, 54, J(V(CREDENTIAL), V(CREDENTIAL)), V(CREDENTIAL))
V4(test_stateid, 55, TWO(SID), TWO(N(1)))
V4(want_delegation, 56, J(N(1), W(1), N(1)), J(W(1), SID, N(1), ACE))
V4(destroy_clientid, 57, CLIENT, NONE)
V4(reclaim_complete, 58, N(1), NONE)
V4(allocate, 59, J(SID, N(4)), NONE)
V4(copy, 60, J(SID, SID, N(8), NETLOCS), J(WRITTEN, N(2)))
V4(copy_notify, 61, J(SID, W(3), NETADDR), J(N(3), SID, NETLOCS))
V4(deallocate, 62, J(SID, N(4)), NONE)
V4(io_advise, 63, J(SID, N(4), BITS), BITS)
V4(layouterror, 64, J(N(4), SID, TWO(DEVICE, N(2))), NONE)
V4(layoutstats, 65, J(N(4), SID, N(8), DEVICE, N(1), BODY), NONE)
V4(offload_cancel, 66, SID, NONE)
V4(offload_status, 67, SID, J(N(2), W(1), N(1)))
V4(read_plus, 68, J(SID, N(3)), J(N(1), W(3, 0), N(2), V(FILE_DATA), W(1), N(4), W(9)))
V4(seek, 69, J(SID, N(3)), N(3))
V4(write_same, 70, J(SID, N(12), V(FILE_DATA)), WRITTEN)
V4(clone, 71, J(SID, SID, N(6)), NONE)
V4(getxattr, 72, V(NAME), V(FILE_DATA))
V4(setxattr, 73, J(N(1), V(NAME), V(FILE_DATA)), CINFO)
V4(listxattrs, 74, J(F(COOKIE, 2), N(1)), J(F(COOKIE, 2), TWO(V(NAME)), N(1)))
V4(removexattr, 75, V(NAME), CINFO)
V4(illegal, 10044, NONE, NONE)

CB(getattr, 3, J(FH, BITS), FATTR4)
CB(recall, 4, J(SID, N(1), FH), NONE)
CB(layoutrecall_of_a_file, 5, J(N(3), W(1), FH, N(4), SID), NONE)
CB(layoutrecall_of_a_file_system, 5, J(N(3), W(2), A(4)), NONE)
CB(layoutrecall_of_all, 5, J(N(3), W(3)), NONE)
CB(notify, 6, J(SID, FH, TWO(BITS, BODY)), NONE)
CB(push_deleg, 7, J(FH, W(1), SID, N(1), ACE), NONE)
CB(recall_any, 8, J(N(1), BITS), NONE)
CB(recallable_obj_avail, 9, J(N(1), BITS), NONE)
CB(recall_slot, 10, N(1), NONE)
CB(sequence, 11, J(SESSION, N(4), TWO(SESSION, TWO(N(2)))), J(SESSION, N(4)))
CB(wants_cancelled, 12, N(2), NONE)
CB(notify_lock, 13, J(FH, OWNER), NONE)
CB(notify_deviceid, 14, TWO(BITS, BODY), NONE)
CB(offload, 15, J(FH, SID, W(0), WRITTEN), NONE)
CB(offload_that_failed, 15, J(FH, SID, W(IO_ERROR), N(2)), NONE)
CB(illegal, 10044, NONE, NONE)

CASE(some_errors_of_nfs4_have_a_body)
{
    assert_result(NFS, 12, 10010, J(N(5), OWNER));
    assert_result(NFS, 13, 10010, J(N(5), OWNER));
    assert_result(NFS, 34, IO_ERROR, BITS);
    assert_result(NFS, 35, 10017, NETADDR);
    assert_result(NFS, 47, 10005, N(1));
    assert_result(NFS, 50, 10058, N(1));
    assert_result(NFS, 60, 10094, N(2));
}

CASE(the_usual_opening_of_a_compound_ends_like_any_other)
{
    assert_message(rpc_call(NFS, 4, 1, J(V(TAG), W(1, 3, 53), SESSION, N(4), W(22), FH, W(25), SID, N(3))),
                   NULL, 0);
    assert_message(
        rpc_reply(J(W(0), V(TAG), W(3, 53, 0), SESSION, N(5), W(22, 0, 25, 0), N(1), V(FILE_DATA))),
        &(struct rdm1_procedure){NFS, 4, 1, 25}, 0);
}

CASE(credentials_and_verifiers_have_types_too)
{
    struct bytes start = first(getattr3(), 24);

    assert_message(J(start, W(1), opaque(AUTHSYS), W(0, 0), FH), NULL, 0);
    assert_message(J(start, W(6), opaque(J(W(1, 0, 77, 1), V(CREDENTIAL))), W(6), V(CREDENTIAL), FH), NULL,
                   0);
    assert_message(J(start, W(3), V(CREDENTIAL), W(3), V(CREDENTIAL), FH), NULL, 0);
}

CASE(every_attribute_is_passed_in_the_order_of_its_bit)
{
    const struct bytes path = TWO(V(NAME)), acl = TWO(ACE);
    const struct bytes retention = J(A(2), W(1), A(3)), set_retention = J(A(1), W(1), A(2));
    /* clang-format off */
    const struct bytes values[] = {
        /* 0 */ BITS, N(1), N(1), A(2), N(2), N(1), N(1), A(1), A(4), N(1),
        /* 10 */ N(1), N(1), acl, N(1), A(1), N(1), N(1), N(1), N(1), FH,
        /* 20 */ A(2), A(2), A(2), A(2), J(path, TWO(TWO(V(NETWORK_ADDRESS)), path)), A(1), N(1), N(2), N(1), N(1),
        /* 30 */ N(2), N(2), V(STRING), A(1), N(1), A(1), V(PRINCIPAL), V(PRINCIPAL), A(2), A(2),
        /* 40 */ A(2), A(2), A(2), A(2), A(2), A(2), A(1), A(3), J(W(1), A(3)), A(3),
        /* 50 */ A(3), N(3), A(3), A(3), W(0), A(2), N(3), N(3), J(A(1), acl), J(A(1), acl),
        /* 60 */ A(4), J(N(2), V(STRING), V(STRING), A(4)), TWO(N(1)), J(N(1), BODY), TWO(N(1)), N(1), N(1),
        /* 67 */ J(N(2), path, TWO(TWO(N(1), BODY, V(NETWORK_ADDRESS)), path)), TWO(N(1), BITS, BODY), retention,
        /* 70 */ set_retention, retention, set_retention, A(2), A(2), BITS, N(1), N(1), A(2), N(1),
        /* 80 */ J(A(2), BODY), A(2), N(1), A(1), A(3), A(3), repeated(BITS, 5),
    };
    /* clang-format on */
    const uint32_t count = G_N_ELEMENTS(values);

    assert_null(rdm1_nfs_attribute_fields(count));
    for (uint32_t number = 0; number < count; number++)
        assert_result(
            NFS, OP_GETATTR, 0,
            J(W(number / 32 + 1), zeros(number / 32 * 4), W(1U << number % 32), opaque(values[number])));
    assert_result(NFS, OP_GETATTR, 0,
                  J(W(3, UINT32_MAX, UINT32_MAX, (1U << (count - 64)) - 1), opaque(joined(values, count))));
}

CASE(values_from_an_unknown_attribute_on_are_one_leaf)
{
    assert_result(NFS, OP_GETATTR, 0, J(W(4, 0, 2, 0, 1), opaque(J(A(1), F(ATTRIBUTE_VALUES, 3)))));
}

/* Returns the nesting depth of `fields`. Sets `*limit` if one of them has RDM1_ROLE_LIMIT. */
static uint32_t nesting_of(const struct rdm1_nfs_field *fields, bool *limit) /* NOLINT(misc-no-recursion) */
{
    uint32_t deepest = 0;

    for (const struct rdm1_nfs_field *field = fields; field && field->shape != RDM1_XDR_END; field++) {
        *limit |= field->role == RDM1_ROLE_LIMIT;
        for (const struct rdm1_nfs_arm *arm = field->arms; arm && arm->fields; arm++) {
            uint32_t depth = 1 + nesting_of(arm->fields, limit);
            deepest = MAX(deepest, depth);
        }
    }
    return deepest;
}

CASE(the_tables_fit_the_walk_and_agree_with_the_names)
{
    const struct rdm1_procedure programs[] = {
        {NFS, 2, 0, 0}, {NFS, 3, 0, 0}, {NFS, 4, 1, 0}, {CALLBACK, 4, 1, 0}};

    for (uint32_t code = 1; code < 100; code++) {
        bool limit = false;

        assert_in_range(nesting_of(rdm1_nfs_attribute_fields(code), &limit), 0, RDM1_NFS_MAX_NESTING);
        for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
            struct rdm1_procedure procedure = programs[i];
            const struct rdm1_nfs_layout *layout = rdm1_nfs_layout(&procedure, code);

            *(procedure.version == 4 ? &procedure.operation : &procedure.number) = code;
            assert_int_equal(layout->arguments && layout->results, rdm1_operation_name(&procedure) != NULL);
            limit = false;
            assert_in_range(nesting_of(layout->arguments, &limit), 0, RDM1_NFS_MAX_NESTING);
            assert_int_equal(layout->has_limit, limit);
            assert_in_range(nesting_of(layout->results, &limit), 0, RDM1_NFS_MAX_NESTING);
            assert_in_range(nesting_of(layout->failure, &limit), 0, RDM1_NFS_MAX_NESTING);
        }
    }
}
