/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads an NFS call or reply once, into a plain struct. Whatever the message does not hold, or the capture
 * does not show, is 0. A hash is never 0, and means nothing outside this process.
 */
#ifndef RDM1_NFS_SUMMARY_H
#define RDM1_NFS_SUMMARY_H

#include "body.h"

struct rdm1_nfs_call {
    struct rdm1_rpc_call rpc;
    /*
     * A COMPOUND is named for its first operation of the highest rdm1_nfs_purpose. A LOOKUP keeps the name
     * unless a later operation acts on the file that it found. If the walk is not complete, an operation that
     * only names the session or the file does not stand in for those that cannot be seen.
     */
    struct rdm1_procedure procedure;
    struct rdm1_nfs_end end;

    /* Five hashes. */
    uint64_t file_handle; /* the named operation's first, or the current one when that operation begins */
    /*
     * What a retry repeats: the named operation with its file handles, names and offsets. It is 0 unless the
     * operation was seen to its end, or a WRITE up to its data.
     */
    uint64_t work;
    uint64_t stateid; /* the `other` part of the call's first stateid */
    uint64_t session;
    uint64_t client_owner; /* of SETCLIENTID or EXCHANGE_ID, without the verifier */

    /* The first READ, READ_PLUS, WRITE or COMMIT. */
    uint64_t offset;
    enum rdm1_nfs_io io;
    uint32_t count;
    uint32_t stable;      /* a WRITE's enum rdm1_nfs_stable_how; FILE_SYNC in NFSv2 */
    uint64_t write_bytes; /* the file data of all its WRITEs, inline or by chunk */

    uint32_t slot, highest_slot; /* if has_sequence */
    bool has_sequence;           /* SEQUENCE or CB_SEQUENCE */
    bool may_take_long;          /* it holds COPY, CLONE, ALLOCATE, DEALLOCATE or WRITE_SAME */
    bool sets_up_state;          /* it holds an operation whose layout says so, such as CREATE_SESSION */
};

struct rdm1_nfs_reply {
    struct rdm1_rpc_reply rpc;
    struct rdm1_nfs_end end;
    uint32_t status;           /* of the procedure or the COMPOUND */
    uint32_t failed_operation; /* of a COMPOUND */
    uint32_t stateid_status;   /* the first error among TEST_STATEID's results */

    uint64_t read_bytes; /* the file data of its READs and READ_PLUSes, inline or by chunk; holes are none */
    uint64_t written_bytes;  /* the counts of its WRITEs, which NFSv2 does not give */
    uint64_t write_verifier; /* a hash, of the last WRITE's or COMMIT's */
    uint32_t committed;      /* the last WRITE's enum rdm1_nfs_stable_how, which NFSv2 does not give */

    uint32_t highest_slot, target_highest_slot, status_flags; /* if has_sequence */
    uint32_t max_requests; /* CREATE_SESSION's ca_maxrequests for the fore channel */
    uint64_t session;      /* a hash, of the ID that CREATE_SESSION or BIND_CONN_TO_SESSION returns */

    uint64_t max_read, max_write; /* FSINFO's rtmax and wtmax, or the attributes maxread and maxwrite */
    uint64_t file_handle;         /* a hash, of the first that it returns outside directory entries */
    uint64_t file_size; /* if has_file_size: of that file, or else of the file that the call acts on */

    bool eof; /* of the last READ or READ_PLUS */
    bool has_sequence, has_file_size;
};

/*
 * `message` is the RPC message as it was sent: the inline payload, or the contents of the position-zero or
 * Reply chunk. Its `length` must be that of the whole message, however little is captured. `header` is the
 * message's own RPC-over-RDMA header, or NULL if no item was taken out of the message.
 */
void rdm1_nfs_parse_call(struct rdm1_nfs_call *call, struct rdm1_span message,
                         const struct rdm1_message *header);
/* `procedure` and `protection` are the call's. For a reply without a call, give a zeroed procedure. */
void rdm1_nfs_parse_reply(struct rdm1_nfs_reply *reply, struct rdm1_span message,
                          const struct rdm1_message *header, const struct rdm1_procedure *procedure,
                          enum rdm1_rpc_protection protection);

/* The same two, where a copy of the result costs nothing that matters. */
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
