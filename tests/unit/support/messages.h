/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds RPC, NFS and RPC-over-RDMA messages from the RFCs, without the encoder that is under test. */
#ifndef RDM1_TESTS_MESSAGES_H
#define RDM1_TESTS_MESSAGES_H

#include "bytes.h"
#include "core/codec/message.h"

enum {
    GRANT = 32,
    /* The offset of every segment. */
    OFFSET = 0x10000,
    CALL_HEADER_SIZE = 40,
    REPLY_HEADER_SIZE = 24,
    FATTR3_SIZE = 84,
    /* The position of write3's data. */
    WRITE3_DATA = 72,
    NFS = 100003,
    NFSACL = 100227,
    CALLBACK = 0x40000000,
};

enum {
    NFS3_GETATTR = 1,
    NFS3_LOOKUP = 3,
    NFS3_READLINK = 5,
    NFS3_READ = 6,
    NFS3_WRITE = 7,
    NFS3_SYMLINK = 10,
    NFS3_READDIR = 16,
    NFS3_READDIRPLUS = 17,
};

enum {
    OP_ACCESS = 3,
    OP_CREATE = 6,
    OP_GETATTR = 9,
    OP_GETFH = 10,
    OP_LOOKUP = 15,
    OP_OPEN = 18,
    OP_PUTFH = 22,
    OP_PUTROOTFH = 24,
    OP_READ = 25,
    OP_READDIR = 26,
    OP_READLINK = 27,
    OP_RESTOREFH = 31,
    OP_SAVEFH = 32,
    OP_WRITE = 38,
    OP_SEQUENCE = 53,
    OP_UNDEFINED = 200,
};

/* An RPC message has the XID 0 until with_xid, or the header around it, gives it one. */
struct bytes with_xid(uint32_t xid, struct bytes rpc);
struct bytes rpc_call(uint32_t program, uint32_t version, uint32_t procedure, struct bytes arguments);
/* Returns the call with an RPCSEC_GSS credential for this service. */
struct bytes with_gss(uint32_t service, struct bytes call);
struct bytes rpc_reply(struct bytes results);
struct bytes rpc_failure(uint32_t accept_stat);
struct bytes opaque(struct bytes contents);

/*
 * These arguments and results end with the length word of their data item. The data goes in a chunk, or the
 * test appends it.
 */
struct bytes nfs3(uint32_t procedure, struct bytes after_handle);
struct bytes getattr3(void);
struct bytes getattr3_reply(void);
struct bytes read3(uint32_t count);
struct bytes read3_reply(uint32_t length);
struct bytes write3(uint32_t length);

#define COMPOUND(...) compound(ARGUMENTS(struct bytes, __VA_ARGS__))
#define COMPOUND_REPLY(...) compound_reply(ARGUMENTS(struct bytes, __VA_ARGS__))
struct bytes compound(const struct bytes *operations, size_t count);
struct bytes compound_reply(const struct bytes *results, size_t count);
struct bytes op_sequence(void);
struct bytes op_putfh(void);
struct bytes op_getattr(void);
struct bytes op_read(uint32_t count);
struct bytes op_read_result(uint32_t length);
struct bytes op_write(uint32_t length);

struct bytes segment(uint32_t handle, uint32_t length);
struct bytes read_entry(uint32_t position, uint32_t handle, uint32_t length);
/* Build a Write or Reply chunk: from encoded segments, or with a single segment. */
struct bytes chunk_of(struct bytes segments);
struct bytes chunk(uint32_t handle, uint32_t length);

struct header {
    uint32_t xid;
    uint32_t credit;  /* 0: GRANT */
    uint32_t version; /* 0: 1 */
    uint32_t proc;
    struct bytes reads, writes, reply;
    struct bytes rpc; /* the default is an NFSv3 GETATTR or its reply, unless `proc` is RDMA_NOMSG */
};

/*
 * Build a message in the xdr encoding. The first argument is the XID, and the others set members of struct
 * header by name.
 */
#define CALL(...) message((struct header){.xid = __VA_ARGS__}, RDM1_RPC_CALL)
#define REPLY(...) message((struct header){.xid = __VA_ARGS__}, RDM1_RPC_REPLY)
struct bytes message(struct header header, enum rdm1_rpc_type type);
struct bytes with_grant(uint32_t grant, struct bytes reply);
struct bytes err_chunk(uint32_t xid);
struct bytes err_vers(uint32_t xid, uint32_t version);

struct bytes framed(struct bytes body);
struct bytes private_data(uint32_t send_size, uint32_t receive_size, bool invalidate);

struct rdm1_message decoded(struct bytes body);

#endif
