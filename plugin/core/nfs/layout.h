/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The XDR of the arguments and results of every NFS procedure and operation, as tables. */
#ifndef RDM1_NFS_LAYOUT_H
#define RDM1_NFS_LAYOUT_H

#include "field.h"
#include "procedure.h"

/* The purpose of an operation. A COMPOUND is named after its first operation with the highest purpose. */
enum rdm1_nfs_purpose {
    RDM1_NFS_NAMES_SESSION = -4, /* SEQUENCE */
    RDM1_NFS_NAMES_FILE,         /* PUTFH and the others that only set or save the current file handle */
    RDM1_NFS_DESCRIBES_FILE,     /* GETATTR and GETFH */
    RDM1_NFS_LOOKS_UP,           /* LOOKUP and LOOKUPP */
    RDM1_NFS_ACTS,               /* any other operation; this is 0, so that the tables need not give it */
};

enum rdm1_nfs_io {
    RDM1_NFS_NO_IO,
    RDM1_NFS_IO_READ, /* READ_PLUS too */
    RDM1_NFS_IO_WRITE,
    RDM1_NFS_IO_COMMIT,
};

struct rdm1_nfs_layout {
    /* Both are NULL for an unknown operation. The results are the fields that follow a status of 0. */
    const struct rdm1_nfs_field *arguments, *results;
    /*
     * The fields that follow `failure_status`, or every error if that is 0. NULL if nothing follows an error.
     */
    const struct rdm1_nfs_field *failure;
    const char *argument_item, *result_item; /* the name of the DDP-eligible item, if there is one */
    uint32_t failure_status;
    enum rdm1_nfs_purpose purpose;
    enum rdm1_nfs_io io;
    bool has_limit;     /* an argument has the role RDM1_ROLE_LIMIT */
    bool may_take_long; /* the work grows with a range of the file, and is allowed to take minutes */
    bool sets_up_state; /* the operation establishes a client ID or a session */
};

/* Entry 0 of each table is empty, and stands for every number that is not known. */
extern const struct rdm1_nfs_layout rdm1_nfs2_layouts[RDM1_NFS2_PROCEDURES],
    rdm1_nfs3_layouts[RDM1_NFS3_PROCEDURES], rdm1_nfs4_layouts[RDM1_NFS4_OPERATIONS],
    rdm1_nfs4_callback_layouts[RDM1_NFS4_CALLBACK_OPERATIONS], rdm1_nfs4_illegal_layout;

/* The layouts of one version of NFS, or of the callback program. */
struct rdm1_nfs_table {
    const struct rdm1_nfs_layout *layouts;
    uint32_t count;
    bool compound;
};

static inline struct rdm1_nfs_table rdm1_nfs_table(const struct rdm1_procedure *procedure)
{
    if (procedure->program != RDM1_NFS_PROGRAM)
        return (struct rdm1_nfs_table){rdm1_nfs4_callback_layouts, RDM1_NFS4_CALLBACK_OPERATIONS, true};
    if (procedure->version == 4)
        return (struct rdm1_nfs_table){rdm1_nfs4_layouts, RDM1_NFS4_OPERATIONS, true};
    if (procedure->version == 3)
        return (struct rdm1_nfs_table){rdm1_nfs3_layouts, RDM1_NFS3_PROCEDURES, false};
    return (struct rdm1_nfs_table){rdm1_nfs2_layouts, RDM1_NFS2_PROCEDURES, false};
}

static inline const struct rdm1_nfs_layout *rdm1_nfs_table_entry(struct rdm1_nfs_table table, uint32_t code)
{
    if (code < table.count)
        return &table.layouts[code];
    return table.compound && code == RDM1_OP_ILLEGAL ? &rdm1_nfs4_illegal_layout : &table.layouts[0];
}

/* The layout of procedure or operation `code`. Never NULL. */
static inline const struct rdm1_nfs_layout *rdm1_nfs_layout(const struct rdm1_procedure *procedure,
                                                            uint32_t code)
{
    return rdm1_nfs_table_entry(rdm1_nfs_table(procedure), code);
}

#endif
