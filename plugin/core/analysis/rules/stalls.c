/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "stalls.h"

#include <inttypes.h>

enum {
    TEXT_SIZE = 256
};

struct rdm1_stall {
    struct rdm1_exchange oldest; /* of those that have been answered */
    struct rdm1_first_sending first;
    uint32_t reply_frame;
    uint64_t calls;
    int64_t until_ns; /* a call that began before this is part of it */
    bool raised;
    struct rdm1_finding *finding;
    char detail[TEXT_SIZE];
};

bool rdm1_is_stall(const struct rdm1_capture_state *capture, int64_t ns)
{
    return capture->options.stall_ms != 0 && ns >= capture->options.stall_ms * RDM1_MILLISECOND;
}

/* Makes the finding that of the call's first sending, and of whoever is to blame. Writes why. */
static void attribute(struct rdm1_judge *judge, const struct rdm1_exchange *exchange,
                      const struct rdm1_first_sending *first, int64_t ns, bool answered, char text[TEXT_SIZE])
{
    const struct rdm1_finding *cause = rdm1_failures_during(&judge->capture->failures, first->connection,
                                                            exchange->first_ns, exchange->first_ns + ns);
    bool requesters = first->abandoned && !cause;
    const char *fate = first->abandoned
                           ? "It was NAKed, and its sender never sent it again on that connection"
                       : first->acknowledged ? "The responder's transport had acknowledged it"
                                             : "It was not acknowledged";

    if (cause && answered)
        requesters = cause->connection == first->connection ? cause->side == first->side
                                                            : cause->side == cause->connection->client &&
                                                                  first->side == first->connection->client;
    judge->model = (struct rdm1_finding){.connection = first->connection,
                                         .side = requesters ? first->side : !first->side,
                                         .frame = exchange->first_frame,
                                         .xid = exchange->xid,
                                         .procedure = exchange->procedure,
                                         .has_xid = true,
                                         .explained = cause != NULL};
    if (cause)
        g_snprintf(text, TEXT_SIZE, "%s. The cause is %s in frame %u", fate, rdm1_rules[cause->rule].name,
                   cause->frame);
    else
        g_strlcpy(text, fate, TEXT_SIZE);
}

static void word(const struct rdm1_stall *stall)
{
    char name[RDM1_NAME_SIZE], took[RDM1_DURATION_SIZE], server[RDM1_DURATION_SIZE],
        recovery[RDM1_DURATION_SIZE];

    rdm1_finding_reword(
        stall->finding,
        "the reply to %s came after %s, in frame %u (%s on the server, %s on recovery); %" PRIu64
        " call%s waited that long. %s",
        rdm1_procedure_name(&stall->oldest.procedure, name), rdm1_duration(stall->oldest.response_ns, took),
        stall->reply_frame, rdm1_duration(stall->oldest.server_ns, server),
        rdm1_duration(stall->oldest.recovery_ns, recovery), stall->calls, rdm1_plural(stall->calls),
        stall->detail);
}

void rdm1_stalls_finish(struct rdm1_stalls *stalls, struct rdm1_judge *judge)
{
    struct rdm1_stall *stall = stalls->current;
    struct rdm1_finding model = judge->model;

    if (!stall || stall->raised)
        return;
    stall->raised = true;
    attribute(judge, &stall->oldest, &stall->first, stall->oldest.response_ns, true, stall->detail);
    rdm1_find(rdm1_judge_keep(judge), RULE_STALLED_CALL, 0, 0, "%s", "");
    stall->finding = rdm1_judge_kept(judge);
    judge->model = model;
    word(stall);
}

void rdm1_stalls_clear(struct rdm1_stalls *stalls)
{
    if (!stalls->current)
        return;
    g_clear_pointer(&stalls->current->first.connection, rdm1_connection_unref);
    rdm1_finding_unref(stalls->current->finding);
    g_clear_pointer(&stalls->current, g_free);
}

void rdm1_stalls_answered(struct rdm1_stalls *stalls, struct rdm1_judge *judge,
                          const struct rdm1_first_sending *first, bool older)
{
    const struct rdm1_exchange *exchange = &judge->call->exchange;

    if (stalls->current && stalls->current->raised && exchange->first_ns >= stalls->current->until_ns)
        rdm1_stalls_clear(stalls);
    stalls->current = stalls->current ? stalls->current : g_new0(struct rdm1_stall, 1);

    struct rdm1_stall *stall = stalls->current;
    if (stall->calls++ == 0 || (!stall->raised && exchange->first_frame < stall->oldest.first_frame)) {
        g_clear_pointer(&stall->first.connection, rdm1_connection_unref);
        stall->oldest = *exchange;
        stall->first = *first;
        rdm1_connection_ref(first->connection);
        stall->reply_frame = judge->event->frame;
        stall->until_ns = exchange->first_ns + exchange->response_ns;
    }
    if (stall->raised)
        word(stall);
    else if (!older)
        rdm1_stalls_finish(stalls, judge);
}

void rdm1_stalls_hung(struct rdm1_stalls *stalls, struct rdm1_judge *judge,
                      const struct rdm1_first_sending *first, uint64_t waiting, int64_t ns)
{
    const struct rdm1_exchange *exchange = &judge->call->exchange;
    char name[RDM1_NAME_SIZE], waited[RDM1_DURATION_SIZE], detail[TEXT_SIZE];

    /* Those that were answered late, behind it, are the same stall. */
    if (stalls->current && !stalls->current->raised &&
        stalls->current->oldest.first_frame > exchange->first_frame)
        rdm1_stalls_clear(stalls);
    attribute(judge, exchange, first, ns, false, detail);
    rdm1_find(&judge->sink, RULE_HUNG_CALL, 0, 0,
              "%s got no reply in %s; %" PRIu64 " call%s left waiting. %s",
              exchange->procedure.program ? rdm1_procedure_name(&exchange->procedure, name) : "the call",
              rdm1_duration(ns, waited), waiting, waiting == 1 ? " was" : "s were", detail);
}
