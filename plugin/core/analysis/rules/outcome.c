/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "outcome.h"

#include "core/codec/xdr.h"

static void raise_error(struct rdm1_judge *judge, enum rdm1_rule_id fault, enum rdm1_evidence_gap unsure)
{
    const struct rdm1_message *m = judge->event->send.message;
    const struct rdm1_call *call = judge->call;
    struct rdm1_finding draft = rdm1_draft(judge, RULE_TRANSPORT_ERROR);

    draft.at = RDM1_FIXED_SIZE;
    draft.size = XDR_WORD;
    /* If the capture lacks the call, the refusal may have been justified. */
    draft.provoked_by_peer =
        !call || call->errors > 0 || call->has_chunks_on_rdm1 || call->offer_unknown || fault != RULE_COUNT;
    if (m->error_code == ERR_CHUNK)
        rdm1_raise(judge, &draft,
                   "ERR_CHUNK: the responder could not use the header or the chunks of XID 0x%08x", m->xid);
    else
        rdm1_raise(judge, &draft,
                   "ERR_VERS: the responder refused XID 0x%08x, and supports versions %u to %u", m->xid,
                   m->error_low, m->error_high);
    if (call && m->version != RPCRDMA_VERSION && m->version != call->version && !call->xid_shared &&
        rdm1_can_judge(judge, RULE_BAD_VERSION, unsure))
        rdm1_find(judge, RULE_BAD_VERSION, RDM1_AT_VERSION, XDR_WORD,
                  "ERR_VERS has version %u, but the call that it refuses had %u", m->version, call->version);
}

/* Whether the call gave the responder a reason to answer GARBAGE_ARGS. */
static bool has_garbage(const struct rdm1_call *call)
{
    const struct rdm1_nfs_call *nfs = &call->nfs;

    if (call->errors > 0 || call->has_chunks_on_rdm1)
        return true;
    if (nfs->procedure.number == 0 && !nfs->rpc.wrapped)
        return nfs->end.how == RDM1_NFS_COMPLETE && call->exchange.bytes > nfs->end.at;
    return nfs->end.how == RDM1_NFS_ENDS_EARLY || nfs->end.how == RDM1_NFS_LACKS_DATA ||
           nfs->end.how == RDM1_NFS_UNDEFINED_ARM;
}

static void raise_rpc_error(struct rdm1_judge *judge)
{
    const struct rdm1_exchange *exchange = &judge->call->exchange;
    struct rdm1_finding draft = rdm1_draft(judge, RULE_RPC_ERROR);
    char name[RDM1_NAME_SIZE];

    draft.provoked_by_peer = exchange->rpc_status == RDM1_RPC_GARBAGE_ARGS && has_garbage(judge->call);
    rdm1_raise(judge, &draft, "the responder answers %s to the %s call in frame %u",
               rdm1_rpc_status_name(exchange->rpc_status), rdm1_procedure_name(&exchange->procedure, name),
               exchange->call_frame);
}

static void check_rpc_status(struct rdm1_judge *judge, enum rdm1_evidence_gap unsure)
{
    const struct rdm1_exchange *exchange = &judge->call->exchange;
    enum rdm1_rpc_status status = exchange->rpc_status;
    bool failed = status >= RDM1_RPC_GARBAGE_ARGS && status <= RDM1_RPC_MISMATCH;

    /* Only NFS is checked, because Linux answers an oversize NFSACL SETACL with an RPC error. */
    if (exchange->procedure.program != RDM1_NFS_PROGRAM && exchange->procedure.program != 0)
        return;
    if (status == RDM1_RPC_NO_STATUS)
        rdm1_can_judge(judge, RULE_RPC_ERROR, judge->event->send.damage);
    else if (failed && exchange->procedure.program == 0)
        rdm1_can_judge(judge, RULE_RPC_ERROR, judge->call->damage);
    else if (failed && rdm1_can_judge(judge, RULE_RPC_ERROR, unsure))
        raise_rpc_error(judge);
}

void rdm1_outcome_check(struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply, enum rdm1_rule_id fault,
                        enum rdm1_evidence_gap unsure)
{
    const struct rdm1_message *m = judge->event->send.message;
    struct rdm1_call *call = judge->call;

    if (m->proc == RDMA_ERROR) {
        if (call)
            call->exchange.error_code = m->error_code;
        if (m->status == RDM1_WHOLE)
            raise_error(judge, fault, unsure);
        return;
    }
    if (call) {
        call->exchange.rpc_status = reply->rpc.status;
        call->exchange.nfs_status = reply->status;
        call->exchange.slots_hidden = call->exchange.procedure.version != 2 &&
                                      call->exchange.procedure.version != 3 && !reply->has_sequence &&
                                      (reply->end.how == RDM1_NFS_ENCRYPTED ||
                                       (judge->event->send.damage && reply->end.how != RDM1_NFS_COMPLETE));
        call->exchange.failed_operation = reply->failed_operation;
        if (reply->rpc.status != RDM1_RPC_SUCCESS)
            check_rpc_status(judge, unsure);
    }
    if (fault != RULE_COUNT && m->version == RPCRDMA_VERSION && reply->rpc.status == RDM1_RPC_SUCCESS &&
        rdm1_can_judge(judge, RULE_FAULT_ACCEPTED, unsure))
        rdm1_find(judge, RULE_FAULT_ACCEPTED, 0, 0,
                  "the reply says SUCCESS to XID 0x%08x, but that call had to be refused because of %s",
                  m->xid, rdm1_rules[fault].name);
}
