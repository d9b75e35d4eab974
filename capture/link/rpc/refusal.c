/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "refusal.h"

#include <glib.h>

#include "core/codec/xdr.h"

enum {
    AT_REPLY_BODY = 3 * XDR_WORD
};

/* A cursor on what follows the status: a range of versions, or an auth_stat. */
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
