/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "malformed.h"

void rdm1_check_call_is_whole(struct rdm1_judge *judge, uint32_t length)
{
    struct rdm1_call *call = judge->call;

    if (call->nfs.rpc.ending != RDM1_RPC_HEADER_ENDS_EARLY || call->errors + judge->errors > 0)
        return;
    rdm1_find(judge, RULE_MALFORMED_RPC, 0, 0, "the call ends after %u bytes, inside its RPC header", length);
    /* A responder may drop a call that it cannot decode. */
    call->errors++;
}

/* Whether a finding on the reply or on its call already says why the reply is short. */
static bool is_explained(const struct rdm1_judge *judge)
{
    const struct rdm1_call *call = judge->call;

    return judge->errors > 0 ||
           (call && (call->errors > 0 || rdm1_rule_set_has(&call->faults, RULE_NO_ROOM_FOR_REPLY)));
}

void rdm1_check_reply_is_whole(struct rdm1_judge *judge, const struct rdm1_nfs_reply *reply,
                               enum rdm1_evidence_gap unsure)
{
    const struct rdm1_message *m = judge->event->send.message;
    enum rdm1_nfs_ending how = reply->end.how;
    char name[RDM1_NAME_SIZE];

    /* If the capture cut only a READ's data, the fixed part of the result was checked. */
    if (how == RDM1_NFS_CUT && reply->read_bytes == 0)
        rdm1_can_judge(judge, RULE_MALFORMED_RPC, judge->event->send.damage);
    /* end.at is 0 for a long reply of which no byte was captured, as is always so on RDM1. */
    if ((how != RDM1_NFS_ENDS_EARLY && how != RDM1_NFS_LACKS_DATA && how != RDM1_NFS_LACKS_FAILURE_ARM) ||
        reply->end.at == 0 || m->status != RDM1_WHOLE || is_explained(judge))
        return;
    if (reply->rpc.results == 0) {
        rdm1_find(judge, RULE_MALFORMED_RPC, 0, 0, "the reply ends after %u bytes, inside its RPC header",
                  reply->end.at);
    } else if (judge->call && rdm1_can_judge(judge, RULE_MALFORMED_RPC, unsure)) {
        struct rdm1_procedure procedure = judge->call->exchange.procedure;

        procedure.operation = reply->end.operation;
        rdm1_find(judge, RULE_MALFORMED_RPC, 0, 0, "the reply ends after %u bytes, inside the %s of %s",
                  reply->end.at, how == RDM1_NFS_LACKS_DATA ? "data" : "result",
                  rdm1_procedure_name(&procedure, name));
    }
}
