/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The header of an ONC RPC message (RFC 5531). */
#ifndef RDM1_CODEC_RPC_H
#define RDM1_CODEC_RPC_H

#include <stdbool.h>

#include "span.h"

enum {
    RDM1_RPC_VERSION = 2,
    RDM1_NFS_PROGRAM = 100003,
    /* Program numbers from here on are chosen at run time, as that of NFSv4's callback program is. */
    RDM1_TRANSIENT_PROGRAMS = 0x40000000
};

enum rdm1_rpc_type {
    RDM1_RPC_UNKNOWN = -1,
    RDM1_RPC_CALL = 0,
    RDM1_RPC_REPLY = 1
};

/* The first six values equal those of accept_stat. */
enum rdm1_rpc_status {
    RDM1_RPC_SUCCESS,
    RDM1_RPC_PROG_UNAVAIL,
    RDM1_RPC_PROG_MISMATCH,
    RDM1_RPC_PROC_UNAVAIL,
    RDM1_RPC_GARBAGE_ARGS,
    RDM1_RPC_SYSTEM_ERR,
    RDM1_RPC_MISMATCH,
    RDM1_RPC_AUTH_ERROR,
    RDM1_RPC_UNDEFINED_STATUS,
    RDM1_RPC_NO_STATUS, /* the bytes end before the status, or are not a reply */
};

enum rdm1_rpc_flavor {
    RDM1_AUTH_NONE = 0,
    RDM1_AUTH_SYS = 1,
    RDM1_RPCSEC_GSS = 6,
};

/* How RPCSEC_GSS (RFC 2203) protects a call's arguments, and the results in its reply. */
enum rdm1_rpc_protection {
    RDM1_RPC_UNPROTECTED, /* another flavor, or a service that leaves the body unchanged */
    /* The body is in the clear, after a length and a sequence number; a checksum follows. */
    RDM1_RPC_INTEGRITY,
    RDM1_RPC_PRIVACY,     /* the body is encrypted, or the service is not known */
    RDM1_RPC_GSS_CONTROL, /* the call creates or destroys a context, and has no arguments of its program */
};

enum rdm1_rpc_ending {
    RDM1_RPC_HEADER_COMPLETE,
    RDM1_RPC_HEADER_CUT,        /* the captured bytes end inside the header, and the message goes on */
    RDM1_RPC_HEADER_ENDS_EARLY, /* the message itself ends inside the header */
    RDM1_RPC_HEADER_UNKNOWN,    /* another msg_type or RPC version, or an undefined reply_stat */
};

/* An opaque_auth. Its body may reach past the captured bytes. */
struct rdm1_rpc_auth {
    uint32_t flavor;
    uint32_t at, length; /* the body's offset and length; `at` is 0 if the bytes end before the body */
};

struct rdm1_rpc_call {
    uint32_t xid, rpc_version;
    uint32_t program, version, procedure; /* 0 unless the RPC version is 2 and all three were captured */
    struct rdm1_rpc_auth credential, verifier;
    enum rdm1_rpc_ending ending;
    uint32_t arguments; /* the offset at which the header ends; 0 unless the header is complete */
    enum rdm1_rpc_protection protection;
    bool wrapped; /* `protection` is not RDM1_RPC_UNPROTECTED */
};

struct rdm1_rpc_reply {
    uint32_t xid;
    enum rdm1_rpc_status status;
    struct rdm1_rpc_auth verifier; /* only in an accepted reply */
    enum rdm1_rpc_ending ending;   /* how the header ends, up to and including the status */
    uint32_t results;              /* the offset at which the header ends after SUCCESS; otherwise 0 */
    /* The offset after the status, and the size of the mismatch_info or auth_stat that belongs there. */
    uint32_t details, details_size;
};

/* Each reads as far as the captured bytes go. */
struct rdm1_rpc_call rdm1_rpc_read_call(struct rdm1_span message);
struct rdm1_rpc_reply rdm1_rpc_read_reply(struct rdm1_span message);

/* A status's name, such as "GARBAGE_ARGS". */
const char *rdm1_rpc_status_name(enum rdm1_rpc_status status);

/* Whether a message starts with a record mark, which RPC uses only over TCP. */
bool rdm1_rpc_has_record_mark(struct rdm1_span message);

#endif
