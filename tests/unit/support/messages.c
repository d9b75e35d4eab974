/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "messages.h"

#include "core/codec/decode.h"

struct bytes with_xid(uint32_t xid, struct bytes rpc)
{
    return rpc.size >= 4 ? patched(rpc, 0, WORDS(xid)) : rpc;
}

struct bytes rpc_call(uint32_t program, uint32_t version, uint32_t procedure, struct bytes arguments)
{
    return JOIN(WORDS(0, 0, 2, program, version, procedure, 0, 0, 0, 0), arguments);
}

struct bytes with_gss(uint32_t service, struct bytes call)
{
    return JOIN(first(call, 24), WORDS(6), opaque(WORDS(1, 0, 77, service, 0)), after(call, 32));
}

struct bytes rpc_reply(struct bytes results)
{
    return JOIN(WORDS(0, 1, 0, 0, 0, 0), results);
}

struct bytes rpc_failure(uint32_t accept_stat)
{
    return WORDS(0, 1, 0, 0, 0, accept_stat);
}

struct bytes opaque(struct bytes contents)
{
    return JOIN(WORDS(contents.size), padded(contents));
}

struct bytes nfs3(uint32_t procedure, struct bytes after_handle)
{
    return rpc_call(NFS, 3, procedure, JOIN(opaque(TEXT("a handle")), after_handle));
}

struct bytes getattr3(void)
{
    return nfs3(NFS3_GETATTR, NO_BYTES);
}

struct bytes getattr3_reply(void)
{
    return rpc_reply(JOIN(WORDS(0), zeros(FATTR3_SIZE)));
}

struct bytes read3(uint32_t count)
{
    return nfs3(NFS3_READ, WORDS(0, 0, count));
}

struct bytes read3_reply(uint32_t length)
{
    return rpc_reply(WORDS(0, 0, length, 1, length));
}

struct bytes write3(uint32_t length)
{
    return nfs3(NFS3_WRITE, WORDS(0, 0, length, 2, length));
}

struct bytes compound(const struct bytes *operations, size_t count)
{
    return rpc_call(NFS, 4, 1,
                    JOIN(opaque(TEXT("tag")), WORDS(1, (uint32_t)count), joined(operations, count)));
}

struct bytes compound_reply(const struct bytes *results, size_t count)
{
    return rpc_reply(JOIN(WORDS(0), opaque(TEXT("tag")), WORDS((uint32_t)count), joined(results, count)));
}

struct bytes op_sequence(void)
{
    return JOIN(WORDS(OP_SEQUENCE), TEXT("sixteen of an ID"), WORDS(1, 0, 0, 0));
}

struct bytes op_putfh(void)
{
    return JOIN(WORDS(OP_PUTFH), opaque(TEXT("a handle")));
}

struct bytes op_getattr(void)
{
    return WORDS(OP_GETATTR, 2, 0x10011a, 0xb0a23a);
}

struct bytes op_read(uint32_t count)
{
    return JOIN(WORDS(OP_READ), zeros(16), WORDS(0, 0, count));
}

struct bytes op_read_result(uint32_t length)
{
    return WORDS(OP_READ, 0, 1, length);
}

struct bytes op_write(uint32_t length)
{
    return JOIN(WORDS(OP_WRITE), zeros(16), WORDS(0, 0, 2, length));
}

struct bytes segment(uint32_t handle, uint32_t length)
{
    return WORDS(handle, length, 0, OFFSET);
}

struct bytes read_entry(uint32_t position, uint32_t handle, uint32_t length)
{
    return JOIN(WORDS(1, position), segment(handle, length));
}

struct bytes chunk_of(struct bytes segments)
{
    return JOIN(WORDS(1, segments.size / 16), segments);
}

struct bytes chunk(uint32_t handle, uint32_t length)
{
    return chunk_of(segment(handle, length));
}

struct bytes message(struct header h, enum rdm1_rpc_type type)
{
    if (!h.rpc.data && h.proc != RDMA_NOMSG)
        h.rpc = type == RDM1_RPC_CALL ? getattr3() : getattr3_reply();
    return JOIN(WORDS(h.xid, h.version ? h.version : 1, h.credit ? h.credit : GRANT, h.proc),
                h.proc == RDMA_MSGP ? WORDS(4096, 1024) : NO_BYTES, h.reads, WORDS(0), h.writes, WORDS(0),
                h.reply.size > 0 ? h.reply : WORDS(0), with_xid(h.xid, h.rpc));
}

struct bytes with_grant(uint32_t grant, struct bytes reply)
{
    return patched(reply, 8, WORDS(grant));
}

struct bytes err_chunk(uint32_t xid)
{
    return WORDS(xid, 1, GRANT, 4, 2);
}

struct bytes err_vers(uint32_t xid, uint32_t version)
{
    return WORDS(xid, version, GRANT, 4, 1, 1, 1);
}

struct bytes framed(struct bytes body)
{
    return JOIN(TEXT("RDM1"), WORDS(body.size), body);
}

struct bytes private_data(uint32_t send_size, uint32_t receive_size, bool invalidate)
{
    return JOIN(WORDS(0xf6ab0e18), OCTETS(1, invalidate, send_size / 1024 - 1, receive_size / 1024 - 1));
}

struct rdm1_message decoded(struct bytes body)
{
    struct rdm1_message m;

    rdm1_decode(&m, body.data, body.size, body.size, RDM1_XDR);
    return m;
}
