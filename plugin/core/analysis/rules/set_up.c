/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "set_up.h"

/* The answer to a request's first retransmission may still be on its way when the capture ends. */
#define ANSWER_TIME RDM1_SECOND
/* A server that is starting up may miss a request or two. */
#define REQUEST_DEADLINE (RDM1_DEFAULT_STALL_MS * RDM1_MILLISECOND)

void rdm1_check_path_mtu(struct rdm1_judge *judge)
{
    const struct rdm1_connection *c = judge->connection;
    const struct rdm1_set_up *set_up = &c->set_up;
    struct rdm1_finding draft = rdm1_draft(judge, RULE_MTU_MISMATCH);

    draft.side = c->client;
    draft.frame = set_up->frame;
    draft.has_xid = false;
    draft.message = NULL;
    draft.until_ns = draft.ns = set_up->first_ns;
    if (set_up->port_mtu != 0 && set_up->path_mtu > set_up->port_mtu)
        rdm1_raise(
            judge, &draft,
            "the request asks for a path MTU of %u, but the port that it was recorded on has an active "
            "MTU of "
            "%u, so full-sized packets will not pass",
            set_up->path_mtu, set_up->port_mtu);
}

bool rdm1_raise_rejection(struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_connection *c = event->connection;
    char rejecter[RDM1_ENDPOINT_TEXT_SIZE], peer[RDM1_ENDPOINT_TEXT_SIZE];

    if (event->close.gave_up && c->set_up.requests > 1 && !c->set_up.answered)
        return false;
    rdm1_find(judge, RULE_CONNECTION_REJECTED, 0, 0, "%s rejected the connection %s %s: %s",
              rdm1_host_text(&c->ends.end[event->side], rejecter), event->side == c->client ? "to" : "from",
              rdm1_host_text(&c->ends.end[!event->side], peer), event->close.rejection);
    return true;
}

void rdm1_note_cut_set_up(struct rdm1_judge *judge)
{
    static const enum rdm1_rule_id need_private_data[] = {RULE_INLINE_TOO_LARGE, RULE_OVER_DEFAULT_THRESHOLD,
                                                          RULE_NO_ROOM_FOR_REPLY, RULE_BAD_INVALIDATE};
    const struct rdm1_connection *c = judge->connection;
    const struct rdm1_set_up *set_up = &c->set_up;
    struct rdm1_coverage *coverage = &judge->capture->coverage;
    bool unread = c->start_cut && !c->start_seen;
    bool private_data_cut =
        unread || set_up->private_data[0] == RDM1_CUT_OFF || set_up->private_data[1] == RDM1_CUT_OFF;

    if (unread)
        rdm1_coverage_missing(coverage, RDM1_CUT_PACKETS, c->first_frame, RDM1_IN_SET_UP, NULL);
    if (private_data_cut && rdm1_has_queue_pairs(c->transport) && set_up->path_mtu == 0)
        rdm1_coverage_limit(coverage, RDM1_CUT_PACKETS, c->first_frame, RULE_MTU_MISMATCH, NULL);
    for (size_t i = 0; private_data_cut && i < G_N_ELEMENTS(need_private_data); i++)
        if (judge->capture->options.inline_threshold == 0 || need_private_data[i] == RULE_BAD_INVALIDATE)
            rdm1_coverage_limit(coverage, RDM1_CUT_PACKETS, c->first_frame, need_private_data[i], NULL);
}

int64_t rdm1_check_answered(struct rdm1_finding **unanswered, struct rdm1_judge *judge, bool last)
{
    const struct rdm1_connection *c = judge->connection;
    const struct rdm1_set_up *set_up = &c->set_up;
    char client[RDM1_ENDPOINT_TEXT_SIZE], server[RDM1_ENDPOINT_TEXT_SIZE], took[RDM1_DURATION_SIZE];

    if (set_up->answered)
        rdm1_withdraw(judge, unanswered);
    if (set_up->answered || set_up->requests < 2)
        return RDM1_NEVER;

    int64_t deadline = MAX(set_up->requests == 2 ? set_up->last_ns + ANSWER_TIME : 0,
                           last ? 0 : set_up->first_ns + REQUEST_DEADLINE);
    if (!*unanswered && judge->ns < deadline)
        return deadline;

    g_autofree char *text = g_strdup_printf(
        "%s asked %s for a connection %u times in %s, and got no answer",
        rdm1_host_text(&c->ends.end[c->client], client), rdm1_host_text(&c->ends.end[!c->client], server),
        set_up->requests, rdm1_duration(set_up->last_ns - set_up->first_ns, took));
    if (!*unanswered)
        *unanswered = rdm1_open(judge,
                                &(struct rdm1_finding){RULE_CONNECTION_UNANSWERED,
                                                       .connection = judge->connection, .side = !c->client,
                                                       .frame = set_up->frame, .ns = set_up->first_ns},
                                "%s", text);
    rdm1_finding_reword(*unanswered, "%s", text);
    (*unanswered)->until_ns = set_up->last_ns;
    return RDM1_NEVER;
}
