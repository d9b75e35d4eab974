/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "null.h"

#include "core/codec/xdr.h"

enum {
    RPC_MISMATCH = 0
};

static GByteArray *from_words(const uint32_t *words, size_t words_size, size_t size)
{
    size = MAX(words_size, xdr_round_up(size));

    uint8_t *bytes = g_malloc0(size);
    for (size_t i = 0; i < words_size / XDR_WORD; i++)
        xdr_store32(bytes + i * XDR_WORD, words[i]);
    return g_byte_array_new_take(bytes, size);
}

uint32_t rpc_first_xid(void)
{
    return (uint32_t)g_random_int_range(1 << 28, INT32_MAX);
}

GByteArray *rpc_null_call(uint32_t xid, uint32_t program, uint32_t version, size_t size)
{
    uint32_t words[] = {
        xid, RDM1_RPC_CALL, RDM1_RPC_VERSION, program, version, 0, RDM1_AUTH_NONE, 0, RDM1_AUTH_NONE, 0};

    return from_words(words, sizeof words, size);
}

GByteArray *rpc_accepted_reply(uint32_t xid, enum rdm1_rpc_status status)
{
    uint32_t words[] = {xid, RDM1_RPC_REPLY, RPC_MSG_ACCEPTED, RDM1_AUTH_NONE, 0, status};

    return from_words(words, sizeof words, 0);
}

GByteArray *rpc_answer(struct rdm1_span message)
{
    struct rdm1_rpc_call call = rdm1_rpc_read_call(message);

    if (message.length >= 3 * XDR_WORD && call.rpc_version != RDM1_RPC_VERSION) {
        uint32_t words[] = {call.xid,     RDM1_RPC_REPLY,   RPC_MSG_DENIED,
                            RPC_MISMATCH, RDM1_RPC_VERSION, RDM1_RPC_VERSION};
        return from_words(words, sizeof words, 0);
    }
    if (call.arguments == 0)
        return rpc_accepted_reply(call.xid, RDM1_RPC_GARBAGE_ARGS);
    return rpc_accepted_reply(call.xid, call.procedure == 0 ? RDM1_RPC_SUCCESS : RDM1_RPC_PROC_UNAVAIL);
}
