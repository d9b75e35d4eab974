/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Sends the NFSv4.0 calls of a case, retries them during the grace period, and decides whether an error fails
 * the case or aborts the run.
 */
#ifndef RDM1_LINK_CONFORM_NFS_CALL_H
#define RDM1_LINK_CONFORM_NFS_CALL_H

#include "link/rpc/compound.h"
#include "transaction.h"

enum nfs_purpose {
    /*
     * The call sets up the case or verifies its result. An RPC or NFS error means that --export cannot be
     * used.
     */
    NFS_PREPARES,
    /* The case tests this call. An error fails the case, unless the file system is full. */
    NFS_TESTS,
};

struct nfs_call {
    struct transaction transaction;
    enum nfs_purpose purpose;
    const char *what; /* a description of the step, static or interned; NULL for the case's own description */
    uint32_t handled_errors[2]; /* NFS errors that the caller handles itself */
    struct compound_reply reply;
};

typedef struct nfs_call nfs_call;
void nfs_call_clear(struct nfs_call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(nfs_call, nfs_call_clear)

/*
 * Sends the call, and repeats it while the server answers NFS4ERR_GRACE or NFS4ERR_DELAY. Returns true with
 * the reply's cursor inside the successful result of `operation`. On false, the case is over or was skipped,
 * or call->reply.status is one of call->handled_errors.
 */
bool nfs_call_run(struct trial *trial, struct nfs_call *call, enum rdm1_nfs_operation operation);
/*
 * Reads the result of a WRITE of `size` bytes. A short write is allowed, but a count of 0 or above `size`
 * fails the case.
 */
bool nfs_call_take_write_count(struct trial *trial, struct nfs_call *call, uint32_t size, uint32_t *written);
/* Fails the case if the caller has read past the end of the reply. Returns false if the case is over. */
bool nfs_call_check_whole(struct trial *trial, const struct nfs_call *call);
/*
 * Like nfs_call_check_whole, for use after the last result: the case also fails if the reply has bytes left
 * over.
 */
bool nfs_call_check_end(struct trial *trial, const struct nfs_call *call);

/*
 * If `status` is NFS4ERR_GRACE or NFS4ERR_DELAY, pauses and returns true: the caller should retry. *since
 * must be 0 before the first attempt. Aborts the run if the server keeps answering so for too long.
 */
bool nfs_call_wait(struct trial *trial, uint32_t status, int64_t *since);

/* Formats and interns a string, for use as nfs_call.what. */
const char *nfs_step(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
