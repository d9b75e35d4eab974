/* SPDX-License-Identifier: GPL-2.0-or-later */
/* NFSv4.0 calls within a case: waiting out the grace period, and whose fault an error is. */
#ifndef RDM1_LINK_CONFORM_NFS_CALL_H
#define RDM1_LINK_CONFORM_NFS_CALL_H

#include "link/rpc/compound.h"
#include "transaction.h"

enum nfs_purpose {
    /* The call prepares or checks the case. An RPC or NFS error means that --export cannot be used. */
    NFS_PREPARES,
    /*
     * The call is what the case tests. An error fails the case, unless it says that the file system is full.
     */
    NFS_TESTS,
};

struct nfs_call {
    struct transaction transaction;
    enum nfs_purpose purpose;
    const char *what;   /* the step in words, static or interned; NULL for the case's own description */
    uint32_t lawful[2]; /* NFS errors that the caller handles itself */
    struct compound_reply reply;
};

typedef struct nfs_call nfs_call;
void nfs_call_clear(struct nfs_call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(nfs_call, nfs_call_clear)

/*
 * Sends the call, again and again while the server says NFS4ERR_GRACE or NFS4ERR_DELAY. Returns true with the
 * reply's cursor inside the successful result of `operation`. Otherwise the case is over or was skipped, or
 * call->reply.status is one of call->lawful.
 */
bool nfs_call_run(struct trial *trial, struct nfs_call *call, enum rdm1_nfs_operation operation);
/*
 * Reads the result of a WRITE of `size` bytes. A short write is lawful, but the case fails on 0 or too many.
 */
bool nfs_call_take_write_count(struct trial *trial, struct nfs_call *call, uint32_t size, uint32_t *written);
/* Fails the case if the caller has read past the end of the reply. Returns false if the case is over. */
bool nfs_call_check_whole(struct trial *trial, const struct nfs_call *call);
/* As nfs_call_check_whole, after the last result; the case also fails if bytes are left over. */
bool nfs_call_check_end(struct trial *trial, const struct nfs_call *call);

/*
 * Pauses if the status asks for another try, and returns whether to make one. *since is 0 at first. The run
 * is aborted when the server keeps asking for too long.
 */
bool nfs_call_wait(struct trial *trial, uint32_t status, int64_t *since);

/* A formatted, interned string, for `what`. */
const char *nfs_step(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
