/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "arrival.h"

#include "core/analysis/rules/header.h"
#include "core/codec/xdr.h"
#include "null.h"

static void explain(struct arrival *a, const char *why)
{
    g_strlcpy(a->why, why, sizeof a->why);
}

static enum rdm1_role role_of(const struct rdm1_message *m)
{
    enum rdm1_rpc_type type = rdm1_rpc_type(m);
    uint64_t long_call = 0;

    if (type == RDM1_RPC_REPLY || m->proc == RDMA_ERROR)
        return RDM1_REPLY;
    return type == RDM1_RPC_CALL || rdm1_position_zero(m, &long_call) ? RDM1_CALL : RDM1_NEITHER;
}

bool arrival_offer_fits(const struct rdm1_message *call)
{
    return call->writes.chunks <= MAX_WRITE_CHUNKS && call->writes.segments <= MAX_OFFERED_SEGMENTS &&
           call->reply.segments <= MAX_OFFERED_SEGMENTS;
}

/* Returns the reason why an RDM1 endpoint cannot use this valid message, or NULL if it can. */
static const char *why_unusable(const struct rdm1_message *m, enum rdm1_role role)
{
    if (m->reads.segments > 0)
        return "RDM1 cannot carry the contents of a read chunk";
    if (m->proc == RDMA_NOMSG)
        return "there is no inline RPC call or reply";
    if (role == RDM1_REPLY && m->writes.bytes > 0)
        return "RDM1 cannot carry the contents of a write chunk";
    return arrival_offer_fits(m) ? NULL : "the write list or the reply chunk is too long";
}

void arrival_classify(struct arrival *a)
{
    static const enum arrival_kind bad[] = {
        [RDM1_NEITHER] = ARRIVAL_BAD, [RDM1_CALL] = ARRIVAL_BAD_CALL, [RDM1_REPLY] = ARRIVAL_BAD_REPLY};
    const struct rdm1_message *m = &a->message;
    enum rdm1_role role = role_of(m);
    g_autofree char *error = rdm1_first_error(m, role);
    a->faulty = error != NULL;
    explain(a, error ? error : "");

    const char *unusable = a->faulty ? NULL : why_unusable(m, role);
    if (m->proc == RDMA_ERROR && !a->faulty) {
        a->kind = ARRIVAL_ERROR;
        explain(a, m->error_code == ERR_VERS ? "ERR_VERS" : "ERR_CHUNK");
    } else if (m->length < MIN_HEADER || (m->proc == RDMA_DONE && m->version == RPCRDMA_VERSION)) {
        a->kind = ARRIVAL_DISCARD;
    } else if (a->faulty || unusable) {
        a->kind = bad[role];
        if (unusable)
            explain(a, unusable);
    } else {
        a->kind = role == RDM1_CALL ? ARRIVAL_CALL : ARRIVAL_REPLY;
    }
}

bool arrival_may_answer(const struct arrival *arrival)
{
    return arrival->kind != ARRIVAL_CALL && arrival->kind != ARRIVAL_BAD_CALL &&
           arrival->kind != ARRIVAL_DISCARD;
}

bool arrival_ends_call(const struct arrival *arrival)
{
    return arrival_may_answer(arrival) && !arrival->faulty;
}

bool arrival_is_garbage_args_without_verifier(const struct arrival *arrival)
{
    struct rdm1_span rpc = rdm1_payload(&arrival->message);

    return rpc.captured == 4 * XDR_WORD && xdr_load32(rpc.bytes + XDR_WORD) == RDM1_RPC_REPLY &&
           xdr_load32(rpc.bytes + 2 * XDR_WORD) == RPC_MSG_ACCEPTED &&
           xdr_load32(rpc.bytes + 3 * XDR_WORD) == RDM1_RPC_GARBAGE_ARGS;
}

char *arrival_describe(const struct arrival *arrival)
{
    const struct rdm1_message *m = &arrival->message;

    if (arrival->kind == ARRIVAL_REPLY)
        return g_strconcat("reply, ", rdm1_rpc_status_name(arrival_status(arrival)), NULL);
    if (arrival->kind == ARRIVAL_ERROR && m->error_code == ERR_VERS)
        return g_strdup_printf("RDMA_ERROR, ERR_VERS (versions %u to %u)", m->error_low, m->error_high);
    if (arrival->kind == ARRIVAL_ERROR)
        return g_strdup("RDMA_ERROR, ERR_CHUNK");
    return g_strconcat("unexpected message: ", arrival->kind == ARRIVAL_CALL ? "a call" : arrival->why, NULL);
}
