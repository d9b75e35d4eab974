/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Encodes the NFSv4.0 COMPOUND calls that ping and conform need (RFC 7530), and decodes their replies. No
 * I/O.
 */
#ifndef RDM1_LINK_RPC_COMPOUND_H
#define RDM1_LINK_RPC_COMPOUND_H

#include <glib.h>

#include "core/codec/xdr.h"
#include "core/nfs/procedure.h"

enum {
    NFS4_MAX_HANDLE = 128,
    NFS4_STATEID_SIZE = 16,
    NFS4_VERIFIER_SIZE = 8,
};

/* The statuses that core/nfs/numbers.h lacks. */
enum {
    NFS4ERR_FBIG = 27,
    NFS4ERR_NOSPC = 28,
    NFS4ERR_DQUOT = 69,
    NFS4ERR_NOTSUPP = 10004,
    NFS4ERR_BADTYPE = 10007,
    NFS4ERR_MINOR_VERS_MISMATCH = 10021,
};

struct nfs_handle {
    uint32_t size; /* 0 stands for the root */
    uint8_t bytes[NFS4_MAX_HANDLE];
};

/*
 * Returns a COMPOUND call with no operations, XID 0, and this process's user and groups as its AUTH_SYS
 * credential.
 */
GByteArray *compound_new(uint32_t minor_version);
/*
 * Returns a COMPOUND call of minor version 0 that starts with PUTFH, or with PUTROOTFH for an empty handle.
 */
GByteArray *compound_at(const struct nfs_handle *handle);

/*
 * Each compound_add function appends one operation. This one appends only the opcode; the caller appends the
 * arguments.
 */
void compound_add(GByteArray *call, enum rdm1_nfs_operation operation);
/*
 * Appends a LOOKUP or REMOVE. If `name` is NULL, only the name's length is appended, for a name in a Read
 * chunk.
 */
void compound_add_named(GByteArray *call, enum rdm1_nfs_operation operation, const char *name, size_t length);
/* Appends a GETATTR of maxread and maxwrite. */
void compound_add_get_limits(GByteArray *call);
/* Appends a CREATE of a symbolic link, or of a directory if `target` is NULL. */
void compound_add_create(GByteArray *call, const char *name, const char *target);
/*
 * READ and WRITE use the anonymous stateid. If `data` is NULL, the WRITE ends with its length, for data in a
 * Read chunk.
 */
void compound_add_read(GByteArray *call, uint64_t offset, uint32_t count);
void compound_add_write(GByteArray *call, uint64_t offset, const uint8_t *data, uint32_t size);
/* Appends a READDIR that requests no attributes. */
void compound_add_readdir(GByteArray *call, uint64_t cookie, const uint8_t *verifier, uint32_t max_count);

/*
 * NFSv4.0 can create a regular file only by OPEN, which needs a client ID. This client accepts no callbacks.
 */
void compound_add_setclientid(GByteArray *call, const char *client);
void compound_add_setclientid_confirm(GByteArray *call, uint64_t client_id, const uint8_t *verifier);
/* Appends a guarded, creating OPEN with seqid 0, for a new open-owner. The OPEN fails if the file exists. */
void compound_add_open_create(GByteArray *call, uint64_t client_id, uint32_t owner, const char *name);
void compound_add_open_confirm(GByteArray *call, const uint8_t *stateid, uint32_t seqid);
void compound_add_close(GByteArray *call, const uint8_t *stateid, uint32_t seqid);

struct compound_reply {
    struct xdr_cursor cursor;
    uint32_t status;    /* the COMPOUND's status */
    uint32_t remaining; /* the number of results that have not been read */
};

/* Returns false unless the RPC reply says SUCCESS and holds the start of COMPOUND's results. */
bool compound_reply_open(struct compound_reply *reply, struct rdm1_span rpc);
/*
 * Skips the result of PUTFH or PUTROOTFH, and moves into the next result. Returns false unless that is a
 * successful result of `operation`.
 */
bool compound_reply_enter(struct compound_reply *reply, enum rdm1_nfs_operation operation);
/* Returns the next `size` bytes and skips their XDR padding. Returns NULL if the reply is too short. */
const uint8_t *compound_reply_bytes(struct compound_reply *reply, uint32_t size);
uint64_t compound_reply_hyper(struct compound_reply *reply);
/* Reads the result of GETFH. */
bool compound_reply_handle(struct compound_reply *reply, struct nfs_handle *handle);
/*
 * Reads the next entry of a READDIR result. Returns false at the end of the list, or if the reply ends inside
 * the entry.
 */
bool compound_reply_entry(struct compound_reply *reply, uint64_t *cookie, struct rdm1_span *name);

extern const struct rdm1_procedure compound_procedure;

#endif
