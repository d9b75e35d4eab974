/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Procedures and operations are spelt as Wireshark spells them, so that one name serves in both places. */
#include "procedure.h"

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof(array)[0])

enum {
    FIRST_HIGH_STATUS = 10000,
    NFS4ERR_ACCESS = 13,
};

static const char *const nfs2[] = {"NULL", "GETATTR",    "SETATTR", "ROOT",   "LOOKUP",  "READLINK",
                                   "READ", "WRITECACHE", "WRITE",   "CREATE", "REMOVE",  "RENAME",
                                   "LINK", "SYMLINK",    "MKDIR",   "RMDIR",  "READDIR", "STATFS"};
static const char *const nfs3[] = {"NULL",   "GETATTR", "SETATTR",  "LOOKUP", "ACCESS",  "READLINK",
                                   "READ",   "WRITE",   "CREATE",   "MKDIR",  "SYMLINK", "MKNOD",
                                   "REMOVE", "RMDIR",   "RENAME",   "LINK",   "READDIR", "READDIRPLUS",
                                   "FSSTAT", "FSINFO",  "PATHCONF", "COMMIT"};
static const char *const nfs4[] = {"NULL", "COMPOUND"};
static const char *const operations[] = {[3] = "ACCESS",
                                         "CLOSE",
                                         "COMMIT",
                                         "CREATE",
                                         "DELEGPURGE",
                                         "DELEGRETURN",
                                         "GETATTR",
                                         "GETFH",
                                         "LINK",
                                         "LOCK",
                                         "LOCKT",
                                         "LOCKU",
                                         "LOOKUP",
                                         "LOOKUPP",
                                         "NVERIFY",
                                         "OPEN",
                                         "OPENATTR",
                                         "OPEN_CONFIRM",
                                         "OPEN_DOWNGRADE",
                                         "PUTFH",
                                         "PUTPUBFH",
                                         "PUTROOTFH",
                                         "READ",
                                         "READDIR",
                                         "READLINK",
                                         "REMOVE",
                                         "RENAME",
                                         "RENEW",
                                         "RESTOREFH",
                                         "SAVEFH",
                                         "SECINFO",
                                         "SETATTR",
                                         "SETCLIENTID",
                                         "SETCLIENTID_CONFIRM",
                                         "VERIFY",
                                         "WRITE",
                                         "RELEASE_LOCKOWNER",
                                         "BACKCHANNEL_CTL",
                                         "BIND_CONN_TO_SESSION",
                                         "EXCHANGE_ID",
                                         "CREATE_SESSION",
                                         "DESTROY_SESSION",
                                         "FREE_STATEID",
                                         "GET_DIR_DELEGATION",
                                         "GETDEVINFO",
                                         "GETDEVLIST",
                                         "LAYOUTCOMMIT",
                                         "LAYOUTGET",
                                         "LAYOUTRETURN",
                                         "SECINFO_NO_NAME",
                                         "SEQUENCE",
                                         "SET_SSV",
                                         "TEST_STATEID",
                                         "WANT_DELEG",
                                         "DESTROY_CLIENTID",
                                         "RECLAIM_COMPLETE",
                                         "ALLOCATE",
                                         "COPY",
                                         "COPY_NOTIFY",
                                         "DEALLOCATE",
                                         "IO_ADVISE",
                                         "LAYOUTERROR",
                                         "LAYOUTSTATS",
                                         "OFFLOAD_CANCEL",
                                         "OFFLOAD_STATUS",
                                         "READ_PLUS",
                                         "SEEK",
                                         "WRITE_SAME",
                                         "CLONE",
                                         "GETXATTR",
                                         "SETXATTR",
                                         "LISTXATTRS",
                                         "REMOVEXATTR"};
static const char *const callbacks[] = {
    [3] = "CB_GETATTR", "CB_RECALL",          "CB_LAYOUTRECALL",         "CB_NOTIFY",
    "CB_PUSH_DELEG",    "CB_RECALL_ANY",      "CB_RECALLABLE_OBJ_AVAIL", "CB_RECALL_SLOT",
    "CB_SEQUENCE",      "CB_WANTS_CANCELLED", "CB_NOTIFY_LOCK",          "CB_NOTIFY_DEVICEID",
    "CB_OFFLOAD"};
static const char *const acl2[] = {"NULL", "GETACL", "SETACL", "GETATTR", "ACCESS", "GETXATTRDIR"};
static const char *const acl3[] = {"NULL", "GETACL", "SETACL", "GETXATTRDIR"};
static const char *const mount[] = {"NULL",    "MNT",    "DUMP",      "UMNT",
                                    "UMNTALL", "EXPORT", "EXPORTALL", "PATHCONF"};
static const char *const nlm[] = {"NULL",        "TEST",         "LOCK",     "CANCEL",     "UNLOCK",
                                  "GRANTED",     "TEST_MSG",     "LOCK_MSG", "CANCEL_MSG", "UNLOCK_MSG",
                                  "GRANTED_MSG", "TEST_RES",     "LOCK_RES", "CANCEL_RES", "UNLOCK_RES",
                                  "GRANTED_RES", [20] = "SHARE", "UNSHARE",  "NM_LOCK",    "FREE_ALL"};
static const char *const nsm[] = {"NULL", "STAT", "MON", "UNMON", "UNMON_ALL", "SIMU_CRASH", "NOTIFY"};
static const char *const portmap[] = {"NULL", "SET", "UNSET", "GETPORT", "DUMP", "CALLIT"};
static const char *const rpcbind[] = {"NULL",     "SET",         "UNSET",       "GETADDR",     "DUMP",
                                      "BCAST",    "GETTIME",     "UADDR2TADDR", "TADDR2UADDR", "GETVERSADDR",
                                      "INDIRECT", "GETADDRLIST", "GETSTAT"};

/*
 * The statuses' names without their prefix. The versions agree on every number that they share, but for two
 * spellings.
 */
static const char *const low_statuses[] = {
    [1] = "PERM",      "NOENT",        [5] = "IO", "NXIO",
    [13] = "ACCES",    [17] = "EXIST", "XDEV",     "NODEV",
    "NOTDIR",          "ISDIR",        "INVAL",    [27] = "FBIG",
    "NOSPC",           [30] = "ROFS",  "MLINK",    [63] = "NAMETOOLONG",
    [66] = "NOTEMPTY", [69] = "DQUOT", "STALE",    "REMOTE"};
static const char *const high_statuses[] = {[1] = "BADHANDLE",
                                            "NOT_SYNC",
                                            "BAD_COOKIE",
                                            "NOTSUPP",
                                            "TOOSMALL",
                                            "SERVERFAULT",
                                            "BADTYPE",
                                            "DELAY",
                                            "SAME",
                                            "DENIED",
                                            "EXPIRED",
                                            "LOCKED",
                                            "GRACE",
                                            "FHEXPIRED",
                                            "SHARE_DENIED",
                                            "WRONGSEC",
                                            "CLID_INUSE",
                                            "RESOURCE",
                                            "MOVED",
                                            "NOFILEHANDLE",
                                            "MINOR_VERS_MISMATCH",
                                            "STALE_CLIENTID",
                                            "STALE_STATEID",
                                            "OLD_STATEID",
                                            "BAD_STATEID",
                                            "BAD_SEQID",
                                            "NOT_SAME",
                                            "LOCK_RANGE",
                                            "SYMLINK",
                                            "RESTOREFH",
                                            "LEASE_MOVED",
                                            "ATTRNOTSUPP",
                                            "NO_GRACE",
                                            "RECLAIM_BAD",
                                            "RECLAIM_CONFLICT",
                                            "BADXDR",
                                            "LOCKS_HELD",
                                            "OPENMODE",
                                            "BADOWNER",
                                            "BADCHAR",
                                            "BADNAME",
                                            "BAD_RANGE",
                                            "LOCK_NOTSUPP",
                                            "OP_ILLEGAL",
                                            "DEADLOCK",
                                            "FILE_OPEN",
                                            "ADMIN_REVOKED",
                                            "CB_PATH_DOWN",
                                            "BADIOMODE",
                                            "BADLAYOUT",
                                            "BAD_SESSION_DIGEST",
                                            "BADSESSION",
                                            "BADSLOT",
                                            "COMPLETE_ALREADY",
                                            "CONN_NOT_BOUND_TO_SESSION",
                                            "DELEG_ALREADY_WANTED",
                                            "BACK_CHAN_BUSY",
                                            "LAYOUTTRYLATER",
                                            "LAYOUTUNAVAILABLE",
                                            "NOMATCHING_LAYOUT",
                                            "RECALLCONFLICT",
                                            "UNKNOWN_LAYOUTTYPE",
                                            "SEQ_MISORDERED",
                                            "SEQUENCE_POS",
                                            "REQ_TOO_BIG",
                                            "REP_TOO_BIG",
                                            "REP_TOO_BIG_TO_CACHE",
                                            "RETRY_UNCACHED_REP",
                                            "UNSAFE_COMPOUND",
                                            "TOO_MANY_OPS",
                                            "OP_NOT_IN_SESSION",
                                            "HASH_ALG_UNSUPP",
                                            [74] = "CLIENTID_BUSY",
                                            "PNFS_IO_HOLE",
                                            "SEQ_FALSE_RETRY",
                                            "BAD_HIGH_SLOT",
                                            "DEADSESSION",
                                            "ENCR_ALG_UNSUPP",
                                            "PNFS_NO_LAYOUT",
                                            "NOT_ONLY_OP",
                                            "WRONG_CRED",
                                            "WRONG_TYPE",
                                            "DIRDELEG_UNAVAIL",
                                            "REJECT_DELEG",
                                            "RETURNCONFLICT",
                                            "DELEG_REVOKED",
                                            "PARTNER_NOTSUPP",
                                            "PARTNER_NO_AUTH",
                                            "UNION_NOTSUPP",
                                            "OFFLOAD_DENIED",
                                            "WRONG_LFS",
                                            "BADLABEL",
                                            "OFFLOAD_NO_REQS",
                                            "NOXATTR",
                                            "XATTR2BIG"};

static const struct program {
    const char *name;
    uint32_t number, first_version, last_version;
    const char *const *procedures;
    size_t count;
} programs[] = {
    {"NFS", RDM1_NFS_PROGRAM, 2, 2, nfs2, COUNT(nfs2)},
    {"NFS", RDM1_NFS_PROGRAM, 3, 3, nfs3, COUNT(nfs3)},
    {"NFS", RDM1_NFS_PROGRAM, 4, 4, nfs4, COUNT(nfs4)},
    {"NFSACL", 100227, 2, 2, acl2, COUNT(acl2)},
    {"NFSACL", 100227, 3, 3, acl3, COUNT(acl3)},
    {"MOUNT", 100005, 1, 3, mount, COUNT(mount)},
    {"NLM", 100021, 1, 4, nlm, COUNT(nlm)},
    {"STAT", 100024, 1, 1, nsm, COUNT(nsm)},
    {"Portmap", 100000, 1, 2, portmap, COUNT(portmap)},
    {"Portmap", 100000, 3, 4, rpcbind, COUNT(rpcbind)},
};

static const char *entry(const char *const *names, size_t count, uint32_t index)
{
    return index < count ? names[index] : NULL;
}

static bool is_callback(const struct rdm1_procedure *procedure)
{
    return procedure->program >= RDM1_TRANSIENT_PROGRAMS && procedure->number < COUNT(nfs4);
}

/* Looks up a program. For an unknown version, the result has the program's name and no procedures. */
static struct program program_of(const struct rdm1_procedure *procedure)
{
    struct program found = {0};

    for (const struct program *p = programs; p < programs + COUNT(programs); p++) {
        if (p->number != procedure->program)
            continue;
        if (procedure->version >= p->first_version && procedure->version <= p->last_version)
            return *p;
        found.name = p->name;
    }
    return found;
}

bool rdm1_procedure_has_status(const struct rdm1_procedure *procedure)
{
    if (procedure->program != RDM1_NFS_PROGRAM)
        return procedure->number != 0 && procedure->operation != 0;
    return procedure->number != 0 && (procedure->version != 2 || (procedure->number != RDM1_NFS2_ROOT &&
                                                                  procedure->number != RDM1_NFS2_WRITECACHE));
}

const char *rdm1_operation_name(const struct rdm1_procedure *procedure)
{
    bool callback = is_callback(procedure);

    if (procedure->operation == RDM1_OP_ILLEGAL)
        return callback ? "CB_ILLEGAL" : "ILLEGAL";
    if (procedure->operation != 0)
        return callback ? entry(callbacks, COUNT(callbacks), procedure->operation)
                        : entry(operations, COUNT(operations), procedure->operation);
    if (callback)
        return nfs4[procedure->number];

    struct program program = program_of(procedure);
    return entry(program.procedures, program.count, procedure->number);
}

const char *rdm1_procedure_name(const struct rdm1_procedure *procedure, char name[RDM1_NAME_SIZE])
{
    const char *program = program_of(procedure).name, *operation = rdm1_operation_name(procedure);

    if (procedure->program == 0)
        snprintf(name, RDM1_NAME_SIZE, "unknown");
    else if (is_callback(procedure))
        snprintf(name, RDM1_NAME_SIZE, "callback %s", operation ? operation : "COMPOUND");
    else if (program && operation)
        snprintf(name, RDM1_NAME_SIZE, "%sv%u %s", program, procedure->version, operation);
    else if (program && procedure->operation != 0)
        snprintf(name, RDM1_NAME_SIZE, "%sv%u operation %u", program, procedure->version,
                 procedure->operation);
    else if (program)
        snprintf(name, RDM1_NAME_SIZE, "%sv%u procedure %u", program, procedure->version, procedure->number);
    else
        snprintf(name, RDM1_NAME_SIZE, "program %u v%u procedure %u", procedure->program, procedure->version,
                 procedure->number);
    return name;
}

const char *rdm1_nfs_status_name(const struct rdm1_procedure *procedure, uint32_t status,
                                 char name[RDM1_NAME_SIZE])
{
    bool v4 = rdm1_nfs_is_compound(procedure);
    const char *prefix = v4 ? "NFS4ERR" : procedure->version == 2 ? "NFSERR" : "NFS3ERR";
    const char *word = status < FIRST_HIGH_STATUS
                           ? entry(low_statuses, COUNT(low_statuses), status)
                           : entry(high_statuses, COUNT(high_statuses), status - FIRST_HIGH_STATUS);

    if (v4 && status == NFS4ERR_ACCESS)
        word = "ACCESS";
    if (!v4 && status >= RDM1_NFS3ERR_JUKEBOX)
        word = status == RDM1_NFS3ERR_JUKEBOX ? "JUKEBOX" : NULL;
    if (word)
        snprintf(name, RDM1_NAME_SIZE, "%s_%s", prefix, word);
    else
        snprintf(name, RDM1_NAME_SIZE, "%s_%u", prefix, status);
    return name;
}
