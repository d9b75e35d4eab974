/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compound.h"

#include <string.h>
#include <unistd.h>

#define MACHINE_NAME "rdm1link"

enum {
    AUTH_SYS_MAX_GROUPS = 16,
    NF4DIR = 2,
    NF4LNK = 5,
    FATTR4_MODE = 33,
    OPEN4_SHARE_ACCESS_BOTH = 3,
    OPEN4_SHARE_DENY_NONE = 0,
    OPEN4_CREATE = 1,
    GUARDED4 = 1,
    CLAIM_NULL = 0,
};

const struct rdm1_procedure compound_procedure = {RDM1_NFS_PROGRAM, 4, RDM1_NFS4_COMPOUND, 0};

static const uint8_t zeros[NFS4_STATEID_SIZE];

static void put_words(GByteArray *call, const uint32_t *words, size_t count)
{
    uint8_t bytes[XDR_WORD];

    for (size_t i = 0; i < count; i++) {
        xdr_store32(bytes, words[i]);
        g_byte_array_append(call, bytes, sizeof bytes);
    }
}

#define PUT(call, ...)                                                                                       \
    put_words(call, (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / XDR_WORD)

static void put_hyper(GByteArray *call, uint64_t value)
{
    PUT(call, (uint32_t)(value >> 32), (uint32_t)value);
}

/* If `bytes` is NULL, writes only the length: the part of a reduced data item that stays inline. */
static void put_opaque(GByteArray *call, const void *bytes, size_t size)
{
    PUT(call, (uint32_t)size);
    if (!bytes)
        return;
    g_byte_array_append(call, bytes, (guint)size);
    g_byte_array_append(call, zeros, (guint)(xdr_round_up(size) - size));
}

static void put_string(GByteArray *call, const char *text)
{
    put_opaque(call, text, strlen(text));
}

/* Writes a fattr4 that holds only the mode. */
static void put_mode(GByteArray *call, uint32_t mode)
{
    PUT(call, 2, 0, 1U << (FATTR4_MODE - 32), XDR_WORD, mode);
}

static void put_credential(GByteArray *call)
{
    g_autoptr(GByteArray) body = g_byte_array_new();
    int count = MAX(getgroups(0, NULL), 0);
    gid_t *groups = g_new0(gid_t, (size_t)count + 1);

    count = getgroups(count, groups);
    count = CLAMP(count, 0, AUTH_SYS_MAX_GROUPS);
    PUT(body, 0);
    put_string(body, MACHINE_NAME);
    PUT(body, geteuid(), getegid(), (uint32_t)count);
    put_words(body, groups, (size_t)count);
    g_free(groups);
    PUT(call, RDM1_AUTH_SYS);
    put_opaque(call, body->data, body->len);
}

GByteArray *compound_new(uint32_t minor_version)
{
    GByteArray *call = g_byte_array_new();

    PUT(call, 0, RDM1_RPC_CALL, RDM1_RPC_VERSION, compound_procedure.program, compound_procedure.version,
        compound_procedure.number);
    put_credential(call);
    PUT(call, RDM1_AUTH_NONE, 0);
    put_string(call, ""); /* the tag */
    PUT(call, minor_version, 0);
    return call;
}

void compound_add(GByteArray *call, enum rdm1_nfs_operation operation)
{
    uint32_t arguments = rdm1_rpc_read_call((struct rdm1_span){call->data, call->len, call->len}).arguments;
    uint8_t *count = call->data + arguments + 2 * XDR_WORD;

    xdr_store32(count, xdr_load32(count) + 1);
    PUT(call, operation);
}

GByteArray *compound_at(const struct nfs_handle *handle)
{
    GByteArray *call = compound_new(0);

    compound_add(call, handle->size > 0 ? RDM1_OP_PUTFH : RDM1_OP_PUTROOTFH);
    if (handle->size > 0)
        put_opaque(call, handle->bytes, handle->size);
    return call;
}

void compound_add_named(GByteArray *call, enum rdm1_nfs_operation operation, const char *name, size_t length)
{
    compound_add(call, operation);
    put_opaque(call, name, length);
}

void compound_add_get_limits(GByteArray *call)
{
    compound_add(call, RDM1_OP_GETATTR);
    PUT(call, 1, 1U << RDM1_FATTR4_MAXREAD | 1U << RDM1_FATTR4_MAXWRITE);
}

void compound_add_create(GByteArray *call, const char *name, const char *target)
{
    compound_add(call, RDM1_OP_CREATE);
    PUT(call, target ? NF4LNK : NF4DIR);
    if (target)
        put_string(call, target);
    put_string(call, name);
    put_mode(call, target ? 0777 : 0700);
}

void compound_add_read(GByteArray *call, uint64_t offset, uint32_t count)
{
    compound_add(call, RDM1_OP_READ);
    g_byte_array_append(call, zeros, NFS4_STATEID_SIZE);
    put_hyper(call, offset);
    PUT(call, count);
}

void compound_add_write(GByteArray *call, uint64_t offset, const uint8_t *data, uint32_t size)
{
    compound_add(call, RDM1_OP_WRITE);
    g_byte_array_append(call, zeros, NFS4_STATEID_SIZE);
    put_hyper(call, offset);
    PUT(call, RDM1_NFS_UNSTABLE);
    put_opaque(call, data, size);
}

void compound_add_readdir(GByteArray *call, uint64_t cookie, const uint8_t *verifier, uint32_t max_count)
{
    compound_add(call, RDM1_OP_READDIR);
    put_hyper(call, cookie);
    g_byte_array_append(call, verifier, NFS4_VERIFIER_SIZE);
    PUT(call, max_count, max_count, 0);
}

void compound_add_setclientid(GByteArray *call, const char *client)
{
    compound_add(call, RDM1_OP_SETCLIENTID);
    g_byte_array_append(call, zeros, NFS4_VERIFIER_SIZE);
    put_string(call, client);
    /*
     * No callback can reach this address, so the server grants no delegation that would have to be returned.
     */
    PUT(call, RDM1_TRANSIENT_PROGRAMS);
    put_string(call, "tcp");
    put_string(call, "0.0.0.0.0.0");
    PUT(call, 0);
}

void compound_add_setclientid_confirm(GByteArray *call, uint64_t client_id, const uint8_t *verifier)
{
    compound_add(call, RDM1_OP_SETCLIENTID_CONFIRM);
    put_hyper(call, client_id);
    g_byte_array_append(call, verifier, NFS4_VERIFIER_SIZE);
}

void compound_add_open_create(GByteArray *call, uint64_t client_id, uint32_t owner, const char *name)
{
    compound_add(call, RDM1_OP_OPEN);
    PUT(call, 0, OPEN4_SHARE_ACCESS_BOTH, OPEN4_SHARE_DENY_NONE);
    put_hyper(call, client_id);
    PUT(call, sizeof owner, owner, OPEN4_CREATE, GUARDED4);
    put_mode(call, 0600);
    PUT(call, CLAIM_NULL);
    put_string(call, name);
}

void compound_add_open_confirm(GByteArray *call, const uint8_t *stateid, uint32_t seqid)
{
    compound_add(call, RDM1_OP_OPEN_CONFIRM);
    g_byte_array_append(call, stateid, NFS4_STATEID_SIZE);
    PUT(call, seqid);
}

void compound_add_close(GByteArray *call, const uint8_t *stateid, uint32_t seqid)
{
    compound_add(call, RDM1_OP_CLOSE);
    PUT(call, seqid);
    g_byte_array_append(call, stateid, NFS4_STATEID_SIZE);
}

bool compound_reply_open(struct compound_reply *reply, struct rdm1_span rpc)
{
    uint32_t results = rdm1_rpc_read_reply(rpc).results;

    *reply = (struct compound_reply){.cursor = {rpc.bytes, rpc.captured, results}};
    reply->status = xdr_next(&reply->cursor);
    xdr_skip_opaque(&reply->cursor); /* the tag */
    reply->remaining = xdr_next(&reply->cursor);
    return results > 0 && xdr_inside(&reply->cursor);
}

bool compound_reply_enter(struct compound_reply *reply, enum rdm1_nfs_operation operation)
{
    while (reply->remaining > 0) {
        uint32_t found = xdr_next(&reply->cursor);
        uint32_t status = xdr_next(&reply->cursor);

        reply->remaining--;
        if (!xdr_inside(&reply->cursor) || status != RDM1_NFS_OK)
            return false;
        if (found != RDM1_OP_PUTFH && found != RDM1_OP_PUTROOTFH)
            return found == (uint32_t)operation;
    }
    return false;
}

const uint8_t *compound_reply_bytes(struct compound_reply *reply, uint32_t size)
{
    uint64_t start = reply->cursor.at;

    reply->cursor.at += xdr_round_up(size);
    return xdr_inside(&reply->cursor) ? reply->cursor.bytes + start : NULL;
}

uint64_t compound_reply_hyper(struct compound_reply *reply)
{
    uint64_t high = xdr_next(&reply->cursor);

    return high << 32 | xdr_next(&reply->cursor);
}

bool compound_reply_handle(struct compound_reply *reply, struct nfs_handle *handle)
{
    uint32_t size = compound_reply_enter(reply, RDM1_OP_GETFH) ? xdr_next(&reply->cursor) : 0;
    const uint8_t *bytes = compound_reply_bytes(reply, size);

    if (!bytes || size == 0 || size > sizeof handle->bytes)
        return false;
    handle->size = size;
    memcpy(handle->bytes, bytes, size);
    return true;
}

bool compound_reply_entry(struct compound_reply *reply, uint64_t *cookie, struct rdm1_span *name)
{
    if (!xdr_next(&reply->cursor))
        return false;
    *cookie = compound_reply_hyper(reply);
    name->length = name->captured = xdr_next(&reply->cursor);
    name->bytes = compound_reply_bytes(reply, name->length);

    uint64_t bitmap_words = xdr_next(&reply->cursor);
    reply->cursor.at += bitmap_words * XDR_WORD;
    xdr_skip_opaque(&reply->cursor);
    return xdr_inside(&reply->cursor);
}
