/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "stalls.h"

#include <inttypes.h>

static bool lacks_time(const struct rdm1_stall *stall, const struct rdm1_judge *judge)
{
    return rdm1_drops_between(&judge->capture->drops, stall->oldest.first_ns, stall->until_ns).gap ==
           RDM1_MISSING_TIME;
}

static bool blames_requester(const struct rdm1_stall *stall, const struct rdm1_finding *cause)
{
    const struct rdm1_first_transmission *first = &stall->first;

    if (!cause || stall->reply_frame == 0)
        return first->abandoned && !cause;
    if (cause->connection == first->connection)
        return cause->side == first->side;
    return cause->side == cause->connection->client && first->side == first->connection->client;
}

static const char *advice_for(const struct rdm1_stall *stall, const struct rdm1_judge *judge)
{
    const struct rdm1_exchange *exchange = &stall->oldest;
    const struct rdm1_first_transmission *first = &stall->first;

    if (lacks_time(stall, judge))
        return "The files do not cover the whole wait, so they cannot show where the time went. Check the "
               "whole set.";
    if (stall->reply_frame != 0 && exchange->server_ns > exchange->response_ns / 2)
        return "The network worked, and the responder was slow: look at its threads and at its storage.";
    if (stall->reply_frame != 0 && exchange->recovery_ns > exchange->response_ns / 2)
        return "The time was spent in recovery, not on the server: look for packet loss on the path, and "
               "read the "
               "kernel log of both ends.";
    if (stall->reply_frame != 0)
        return "The time was spent moving chunk data: look at the path, and at the requester's adapter.";
    if (first->abandoned)
        return "The requester ignored a NAK: look at its adapter and driver, and read its kernel log.";
    if (first->reading)
        return "The responder is waiting for the data of an RDMA Read: look at the path, and at the "
               "requester's adapter.";
    if (first->acknowledged)
        return "The call arrived, so the network works: look at the responder's threads and at its storage.";
    return "Nothing shows that the call arrived: check that the responder is up, and look at the path.";
}

static void append_wait(GString *text, const struct rdm1_stall *stall)
{
    const struct rdm1_exchange *exchange = &stall->oldest;
    char buffer[RDM1_NAME_SIZE], took[RDM1_DURATION_SIZE], server[RDM1_DURATION_SIZE],
        recovery[RDM1_DURATION_SIZE];
    const char *name =
        exchange->procedure.program ? rdm1_procedure_name(&exchange->procedure, buffer) : "the call";
    uint64_t calls = stall->waiting + stall->answered;

    rdm1_duration(stall->until_ns - exchange->first_ns, took);
    if (stall->reply_frame != 0)
        g_string_printf(
            text,
            "the reply to %s came after %s, in frame %u (%s on the server, %s on recovery); %" PRIu64
            " call%s waited that long",
            name, took, stall->reply_frame, rdm1_duration(exchange->server_ns, server),
            rdm1_duration(exchange->recovery_ns, recovery), calls, rdm1_plural(calls));
    else if (stall->hidden > 0)
        g_string_printf(text,
                        "%" PRIu64 " calls from this one on have no reply in the capture after %s, and the "
                        "missing packets can hold only %" PRIu64 " of the replies",
                        stall->waiting, took, stall->hidden);
    else
        g_string_printf(text, "%s got no reply in %s%s; %" PRIu64 " call%s left waiting", name, took,
                        stall->gap ? ", though the capture may have lost a later reply" : "", stall->waiting,
                        stall->waiting == 1 ? " was" : "s were");
}

static const char *delivery_text(const struct rdm1_stall *stall, const struct rdm1_judge *judge)
{
    if (stall->first.acknowledged)
        return "The responder's transport had acknowledged the call";
    if (rdm1_drops_between(&judge->capture->drops, stall->oldest.first_ns, stall->until_ns).packets > 0)
        return "The capture shows no acknowledgement of the call, but lacks packets of that time";
    return stall->first.abandoned ? "The call was NAKed, and never retransmitted on that connection"
                                  : "The call was not acknowledged";
}

void rdm1_stall_update(struct rdm1_stall *stall, struct rdm1_judge *judge)
{
    const struct rdm1_exchange *exchange = &stall->oldest;
    const struct rdm1_first_transmission *first = &stall->first;
    struct rdm1_finding *cause = rdm1_failures_during(&judge->capture->failures, first->connection,
                                                      first->down_ns, exchange->first_ns, stall->until_ns);
    const struct rdm1_finding draft = {
        stall->reply_frame == 0 && !stall->gap ? RULE_HUNG_CALL : RULE_STALLED_CALL,
        .connection = first->connection,
        .side = blames_requester(stall, cause) ? first->side : !first->side,
        .frame = exchange->first_frame,
        .ns = exchange->first_ns,
        .until_ns = stall->until_ns,
        .has_xid = true,
        .xid = exchange->xid,
        .procedure = exchange->procedure,
        .cause = cause,
        .advice = advice_for(stall, judge),
    };
    g_autoptr(GString) text = g_string_new(NULL);
    struct rdm1_finding *finding = stall->finding;

    append_wait(text, stall);
    g_string_append_printf(text, ". %s", delivery_text(stall, judge));
    if (cause)
        g_string_append_printf(text, ". The cause is %s in frame %u", rdm1_rules[cause->rule].name,
                               cause->frame);
    if (!finding) {
        stall->finding = rdm1_open(judge, &draft, "%s", text->str);
        return;
    }

    if (rdm1_rule_set_has(&judge->capture->absent, draft.rule)) {
        rdm1_withdraw(judge, &stall->finding);
        return;
    }

    bool renamed = finding->rule != draft.rule;
    finding->rule = draft.rule;
    finding->side = draft.side;
    finding->until_ns = draft.until_ns;
    finding->procedure = draft.procedure;
    finding->advice = draft.advice;
    rdm1_finding_set_cause(finding, cause);
    rdm1_finding_reword(finding, "%s", text->str);
    if (renamed)
        rdm1_update(judge, finding);
}

void rdm1_stall_free(struct rdm1_stall *stall)
{
    if (!stall)
        return;
    rdm1_connection_unref(stall->first.connection);
    rdm1_finding_unref(stall->finding);
    g_free(stall);
}

void rdm1_raise_long_operation(struct rdm1_judge *judge, int64_t ns)
{
    const struct rdm1_call *call = judge->call;
    const struct rdm1_exchange *exchange = &call->exchange;
    char name[RDM1_NAME_SIZE], waited[RDM1_DURATION_SIZE];

    rdm1_raise(
        judge,
        &(struct rdm1_finding){RULE_LONG_OPERATION, .connection = judge->connection, .side = !call->side,
                               .frame = exchange->call_frame, .ns = exchange->first_ns, .until_ns = judge->ns,
                               .has_xid = true, .xid = exchange->xid, .procedure = exchange->procedure},
        "%s has taken over %s. The responder acknowledged it, and this operation is allowed to take minutes",
        rdm1_procedure_name(&exchange->procedure, name), rdm1_duration(ns, waited));
}
