/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "draft.h"

#include <string.h>

#include "core/codec/frame.h"
#include "core/codec/xdr.h"
#include "null.h"

enum {
    HANDLE = 0x1000,
    OFFSET = 0x10000,
    /* A segment count whose size in bytes wraps to 0 in a receiver that multiplies in 32 bits. */
    TOO_MANY_SEGMENTS = 1 << 28,
};

struct draft draft_call(const struct caller *caller, uint32_t xid, size_t size)
{
    GByteArray *rpc = rpc_null_call(xid, caller->program, caller->version, size);

    return (struct draft){rpcrdma_header(NULL, caller->credit, rpc), caller->encoding, rpc,
                          .fault = RULE_COUNT};
}

struct draft draft_reply(const struct offer *offer, uint32_t xid, uint32_t grant)
{
    GByteArray *rpc = rpc_accepted_reply(xid, RDM1_RPC_SUCCESS);

    return (struct draft){rpcrdma_header(offer, grant, rpc), offer->encoding, rpc, .fault = RULE_COUNT};
}

static void add_read(struct draft *d, enum rdm1_proc proc, uint32_t position, uint32_t length)
{
    d->header.proc = proc;
    d->read = (struct rdm1_read_entry){position, {HANDLE, length, OFFSET}};
    d->header.read_count = 1;
}

static void add_empty_write_chunk(struct draft *d)
{
    static const struct rdm1_write_chunk empty = {0};

    d->header.writes = &empty;
    d->header.write_count = 1;
}

void draft_make_error(struct draft *d, uint32_t code)
{
    d->header.proc = RDMA_ERROR;
    d->header.error_code = code;
    d->header.error_low = d->header.error_high = RPCRDMA_VERSION;
}

void draft_break_rule(struct draft *d, enum rdm1_rule_id rule)
{
    d->fault = rule;
    switch (rule) {
    case RULE_TRAILING_BYTES:
        /*
         * In XDR the payload of RDMA_MSG extends to the end of the message, so only a long call can have
         * trailing bytes.
         */
        if (d->encoding == RDM1_XDR)
            add_read(d, RDMA_NOMSG, 0, d->rpc->len);
        break;
    case RULE_COMPACT_POSITION_ZERO:
        add_read(d, RDMA_NOMSG, 0, d->rpc->len);
        break;
    case RULE_BAD_HEADER:
    case RULE_COMPACT_EMPTY_WRITE_CHUNK:
        add_empty_write_chunk(d);
        break;
    case RULE_MIXED_ENCODINGS:
        d->encoding = d->encoding == RDM1_XDR ? RDM1_COMPACT : RDM1_XDR;
        break;
    case RULE_BAD_VERSION:
        d->header.version = RPCRDMA_VERSION + 1;
        break;
    case RULE_RETIRED_PROC:
        d->header.proc = RDMA_MSGP;
        break;
    case RULE_XID_MISMATCH:
        xdr_store32(d->rpc->data, ~d->header.xid);
        break;
    case RULE_EMPTY_MESSAGE:
        d->header.proc = RDMA_NOMSG;
        break;
    case RULE_UNALIGNED_PAYLOAD:
        g_byte_array_append(d->rpc, (const uint8_t[]){0}, 1);
        break;
    case RULE_UNMATCHED_REPLY:
        g_byte_array_unref(d->rpc);
        d->rpc = rpc_accepted_reply(d->header.xid, RDM1_RPC_SUCCESS);
        break;
    case RULE_TRANSPORT_ERROR:
        add_read(d, RDMA_MSG, d->rpc->len, 4096);
        break;
    case RULE_BAD_ERROR_CODE:
        draft_make_error(d, ERR_CHUNK + 1);
        break;
    case RULE_ERROR_FROM_REQUESTER:
        draft_make_error(d, ERR_CHUNK);
        break;
    case RULE_UNALIGNED_POSITION:
        add_read(d, RDMA_MSG, RPC_NULL_CALL_SIZE - 2, 4096);
        break;
    case RULE_POSITION_OUT_OF_RANGE:
        add_read(d, RDMA_MSG, d->rpc->len + 4096, 4096);
        break;
    case RULE_POSITION_ZERO_IN_MSG:
        add_read(d, RDMA_MSG, 0, d->rpc->len);
        break;
    case RULE_UNALIGNED_CHUNK:
        add_read(d, RDMA_NOMSG, 0, RPC_NULL_CALL_SIZE + 1);
        break;
    default:
        break;
    }
}

/*
 * Applies the faults that the encoder cannot produce. The rest of the message stays valid, so a lax receiver
 * would accept it.
 */
static void corrupt_bytes(GByteArray *message, const struct draft *d)
{
    size_t first_count_at = RDM1_FIXED_SIZE + (d->encoding == RDM1_XDR ? 2 : 1) * XDR_WORD;
    guint whole = message->len;

    if (d->fault == RULE_BAD_HEADER)
        xdr_store32(message->data + first_count_at, TOO_MANY_SEGMENTS);
    if (d->fault == RULE_BAD_PROC)
        xdr_store32(message->data + RDM1_AT_PROC, RDMA_ERROR + 1);
    if (d->size > 0)
        g_byte_array_set_size(message, d->size);
    if (d->size > whole)
        memset(message->data + whole, 0, d->size - whole);
    if (d->fault == RULE_TRAILING_BYTES)
        g_byte_array_append(message, (const uint8_t *)"tail", XDR_WORD);
}

GByteArray *draft_build(struct draft *d)
{
    g_autoptr(GByteArray) rpc = d->rpc;

    if (!d->header.reads)
        d->header.reads = &d->read;
    d->header.payload_length = d->header.proc == RDMA_MSG || d->header.proc == RDMA_MSGP ? rpc->len : 0;

    GByteArray *message = rpcrdma_build(&d->header, d->encoding, rpc->data);
    corrupt_bytes(message, d);
    d->rpc = NULL;
    return message;
}

void draft_append_frame(GByteArray *out, const GByteArray *message, enum rdm1_rule_id fault)
{
    uint8_t prefix[RDM1_PREFIX_SIZE];

    rdm1_prefix_write(prefix, fault == RULE_FRAME_TOO_LONG ? UINT32_C(1) << 31 : message->len);
    if (fault == RULE_BAD_MAGIC)
        memset(prefix, 'X', XDR_WORD);
    g_byte_array_append(out, prefix, sizeof prefix);
    g_byte_array_append(out, message->data, fault == RULE_INCOMPLETE_FRAME ? message->len / 2 : message->len);
}

void draft_emit(GByteArray *out, struct draft *d)
{
    g_autoptr(GByteArray) message = draft_build(d);

    draft_append_frame(out, message, d->fault);
}
