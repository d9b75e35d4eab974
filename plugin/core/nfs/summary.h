/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Parses an NFS call or reply once, into a plain struct. A member is 0 if the message lacks it or the capture
 * does not show it. A hash is never 0, and has no meaning outside this process.
 */
#ifndef RDM1_NFS_SUMMARY_H
#define RDM1_NFS_SUMMARY_H

#include "body.h"

struct rdm1_nfs_call {
    struct rdm1_rpc_call rpc;
    /*
     * A COMPOUND is named after its first operation with the highest rdm1_nfs_purpose. A LOOKUP keeps the
     * name unless a later operation acts on the file that it found. If the walk is incomplete, an operation
     * that only names the session or the file does not name the COMPOUND.
     */
    struct rdm1_procedure procedure;
    struct rdm1_nfs_end end;

    /* The next five members are hashes. */
    /* The main operation's first handle, or else the current handle when that operation begins. */
    uint64_t file_handle;
    /*
     * Identifies a request across its retries: the main operation with its file handles, names and offsets.
     * It is 0 unless the operation was captured to its end, or a WRITE up to its data.
     */
    uint64_t work;
    uint64_t stateid; /* the `other` part of the call's first stateid */
    uint64_t session;
    uint64_t client_owner; /* the owner in SETCLIENTID or EXCHANGE_ID, without the verifier */

    /* The next four members describe the first READ, READ_PLUS, WRITE or COMMIT. */
    uint64_t offset;
    enum rdm1_nfs_io io;
    uint32_t count;
    uint32_t stable;      /* a WRITE's enum rdm1_nfs_stable_how; FILE_SYNC in NFSv2 */
    uint64_t write_bytes; /* the file data of all the call's WRITEs, inline or by chunk */

    bool has_sequence;  /* SEQUENCE or CB_SEQUENCE */
    bool all_headers;   /* every byte of the message is a known field, and none is file data */
    bool has_limit;     /* an operation says how large its result may be */
    bool may_take_long; /* the call holds COPY, CLONE, ALLOCATE, DEALLOCATE or WRITE_SAME */
    bool sets_up_state; /* the call holds an operation such as CREATE_SESSION; see struct rdm1_nfs_layout */
};

struct rdm1_nfs_reply {
    struct rdm1_rpc_reply rpc;
    struct rdm1_nfs_end end;
    uint32_t status;           /* the status of the procedure or the COMPOUND */
    uint32_t failed_operation; /* the COMPOUND operation that failed */
    uint32_t stateid_status;   /* the first error among TEST_STATEID's results */
    uint32_t committed;        /* the last WRITE's enum rdm1_nfs_stable_how, which NFSv2 does not give */

    uint64_t read_bytes; /* the file data of all READs and READ_PLUSes, inline or by chunk, without holes */
    uint64_t written_bytes;  /* the sum of the WRITEs' counts, which NFSv2 does not give */
    uint64_t write_verifier; /* a hash of the last WRITE's or COMMIT's verifier */

    uint32_t highest_slot, target_highest_slot; /* valid if has_sequence */

    uint64_t max_read, max_write; /* FSINFO's rtmax and wtmax, or the attributes maxread and maxwrite */
    bool has_sequence;
    bool all_headers; /* as in a call */
};

/*
 * `message` is the RPC message as it was sent: the inline payload, or the contents of the position-zero or
 * Reply chunk. Its `length` must be that of the whole message, however little is captured. `header` is the
 * message's own RPC-over-RDMA header, or NULL if no item was taken out of the message.
 */
void rdm1_nfs_parse_call(struct rdm1_nfs_call *call, struct rdm1_span message,
                         const struct rdm1_message *header);
/* `procedure` and `protection` are the call's. For a reply without a call, pass a zeroed procedure. */
void rdm1_nfs_parse_reply(struct rdm1_nfs_reply *reply, struct rdm1_span message,
                          const struct rdm1_message *header, const struct rdm1_procedure *procedure,
                          enum rdm1_rpc_protection protection);

/* These two return the result by value, for callers to which the copy does not matter. */
static inline struct rdm1_nfs_call rdm1_nfs_read_call(struct rdm1_span message,
                                                      const struct rdm1_message *header)
{
    struct rdm1_nfs_call call;

    rdm1_nfs_parse_call(&call, message, header);
    return call;
}

static inline struct rdm1_nfs_reply rdm1_nfs_read_reply(struct rdm1_span message,
                                                        const struct rdm1_message *header,
                                                        const struct rdm1_procedure *procedure,
                                                        enum rdm1_rpc_protection protection)
{
    struct rdm1_nfs_reply reply;

    rdm1_nfs_parse_reply(&reply, message, header, procedure, protection);
    return reply;
}

#endif
