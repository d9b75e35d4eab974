/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "rpc.h"

#include "xdr.h"

enum {
    MSG_ACCEPTED = 0,
    MSG_DENIED = 1,
    RPCSEC_GSS_DATA = 0,
    RPC_GSS_SVC_NONE = 1,
    RPC_GSS_SVC_INTEGRITY = 2,
    RPC_GSS_SVC_CHANNEL_PROT = 4, /* RFC 5403 */
};

static inline struct rdm1_rpc_auth read_auth(struct xdr_cursor *c)
{
    if (c->at + 2 * XDR_WORD > c->size) {
        c->at += 2 * XDR_WORD;
        return (struct rdm1_rpc_auth){0};
    }

    const uint8_t *words = c->bytes + c->at;
    struct rdm1_rpc_auth auth = {xdr_load32(words), (uint32_t)c->at + 2 * XDR_WORD,
                                 xdr_load32(words + XDR_WORD)};
    c->at = auth.at + xdr_round_up(auth.length);
    return auth;
}

/* An RPCSEC_GSS credential opens with its version, control procedure, sequence number and service. */
static enum rdm1_rpc_protection gss_protection(struct rdm1_span message, struct rdm1_rpc_auth credential)
{
    struct rdm1_span body = rdm1_span_first(rdm1_span_after(message, credential.at), credential.length);

    if (body.captured < 4 * XDR_WORD)
        return RDM1_RPC_PRIVACY;
    if (xdr_load32(body.bytes + XDR_WORD) != RPCSEC_GSS_DATA)
        return RDM1_RPC_GSS_CONTROL;

    uint32_t service = xdr_load32(body.bytes + 3 * XDR_WORD);
    if (service == RPC_GSS_SVC_NONE || service == RPC_GSS_SVC_CHANNEL_PROT)
        return RDM1_RPC_UNPROTECTED;
    return service == RPC_GSS_SVC_INTEGRITY ? RDM1_RPC_INTEGRITY : RDM1_RPC_PRIVACY;
}

/*
 * Classifies the end of a header that was read up to the cursor. The result is `otherwise` unless the bytes
 * ran out.
 */
static enum rdm1_rpc_ending ending_at(const struct xdr_cursor *c, struct rdm1_span message,
                                      enum rdm1_rpc_ending otherwise)
{
    if (xdr_inside(c))
        return otherwise;
    return message.captured < message.length ? RDM1_RPC_HEADER_CUT : RDM1_RPC_HEADER_ENDS_EARLY;
}

struct rdm1_rpc_call rdm1_rpc_read_call(struct rdm1_span message)
{
    struct xdr_cursor c = {message.bytes, message.captured, 0};
    struct rdm1_rpc_call call = {.xid = xdr_next(&c)};

    if (xdr_next(&c) == RDM1_RPC_CALL)
        call.rpc_version = xdr_next(&c);
    if (call.rpc_version != RDM1_RPC_VERSION) {
        call.ending = ending_at(&c, message, RDM1_RPC_HEADER_UNKNOWN);
        return call;
    }
    c.at += 3 * XDR_WORD;
    if (xdr_inside(&c)) {
        call.program = xdr_load32(c.bytes + 3 * XDR_WORD);
        call.version = xdr_load32(c.bytes + 4 * XDR_WORD);
        call.procedure = xdr_load32(c.bytes + 5 * XDR_WORD);
    }
    call.credential = read_auth(&c);
    call.verifier = read_auth(&c);
    if (call.credential.flavor == RDM1_RPCSEC_GSS)
        call.protection = gss_protection(message, call.credential);
    call.wrapped = call.protection != RDM1_RPC_UNPROTECTED;
    call.ending = ending_at(&c, message, RDM1_RPC_HEADER_COMPLETE);
    call.arguments = xdr_inside(&c) ? (uint32_t)c.at : 0;
    return call;
}

struct rdm1_rpc_reply rdm1_rpc_read_reply(struct rdm1_span message)
{
    struct xdr_cursor c = {message.bytes, message.captured, 0};
    struct rdm1_rpc_reply reply = {.xid = xdr_next(&c), .status = RDM1_RPC_NO_STATUS};

    if (xdr_next(&c) != RDM1_RPC_REPLY) {
        reply.ending = ending_at(&c, message, RDM1_RPC_HEADER_UNKNOWN);
        return reply;
    }

    uint32_t stat = xdr_next(&c);
    if (stat == MSG_ACCEPTED)
        reply.verifier = read_auth(&c);

    uint32_t code = xdr_next(&c);
    reply.ending =
        ending_at(&c, message, stat <= MSG_DENIED ? RDM1_RPC_HEADER_COMPLETE : RDM1_RPC_HEADER_UNKNOWN);
    if (!xdr_inside(&c))
        return reply;
    if (stat == MSG_ACCEPTED && code <= RDM1_RPC_SYSTEM_ERR)
        reply.status = (enum rdm1_rpc_status)code;
    else if (stat == MSG_DENIED && code <= 1)
        reply.status = code == 0 ? RDM1_RPC_MISMATCH : RDM1_RPC_AUTH_ERROR;
    else
        reply.status = RDM1_RPC_UNDEFINED_STATUS;
    reply.details = (uint32_t)c.at;
    if (reply.status == RDM1_RPC_SUCCESS)
        reply.results = reply.details;
    else if (reply.status == RDM1_RPC_PROG_MISMATCH || reply.status == RDM1_RPC_MISMATCH)
        reply.details_size = 2 * XDR_WORD;
    else if (reply.status == RDM1_RPC_AUTH_ERROR)
        reply.details_size = XDR_WORD;
    return reply;
}

const char *rdm1_rpc_status_name(enum rdm1_rpc_status status)
{
    static const char *const names[] = {"SUCCESS",           "PROG_UNAVAIL", "PROG_MISMATCH", "PROC_UNAVAIL",
                                        "GARBAGE_ARGS",      "SYSTEM_ERR",   "RPC_MISMATCH",  "AUTH_ERROR",
                                        "an unknown status", "no status"};

    return names[status];
}

bool rdm1_rpc_has_record_mark(struct rdm1_span message)
{
    static const uint32_t last_fragment = 0x80000000;

    if (message.captured < 3 * XDR_WORD)
        return false;

    /*
     * The mark may count data that went by chunk, so its length need only be at least that of the inline
     * bytes.
     */
    uint32_t length = xdr_load32(message.bytes) ^ last_fragment;
    return length >= message.length - XDR_WORD && length < 1 << 24 &&
           xdr_load32(message.bytes + 2 * XDR_WORD) <= RDM1_RPC_REPLY;
}
