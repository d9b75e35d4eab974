/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "null.h"

#include "core/codec/xdr.h"

enum {
    RPC_MISMATCH = 0,
    AT_REPLY_BODY = 3 * XDR_WORD,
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

/* Returns a cursor at the data after the status: a version range, or an auth_stat. */
static struct xdr_cursor after_status(struct rdm1_span reply, enum rdm1_rpc_status status)
{
    struct xdr_cursor cursor = {reply.bytes, reply.captured, AT_REPLY_BODY};

    /* Only an accepted reply has a verifier. */
    if (status <= RDM1_RPC_SYSTEM_ERR) {
        cursor.at += XDR_WORD;
        xdr_skip_opaque(&cursor);
    }
    cursor.at += XDR_WORD;
    return cursor;
}

static void append_versions(GString *out, struct xdr_cursor cursor)
{
    uint32_t low = xdr_next(&cursor);
    uint32_t high = xdr_next(&cursor);

    if (xdr_inside(&cursor))
        g_string_append_printf(out, ", only versions %u to %u", low, high);
}

static void append_auth_stat(GString *out, struct xdr_cursor cursor)
{
    static const char *const names[] = {"AUTH_OK",          "AUTH_BADCRED",      "AUTH_REJECTEDCRED",
                                        "AUTH_BADVERF",     "AUTH_REJECTEDVERF", "AUTH_TOOWEAK",
                                        "AUTH_INVALIDRESP", "AUTH_FAILED"};
    uint32_t stat = xdr_next(&cursor);

    if (xdr_inside(&cursor) && stat < G_N_ELEMENTS(names))
        g_string_append_printf(out, ", as %s", names[stat]);
    else if (xdr_inside(&cursor))
        g_string_append_printf(out, ", with auth_stat %u", stat);
}

char *refusal_describe(struct rdm1_span reply, uint32_t program, uint32_t version)
{
    enum rdm1_rpc_status status = rdm1_rpc_read_reply(reply).status;
    GString *out = g_string_new(rdm1_rpc_status_name(status));

    g_string_append(out, " (");
    switch (status) {
    case RDM1_RPC_PROG_UNAVAIL:
        g_string_append_printf(out, "the server does not offer program %u", program);
        break;
    case RDM1_RPC_PROG_MISMATCH:
        g_string_append_printf(out, "the server does not offer version %u of program %u", version, program);
        append_versions(out, after_status(reply, status));
        break;
    case RDM1_RPC_PROC_UNAVAIL:
        g_string_append_printf(out, "the server has no NULL procedure in program %u", program);
        break;
    case RDM1_RPC_GARBAGE_ARGS:
        g_string_append(out, "the server could not decode the call's arguments");
        break;
    case RDM1_RPC_SYSTEM_ERR:
        g_string_append(out, "the server had an internal error");
        break;
    case RDM1_RPC_MISMATCH:
        g_string_append_printf(out, "the server does not speak RPC version %d", RDM1_RPC_VERSION);
        append_versions(out, after_status(reply, status));
        break;
    case RDM1_RPC_AUTH_ERROR:
        g_string_append(out, "the server rejected the AUTH_NONE credential");
        append_auth_stat(out, after_status(reply, status));
        break;
    case RDM1_RPC_NO_STATUS:
        g_string_append(out, "the RPC reply is cut short");
        break;
    default:
        g_string_append(out, "RFC 5531 does not define it");
    }
    g_string_append_c(out, ')');
    return g_string_free(out, FALSE);
}
