/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "refused_calls.h"

#include <inttypes.h>

enum {
    /* Linux sends a refused call three times before it gives up. */
    MIN_REFUSALS = 3
};

void rdm1_refused_calls_clear(struct rdm1_refused_calls *refused)
{
    rdm1_connection_unref(refused->first.connection);
    *refused = (struct rdm1_refused_calls){.served = refused->served};
}

static void raise_or_update(struct rdm1_refused_calls *refused, struct rdm1_judge *judge)
{
    const struct rdm1_finding *first = &refused->first;
    char name[RDM1_NAME_SIZE], lasted[RDM1_DURATION_SIZE];

    if (refused->count < MIN_REFUSALS || refused->raised)
        return;
    refused->raised = true;
    rdm1_raise(judge, first,
               "the responder refused %" PRIu64 " NFS calls in a row, in %s; it answered %s to the first, %s",
               refused->count, rdm1_duration(first->until_ns - first->ns, lasted),
               rdm1_rpc_status_name(refused->status), rdm1_procedure_name(&first->procedure, name));
}

static void add(struct rdm1_refused_calls *refused, struct rdm1_judge *judge)
{
    const struct rdm1_exchange *exchange = &judge->call->exchange;
    int64_t stall_ns = judge->capture->options.stall_ms * RDM1_MILLISECOND;

    if (refused->count < MIN_REFUSALS)
        rdm1_cite(judge);
    if (refused->count++ == 0) {
        refused->status = exchange->rpc_status;
        refused->first = rdm1_draft(judge, RULE_RPC_ERROR);
        refused->first.message = NULL;
        refused->first.procedure = exchange->procedure;
        refused->first.advice =
            exchange->rpc_status == RDM1_RPC_AUTH_ERROR
                ? "Compare the mount's security flavor and source port with what the export allows."
                : "Compare the mount's NFS version with those that the server offers on that port.";
        rdm1_connection_ref(judge->connection);
    }
    refused->beyond_null |= exchange->procedure.number != 0;
    refused->first.until_ns = judge->ns;
    if (stall_ns > 0 && judge->ns - refused->first.ns >= stall_ns)
        raise_or_update(refused, judge);
}

void rdm1_refused_calls_count(struct rdm1_refused_calls *refused, struct rdm1_judge *judge)
{
    const struct rdm1_exchange *exchange = &judge->call->exchange;

    if (exchange->procedure.program != RDM1_NFS_PROGRAM || judge->call->errors > 0 || judge->doubt)
        return;
    switch (exchange->rpc_status) {
    case RDM1_RPC_SUCCESS:
        /* A server answers NULL without looking at its exports. */
        refused->served |= exchange->procedure.number != 0;
        if (refused->count > 0 && (exchange->procedure.number != 0 || !refused->beyond_null)) {
            rdm1_cite(judge);
            rdm1_refused_calls_clear(refused);
        }
        break;
    case RDM1_RPC_PROG_UNAVAIL:
    case RDM1_RPC_PROG_MISMATCH:
    case RDM1_RPC_PROC_UNAVAIL:
    case RDM1_RPC_AUTH_ERROR:
    case RDM1_RPC_UNDEFINED_STATUS:
        add(refused, judge);
        break;
    default:
        break;
    }
}

void rdm1_refused_calls_finish(struct rdm1_refused_calls *refused, struct rdm1_judge *judge)
{
    if (!refused->served)
        raise_or_update(refused, judge);
}
