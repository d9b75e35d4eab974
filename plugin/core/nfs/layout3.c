/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The procedures of NFSv2 (RFC 1094) and NFSv3 (RFC 1813). */
#include "layout.h"
#include "notation.h"

/* clang-format off */
#define HANDLE2 FIXED_AS(FILE_HANDLE, 8, FILE_HANDLE)
#define DIROPARGS2 HANDLE2, NAME
#define FATTR2 NUMBERS(1), ATTRIBUTES(2), UID, GID, NUMBERS(1), ATTRIBUTES(11)
#define SATTR2 ATTRIBUTES(1), UID, GID, NUMBERS(1), ATTRIBUTES(4)

const struct rdm1_nfs_layout rdm1_nfs2_layouts[RDM1_NFS2_PROCEDURES] = {
    [RDM1_NFS2_GETATTR] = {FIELDS(HANDLE2), .results = FIELDS(FATTR2)},
    [RDM1_NFS2_SETATTR] = {FIELDS(HANDLE2, SATTR2), .results = FIELDS(FATTR2)},
    [RDM1_NFS2_ROOT] = {VOID, .results = VOID},
    [RDM1_NFS2_LOOKUP] = {FIELDS(DIROPARGS2), .results = FIELDS(HANDLE2, FATTR2)},
    [RDM1_NFS2_READLINK] = {FIELDS(HANDLE2), FIELDS(LINK_TEXT), .result_item = "path"},
    [RDM1_NFS2_READ] = {FIELDS(HANDLE2, NUMBER_AS(1, OFFSET), LIMIT, NUMBERS(1)), FIELDS(FATTR2, DATA),
                        .result_item = "data", .io = RDM1_NFS_IO_READ, .has_limit = true},
    [RDM1_NFS2_WRITECACHE] = {VOID, .results = VOID},
    [RDM1_NFS2_WRITE] = {FIELDS(HANDLE2, NUMBERS(1), NUMBER_AS(1, OFFSET), NUMBERS(1), DATA), FIELDS(FATTR2),
                         .argument_item = "data", .io = RDM1_NFS_IO_WRITE},
    [RDM1_NFS2_CREATE] = {FIELDS(DIROPARGS2, SATTR2), .results = FIELDS(HANDLE2, FATTR2)},
    [RDM1_NFS2_REMOVE] = {FIELDS(DIROPARGS2), .results = VOID},
    [RDM1_NFS2_RENAME] = {FIELDS(DIROPARGS2, DIROPARGS2), .results = VOID},
    [RDM1_NFS2_LINK] = {FIELDS(HANDLE2, DIROPARGS2), .results = VOID},
    [RDM1_NFS2_SYMLINK] = {FIELDS(DIROPARGS2, LINK_TEXT, SATTR2), VOID, .argument_item = "path"},
    [RDM1_NFS2_MKDIR] = {FIELDS(DIROPARGS2, SATTR2), .results = FIELDS(HANDLE2, FATTR2)},
    [RDM1_NFS2_RMDIR] = {FIELDS(DIROPARGS2), .results = VOID},
    [RDM1_NFS2_READDIR] = {FIELDS(HANDLE2, FIXED_AS(COOKIE, 1, OFFSET), LIMIT),
                           FIELDS(LIST(ATTRIBUTES(1), OPAQUE(NAME), FIXED(COOKIE, 1)), NUMBERS(1)),
                           .has_limit = true},
    [RDM1_NFS2_STATFS] = {FIELDS(HANDLE2), .results = FIELDS(NUMBERS(2), ATTRIBUTES(3))},
};

#define FATTR3 NUMBERS(1), ATTRIBUTES(2), UID, GID, NUMBERS(2), ATTRIBUTES(14)
#define POST_OP_ATTR OPTIONAL(FATTR3)
#define PRE_OP_ATTR OPTIONAL(NUMBERS(2), ATTRIBUTES(4))
#define WCC_DATA PRE_OP_ATTR, POST_OP_ATTR
#define DIROPARGS3 HANDLE, NAME
#define SET_TIME UNION(VOID_ARM(0), ARM(2, ATTRIBUTES(2)), DEFAULT_VOID)
#define SATTR3 OPTIONAL(ATTRIBUTES(1)), OPTIONAL(UID), OPTIONAL(GID), OPTIONAL(NUMBERS(2)), SET_TIME, SET_TIME
#define CREATEHOW3 UNION(ARM_OF(0, sattr3), ARM_OF(1, sattr3), ARM(2, VERIFIER))
#define MKNODDATA3 UNION(ARM_OF(3, devicedata3), ARM_OF(4, devicedata3), ARM_OF(6, sattr3), ARM_OF(7, sattr3), \
                         DEFAULT_VOID)
#define ENTRY3 ATTRIBUTES(2), OPAQUE(NAME), FIXED(COOKIE, 2)

static const struct rdm1_nfs_field post_op_attr[] = {POST_OP_ATTR, END}, wcc_data[] = {WCC_DATA, END},
                                   created[] = {OPTIONAL(HANDLE), POST_OP_ATTR, WCC_DATA, END},
                                   renamed[] = {WCC_DATA, WCC_DATA, END}, linked[] = {POST_OP_ATTR, WCC_DATA, END},
                                   sattr3[] = {SATTR3, END}, devicedata3[] = {SATTR3, ATTRIBUTES(2), END},
                                   entryplus3[] = {ENTRY3, POST_OP_ATTR, OPTIONAL(OPAQUE(FILE_HANDLE)), END};

const struct rdm1_nfs_layout rdm1_nfs3_layouts[RDM1_NFS3_PROCEDURES] = {
    [RDM1_NFS3_GETATTR] = {FIELDS(HANDLE), .results = FIELDS(FATTR3)},
    [RDM1_NFS3_SETATTR] = {FIELDS(HANDLE, SATTR3, OPTIONAL(ATTRIBUTES(2))), wcc_data, .failure = wcc_data},
    [RDM1_NFS3_LOOKUP] = {FIELDS(DIROPARGS3), FIELDS(HANDLE, POST_OP_ATTR, POST_OP_ATTR), .failure = post_op_attr},
    [RDM1_NFS3_ACCESS] = {FIELDS(HANDLE, NUMBERS(1)), FIELDS(POST_OP_ATTR, NUMBERS(1)), .failure = post_op_attr},
    [RDM1_NFS3_READLINK] = {FIELDS(HANDLE), FIELDS(POST_OP_ATTR, LINK_TEXT), .failure = post_op_attr,
                            .result_item = "path"},
    [RDM1_NFS3_READ] = {FIELDS(HANDLE, OFFSET, LIMIT), FIELDS(POST_OP_ATTR, NUMBERS(1), END_OF_FILE, DATA),
                        .failure = post_op_attr, .result_item = "data", .io = RDM1_NFS_IO_READ, .has_limit = true},
    [RDM1_NFS3_WRITE] = {FIELDS(HANDLE, OFFSET, COUNT, STABLE, DATA),
                         FIELDS(WCC_DATA, COUNT, STABLE, WRITE_VERIFIER),
                         .failure = wcc_data, .argument_item = "data", .io = RDM1_NFS_IO_WRITE},
    [RDM1_NFS3_CREATE] = {FIELDS(DIROPARGS3, CREATEHOW3), created, .failure = wcc_data},
    [RDM1_NFS3_MKDIR] = {FIELDS(DIROPARGS3, SATTR3), created, .failure = wcc_data},
    [RDM1_NFS3_SYMLINK] = {FIELDS(DIROPARGS3, SATTR3, LINK_TEXT), created, .failure = wcc_data,
                           .argument_item = "path"},
    [RDM1_NFS3_MKNOD] = {FIELDS(DIROPARGS3, MKNODDATA3), created, .failure = wcc_data},
    [RDM1_NFS3_REMOVE] = {FIELDS(DIROPARGS3), wcc_data, .failure = wcc_data},
    [RDM1_NFS3_RMDIR] = {FIELDS(DIROPARGS3), wcc_data, .failure = wcc_data},
    [RDM1_NFS3_RENAME] = {FIELDS(DIROPARGS3, DIROPARGS3), renamed, .failure = renamed},
    [RDM1_NFS3_LINK] = {FIELDS(HANDLE, DIROPARGS3), linked, .failure = linked},
    [RDM1_NFS3_READDIR] = {FIELDS(HANDLE, COOKIE, VERIFIER, LIMIT),
                           FIELDS(POST_OP_ATTR, VERIFIER, LIST(ENTRY3), NUMBERS(1)),
                           .failure = post_op_attr, .has_limit = true},
    [RDM1_NFS3_READDIRPLUS] = {FIELDS(HANDLE, COOKIE, VERIFIER, NUMBERS(1), LIMIT),
                               FIELDS(POST_OP_ATTR, VERIFIER, LIST_OF(entryplus3), NUMBERS(1)),
                               .failure = post_op_attr, .has_limit = true},
    [RDM1_NFS3_FSSTAT] = {FIELDS(HANDLE), FIELDS(POST_OP_ATTR, ATTRIBUTES(12), NUMBERS(1)), .failure = post_op_attr},
    [RDM1_NFS3_FSINFO] = {FIELDS(HANDLE),
                          FIELDS(POST_OP_ATTR, NUMBER_AS(1, MAX_READ), NUMBERS(2), NUMBER_AS(1, MAX_WRITE), NUMBERS(8)),
                          .failure = post_op_attr},
    [RDM1_NFS3_PATHCONF] = {FIELDS(HANDLE), FIELDS(POST_OP_ATTR, NUMBERS(6)), .failure = post_op_attr},
    [RDM1_NFS3_COMMIT] = {FIELDS(HANDLE, OFFSET, COUNT), FIELDS(WCC_DATA, WRITE_VERIFIER), .failure = wcc_data,
                          .io = RDM1_NFS_IO_COMMIT},
};
/* clang-format on */
