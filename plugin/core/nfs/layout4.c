/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The operations of NFSv4.0 (RFC 7531), 4.1 (RFC 5662) and 4.2 (RFC 7863), with the extended attributes of
 * RFC 8276 and the delegation types of RFC 9754.
 */
#include "layout.h"
#include "notation.h"

/* clang-format off */
#define STATEID FIXED(STATEID_SEQID, 1), FIXED_AS(STATEID_OTHER, 3, STATEID)
#define CLIENTID FIXED(CLIENT_ID, 2)
#define SESSIONID FIXED_AS(SESSION_ID, 4, SESSION)
#define DEVICEID FIXED(DEVICE_ID, 4)
#define CLIENT_OWNER VERIFIER, OPAQUE_AS(CLIENT_OWNER, CLIENT_OWNER)
#define STATE_OWNER CLIENTID, OPAQUE(STATE_OWNER)
#define RANGE OFFSET, NUMBERS(2)
#define CHANGE_INFO NUMBERS(1), ATTRIBUTES(4)
#define FATTR4 WORDS_AS(BITMAP, ATTRIBUTE_MASK), OPAQUE_AS(ATTRIBUTE_VALUES, ATTRIBUTE_VALUES)
#define NETADDR OPAQUE(STRING), OPAQUE(NETWORK_ADDRESS)
#define NETLOC UNION(ARM(1, OPAQUE(NETWORK_ADDRESS)), ARM(2, OPAQUE(NETWORK_ADDRESS)), ARM(3, NETADDR))
#define CREATETYPE UNION(ARM(3, ATTRIBUTES(2)), ARM(4, ATTRIBUTES(2)), ARM(5, LINK_TEXT), DEFAULT_VOID)
#define LOCKER UNION(ARM(1, NUMBERS(1), STATEID, NUMBERS(1), STATE_OWNER), ARM(0, STATEID, NUMBERS(1)))
#define LOCK_DENIED NUMBERS(5), STATE_OWNER
#define CREATEHOW UNION(ARM(0, FATTR4), ARM(1, FATTR4), ARM(2, VERIFIER), ARM(3, VERIFIER, FATTR4))
#define OPENFLAG UNION(ARM_OF(1, createhow), DEFAULT_VOID)
#define OPEN_CLAIM UNION(ARM(0, NAME), ARM(1, NUMBERS(1)), ARM(2, STATEID, NAME), ARM(3, NAME), VOID_ARM(4), \
                         ARM(5, STATEID), VOID_ARM(6))
#define READ_DELEGATION STATEID, NUMBERS(1), NFSACE4
#define WRITE_DELEGATION STATEID, NUMBERS(1), UNION(ARM(1, NUMBERS(2)), ARM(2, NUMBERS(2))), NFSACE4
#define DELEGATION UNION(VOID_ARM(0), ARM(1, READ_DELEGATION), ARM_OF(2, write_delegation), \
                         ARM_OF(3, no_delegation), ARM(4, READ_DELEGATION), ARM_OF(5, write_delegation))
#define SEC_OID OPAQUE(OPAQUE_BODY)
#define SECINFO UNION(ARM(RDM1_RPCSEC_GSS, SEC_OID, NUMBERS(2)), DEFAULT_VOID)
#define CALLBACK_SEC_PARMS UNION(VOID_ARM(RDM1_AUTH_NONE), ARM(RDM1_AUTH_SYS, AUTHSYS_PARMS), \
                                 ARM(RDM1_RPCSEC_GSS, NUMBERS(1), OPAQUE(CREDENTIAL), OPAQUE(CREDENTIAL)))
#define STATE_PROTECT(ssv) UNION(VOID_ARM(0), ARM(1, BITMAP, BITMAP), ARM_OF(2, ssv))
#define IMPL_ID ARRAY(OPAQUE(STRING), OPAQUE(STRING), NFSTIME4)
#define RDMA_IRD WORDS_AS(NUMBER, NONE)
#define CHANNEL_ATTRS NUMBERS(6), RDMA_IRD, NUMBERS(6), RDMA_IRD /* fore, then back */
#define WRITE_RESPONSE ARRAY(STATEID), NUMBERS(3), VERIFIER
#define READ_PLUS_CONTENT UNION(ARM(0, NUMBERS(2), OPAQUE_AS(FILE_DATA, DATA)), ARM(1, NUMBERS(4)), DEFAULT_VOID)
#define NOTIFY ARRAY(BITMAP, OPAQUE(OPAQUE_BODY))

static const struct rdm1_nfs_field
    createhow[] = {CREATEHOW, END},
    write_delegation[] = {WRITE_DELEGATION, END},
    no_delegation[] = {UNION(ARM(1, NUMBERS(1)), ARM(2, NUMBERS(1)), DEFAULT_VOID), END},
    secinfo[] = {SECINFO, END},
    callback_sec_parms[] = {CALLBACK_SEC_PARMS, END},
    ssv_sp_parms[] = {BITMAP, BITMAP, ARRAY(SEC_OID), ARRAY(SEC_OID), NUMBERS(2), END},
    ssv_prot_info[] = {BITMAP, BITMAP, NUMBERS(4), ARRAY(OPAQUE(CREDENTIAL)), END},
    netloc[] = {NETLOC, END},
    read_plus_content[] = {READ_PLUS_CONTENT, END},
    referring_call_list[] = {FIXED(SESSION_ID, 4), ARRAY(NUMBERS(2)), END},
    write_response[] = {WRITE_RESPONSE, END};

/*
 * A maxcount is a LIMIT only where Linux sizes its reply buffer by it, so that a healthy client always offers
 * enough room.
 */
const struct rdm1_nfs_layout rdm1_nfs4_layouts[RDM1_NFS4_OPERATIONS] = {
    [RDM1_OP_ACCESS] = {FIELDS(NUMBERS(1)), .results = FIELDS(NUMBERS(2))},
    [RDM1_OP_CLOSE] = {FIELDS(NUMBERS(1), STATEID), .results = FIELDS(STATEID)},
    [RDM1_OP_COMMIT] = {FIELDS(OFFSET, COUNT), FIELDS(WRITE_VERIFIER), .io = RDM1_NFS_IO_COMMIT},
    [RDM1_OP_CREATE] = {FIELDS(CREATETYPE, NAME, FATTR4), FIELDS(CHANGE_INFO, BITMAP), .argument_item = "link text"},
    [RDM1_OP_DELEGPURGE] = {FIELDS(CLIENTID), .results = VOID},
    [RDM1_OP_DELEGRETURN] = {FIELDS(STATEID), .results = VOID},
    [RDM1_OP_GETATTR] = {FIELDS(BITMAP), FIELDS(FATTR4), .purpose = RDM1_NFS_DESCRIBES_FILE},
    [RDM1_OP_GETFH] = {VOID, FIELDS(HANDLE), .purpose = RDM1_NFS_DESCRIBES_FILE},
    [RDM1_OP_LINK] = {FIELDS(NAME), .results = FIELDS(CHANGE_INFO)},
    [RDM1_OP_LOCK] = {FIELDS(NUMBERS(2), RANGE, LOCKER), FIELDS(STATEID),
                      .failure = FIELDS(LOCK_DENIED), .failure_status = RDM1_NFS4ERR_DENIED},
    [RDM1_OP_LOCKT] = {FIELDS(NUMBERS(1), RANGE, STATE_OWNER), VOID,
                       .failure = FIELDS(LOCK_DENIED), .failure_status = RDM1_NFS4ERR_DENIED},
    [RDM1_OP_LOCKU] = {FIELDS(NUMBERS(2), STATEID, RANGE), .results = FIELDS(STATEID)},
    [RDM1_OP_LOOKUP] = {FIELDS(NAME), VOID, .purpose = RDM1_NFS_LOOKS_UP},
    [RDM1_OP_LOOKUPP] = {VOID, VOID, .purpose = RDM1_NFS_LOOKS_UP},
    [RDM1_OP_NVERIFY] = {FIELDS(FATTR4), .results = VOID},
    [RDM1_OP_OPEN] = {FIELDS(NUMBERS(3), STATE_OWNER, OPENFLAG, OPEN_CLAIM),
                      .results = FIELDS(STATEID, CHANGE_INFO, NUMBERS(1), BITMAP, DELEGATION)},
    [RDM1_OP_OPENATTR] = {FIELDS(NUMBERS(1)), .results = VOID},
    [RDM1_OP_OPEN_CONFIRM] = {FIELDS(STATEID, NUMBERS(1)), .results = FIELDS(STATEID)},
    [RDM1_OP_OPEN_DOWNGRADE] = {FIELDS(STATEID, NUMBERS(3)), .results = FIELDS(STATEID)},
    [RDM1_OP_PUTFH] = {FIELDS(HANDLE), VOID, .purpose = RDM1_NFS_NAMES_FILE},
    [RDM1_OP_PUTPUBFH] = {VOID, VOID, .purpose = RDM1_NFS_NAMES_FILE},
    [RDM1_OP_PUTROOTFH] = {VOID, VOID, .purpose = RDM1_NFS_NAMES_FILE},
    [RDM1_OP_READ] = {FIELDS(STATEID, OFFSET, LIMIT), FIELDS(END_OF_FILE, DATA), .result_item = "data",
                      .io = RDM1_NFS_IO_READ, .has_limit = true},
    [RDM1_OP_READDIR] = {FIELDS(COOKIE, VERIFIER, NUMBERS(1), LIMIT, BITMAP),
                         FIELDS(VERIFIER, LIST(FIXED(COOKIE, 2), OPAQUE(NAME), BITMAP, OPAQUE(ATTRIBUTE_VALUES)),
                                NUMBERS(1)),
                         .has_limit = true},
    [RDM1_OP_READLINK] = {VOID, FIELDS(LINK_TEXT), .result_item = "link text"},
    [RDM1_OP_REMOVE] = {FIELDS(NAME), .results = FIELDS(CHANGE_INFO)},
    [RDM1_OP_RENAME] = {FIELDS(NAME, NAME), .results = FIELDS(CHANGE_INFO, CHANGE_INFO)},
    [RDM1_OP_RENEW] = {FIELDS(CLIENTID), .results = VOID},
    [RDM1_OP_RESTOREFH] = {VOID, VOID, .purpose = RDM1_NFS_NAMES_FILE},
    [RDM1_OP_SAVEFH] = {VOID, VOID, .purpose = RDM1_NFS_NAMES_FILE},
    [RDM1_OP_SECINFO] = {FIELDS(NAME), .results = FIELDS(ARRAY_OF(secinfo))},
    [RDM1_OP_SETATTR] = {FIELDS(STATEID, FATTR4), FIELDS(BITMAP), .failure = FIELDS(BITMAP)},
    [RDM1_OP_SETCLIENTID] = {FIELDS(CLIENT_OWNER, NUMBERS(1), NETADDR, NUMBERS(1)), FIELDS(CLIENTID, VERIFIER),
                             .failure = FIELDS(NETADDR), .failure_status = RDM1_NFS4ERR_CLID_INUSE,
                             .sets_up_state = true},
    [RDM1_OP_SETCLIENTID_CONFIRM] = {FIELDS(CLIENTID, VERIFIER), VOID, .sets_up_state = true},
    [RDM1_OP_VERIFY] = {FIELDS(FATTR4), .results = VOID},
    [RDM1_OP_WRITE] = {FIELDS(STATEID, OFFSET, STABLE, DATA), FIELDS(COUNT, STABLE, WRITE_VERIFIER),
                       .argument_item = "data", .io = RDM1_NFS_IO_WRITE},
    [RDM1_OP_RELEASE_LOCKOWNER] = {FIELDS(STATE_OWNER), .results = VOID},

    [RDM1_OP_BACKCHANNEL_CTL] = {FIELDS(NUMBERS(1), ARRAY_OF(callback_sec_parms)), .results = VOID},
    [RDM1_OP_BIND_CONN_TO_SESSION] = {FIELDS(SESSIONID, NUMBERS(2)), FIELDS(SESSIONID, NUMBERS(2)),
                                      .sets_up_state = true},
    [RDM1_OP_EXCHANGE_ID] = {FIELDS(CLIENT_OWNER, NUMBERS(1), STATE_PROTECT(ssv_sp_parms), IMPL_ID),
                             FIELDS(CLIENTID, NUMBERS(2), STATE_PROTECT(ssv_prot_info),
                                    FIXED(SERVER_OWNER, 2), OPAQUE(SERVER_OWNER), OPAQUE(SERVER_OWNER), IMPL_ID),
                             .sets_up_state = true},
    [RDM1_OP_CREATE_SESSION] = {FIELDS(CLIENTID, NUMBERS(2), CHANNEL_ATTRS, NUMBERS(1), ARRAY_OF(callback_sec_parms)),
                                FIELDS(SESSIONID, NUMBERS(2), CHANNEL_ATTRS), .sets_up_state = true},
    [RDM1_OP_DESTROY_SESSION] = {FIELDS(SESSIONID), .results = VOID},
    [RDM1_OP_FREE_STATEID] = {FIELDS(STATEID), .results = VOID},
    [RDM1_OP_GET_DIR_DELEGATION] = {FIELDS(NUMBERS(1), BITMAP, NUMBERS(6), BITMAP, BITMAP),
                                    .results = FIELDS(UNION(ARM(0, VERIFIER, STATEID, BITMAP, BITMAP, BITMAP),
                                                            ARM(1, NUMBERS(1))))},
    [RDM1_OP_GETDEVICEINFO] = {FIELDS(DEVICEID, NUMBERS(2), BITMAP), FIELDS(LAYOUT_BODY, BITMAP),
                               .failure = FIELDS(NUMBERS(1)), .failure_status = RDM1_NFS4ERR_TOOSMALL},
    [RDM1_OP_GETDEVICELIST] = {FIELDS(NUMBERS(2), COOKIE, VERIFIER),
                               .results = FIELDS(COOKIE, VERIFIER, ARRAY(DEVICEID), NUMBERS(1))},
    [RDM1_OP_LAYOUTCOMMIT] = {FIELDS(RANGE, NUMBERS(1), STATEID, OPTIONAL(NUMBERS(2)), OPTIONAL(NFSTIME4),
                                     LAYOUT_BODY),
                              .results = FIELDS(OPTIONAL(NUMBERS(2)))},
    [RDM1_OP_LAYOUTGET] = {FIELDS(NUMBERS(3), RANGE, NUMBERS(2), STATEID, NUMBERS(1)),
                           FIELDS(NUMBERS(1), STATEID, ARRAY(NUMBERS(5), LAYOUT_BODY)),
                           .failure = FIELDS(NUMBERS(1)), .failure_status = RDM1_NFS4ERR_LAYOUTTRYLATER},
    [RDM1_OP_LAYOUTRETURN] = {FIELDS(NUMBERS(3), UNION(ARM(1, RANGE, STATEID, OPAQUE(OPAQUE_BODY)), DEFAULT_VOID)),
                              .results = FIELDS(OPTIONAL(STATEID))},
    [RDM1_OP_SECINFO_NO_NAME] = {FIELDS(NUMBERS(1)), .results = FIELDS(ARRAY_OF(secinfo))},
    [RDM1_OP_SEQUENCE] = {FIELDS(SESSIONID, NUMBER_AS(4, SLOTS)), FIELDS(FIXED(SESSION_ID, 4), NUMBER_AS(5, SLOTS)),
                          .purpose = RDM1_NFS_NAMES_SESSION},
    [RDM1_OP_SET_SSV] = {FIELDS(OPAQUE(CREDENTIAL), OPAQUE(CREDENTIAL)), .results = FIELDS(OPAQUE(CREDENTIAL))},
    [RDM1_OP_TEST_STATEID] = {FIELDS(ARRAY(STATEID)), .results = FIELDS(ARRAY(NUMBER_AS(1, STATEID_STATUS)))},
    [RDM1_OP_WANT_DELEGATION] = {FIELDS(NUMBERS(1), UNION(ARM(1, NUMBERS(1)), VOID_ARM(4), VOID_ARM(6))),
                                 .results = FIELDS(DELEGATION)},
    [RDM1_OP_DESTROY_CLIENTID] = {FIELDS(CLIENTID), .results = VOID},
    [RDM1_OP_RECLAIM_COMPLETE] = {FIELDS(NUMBERS(1)), VOID, .sets_up_state = true},

    [RDM1_OP_ALLOCATE] = {FIELDS(STATEID, RANGE), VOID, .may_take_long = true},
    [RDM1_OP_COPY] = {FIELDS(STATEID, STATEID, OFFSET, RANGE, NUMBERS(2), ARRAY_OF(netloc)),
                      FIELDS(WRITE_RESPONSE, NUMBERS(2)),
                      .failure = FIELDS(NUMBERS(2)), .failure_status = RDM1_NFS4ERR_OFFLOAD_NO_REQS,
                      .may_take_long = true},
    [RDM1_OP_COPY_NOTIFY] = {FIELDS(STATEID, NETLOC), .results = FIELDS(NUMBERS(3), STATEID, ARRAY_OF(netloc))},
    [RDM1_OP_DEALLOCATE] = {FIELDS(STATEID, RANGE), VOID, .may_take_long = true},
    [RDM1_OP_IO_ADVISE] = {FIELDS(STATEID, RANGE, BITMAP), .results = FIELDS(BITMAP)},
    [RDM1_OP_LAYOUTERROR] = {FIELDS(RANGE, STATEID, ARRAY(DEVICEID, NUMBERS(2))), .results = VOID},
    [RDM1_OP_LAYOUTSTATS] = {FIELDS(RANGE, STATEID, NUMBERS(8), DEVICEID, LAYOUT_BODY), .results = VOID},
    [RDM1_OP_OFFLOAD_CANCEL] = {FIELDS(STATEID), .results = VOID},
    [RDM1_OP_OFFLOAD_STATUS] = {FIELDS(STATEID), .results = FIELDS(NUMBERS(2), WORDS_AS(NUMBER, NONE))},
    [RDM1_OP_READ_PLUS] = {FIELDS(STATEID, OFFSET, LIMIT), FIELDS(END_OF_FILE, ARRAY_OF(read_plus_content)),
                           .io = RDM1_NFS_IO_READ, .has_limit = true},
    [RDM1_OP_SEEK] = {FIELDS(STATEID, OFFSET, NUMBERS(1)), .results = FIELDS(NUMBERS(3))},
    [RDM1_OP_WRITE_SAME] = {FIELDS(STATEID, NUMBERS(1), OFFSET, NUMBERS(9), OPAQUE(FILE_DATA)),
                            write_response, .may_take_long = true},
    [RDM1_OP_CLONE] = {FIELDS(STATEID, STATEID, OFFSET, RANGE), VOID, .may_take_long = true},

    [RDM1_OP_GETXATTR] = {FIELDS(NAME), .results = FIELDS(OPAQUE(FILE_DATA))},
    [RDM1_OP_SETXATTR] = {FIELDS(NUMBERS(1), NAME, OPAQUE(FILE_DATA)), .results = FIELDS(CHANGE_INFO)},
    [RDM1_OP_LISTXATTRS] = {FIELDS(COOKIE, LIMIT), FIELDS(COOKIE, ARRAY(OPAQUE(NAME)), NUMBERS(1)),
                            .has_limit = true},
    [RDM1_OP_REMOVEXATTR] = {FIELDS(NAME), .results = FIELDS(CHANGE_INFO)},
};

const struct rdm1_nfs_layout rdm1_nfs4_callback_layouts[RDM1_NFS4_CALLBACK_OPERATIONS] = {
    [RDM1_OP_CB_GETATTR] = {FIELDS(HANDLE, BITMAP), .results = FIELDS(FATTR4)},
    [RDM1_OP_CB_RECALL] = {FIELDS(STATEID, NUMBERS(1), HANDLE), .results = VOID},
    [RDM1_OP_CB_LAYOUTRECALL] = {FIELDS(NUMBERS(3), UNION(ARM(1, HANDLE, RANGE, STATEID), ARM(2, ATTRIBUTES(4)),
                                                          VOID_ARM(3))),
                                 .results = VOID},
    [RDM1_OP_CB_NOTIFY] = {FIELDS(STATEID, HANDLE, NOTIFY), .results = VOID},
    [RDM1_OP_CB_PUSH_DELEG] = {FIELDS(HANDLE, DELEGATION), .results = VOID},
    [RDM1_OP_CB_RECALL_ANY] = {FIELDS(NUMBERS(1), BITMAP), .results = VOID},
    [RDM1_OP_CB_RECALLABLE_OBJ_AVAIL] = {FIELDS(NUMBERS(1), BITMAP), .results = VOID},
    [RDM1_OP_CB_RECALL_SLOT] = {FIELDS(NUMBERS(1)), .results = VOID},
    [RDM1_OP_CB_SEQUENCE] = {FIELDS(SESSIONID, NUMBER_AS(4, SLOTS), ARRAY_OF(referring_call_list)),
                             FIELDS(FIXED(SESSION_ID, 4), NUMBER_AS(4, SLOTS)), .purpose = RDM1_NFS_NAMES_SESSION},
    [RDM1_OP_CB_WANTS_CANCELLED] = {FIELDS(NUMBERS(2)), .results = VOID},
    [RDM1_OP_CB_NOTIFY_LOCK] = {FIELDS(HANDLE, STATE_OWNER), .results = VOID},
    [RDM1_OP_CB_NOTIFY_DEVICEID] = {FIELDS(NOTIFY), .results = VOID},
    [RDM1_OP_CB_OFFLOAD] = {FIELDS(HANDLE, STATEID, UNION(ARM_OF(RDM1_NFS_OK, write_response), DEFAULT(NUMBERS(2)))),
                            .results = VOID},
};

const struct rdm1_nfs_layout rdm1_nfs4_illegal_layout = {VOID, .results = VOID};
/* clang-format on */
