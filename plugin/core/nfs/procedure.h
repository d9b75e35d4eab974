/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Identifies the procedure of a call, and names procedures, operations and statuses. */
#ifndef RDM1_NFS_PROCEDURE_H
#define RDM1_NFS_PROCEDURE_H

#include <string.h>

#include "core/codec/rpc.h"
#include "numbers.h"

enum {
    RDM1_NAME_SIZE = 64
};

struct rdm1_procedure {
    uint32_t program; /* 0: unknown */
    uint32_t version, number;
    uint32_t operation; /* a COMPOUND's main operation; 0 for other procedures, or if it cannot be read */
};

/* Whether the procedure is the COMPOUND of NFSv4, or of its callback program. */
static inline bool rdm1_nfs_is_compound(const struct rdm1_procedure *procedure)
{
    if (procedure->number != RDM1_NFS4_COMPOUND)
        return false;
    if (procedure->program == RDM1_NFS_PROGRAM)
        return procedure->version == 4;
    /* RFC 7530 gives the callback program version 1, and RFC 8881 version 4. */
    return procedure->program >= RDM1_TRANSIENT_PROGRAMS &&
           (procedure->version == 1 || procedure->version == 4);
}

static inline bool rdm1_procedure_equal(const struct rdm1_procedure *a, const struct rdm1_procedure *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

/* Whether the procedure's results open with an NFS status. */
bool rdm1_procedure_has_status(const struct rdm1_procedure *procedure);

/* Formats a name such as "NFSv3 READ", "callback CB_RECALL" or "program 7 v1 procedure 2". Returns `name`. */
const char *rdm1_procedure_name(const struct rdm1_procedure *procedure, char name[RDM1_NAME_SIZE]);
/* The bare name of the procedure, or of a COMPOUND's main operation: "READ". NULL if it is not known. */
const char *rdm1_operation_name(const struct rdm1_procedure *procedure);
/* Formats a status as "NFS3ERR_NOENT", or as "NFS3ERR_1234" if it is not known. Returns `name`. */
const char *rdm1_nfs_status_name(const struct rdm1_procedure *procedure, uint32_t status,
                                 char name[RDM1_NAME_SIZE]);

#endif
