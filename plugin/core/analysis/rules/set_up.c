/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "set_up.h"

/* The answer to a first repeat may still be on its way when the capture ends. */
#define ANSWER_TIME RDM1_SECOND

void rdm1_check_path_mtu(struct rdm1_judge *judge)
{
    const struct rdm1_connection *c = judge->event->connection;
    const struct rdm1_set_up *set_up = &c->set_up;

    judge->model.side = c->client;
    judge->model.frame = set_up->frame;
    if (set_up->port_mtu != 0 && set_up->path_mtu > set_up->port_mtu)
        rdm1_find(&judge->sink, RULE_MTU_MISMATCH, 0, 0,
                  "the request asks for a path MTU of %u, but the port that it was recorded on has an active "
                  "MTU of "
                  "%u, so full-sized packets will not pass",
                  set_up->path_mtu, set_up->port_mtu);
}

bool rdm1_report_rejection(struct rdm1_judge *judge)
{
    const struct rdm1_event *event = judge->event;
    const struct rdm1_connection *c = event->connection;
    char rejecter[RDM1_ENDPOINT_TEXT_SIZE], peer[RDM1_ENDPOINT_TEXT_SIZE];

    if (event->close.gave_up && c->set_up.requests > 1 && !c->set_up.answered)
        return false;
    rdm1_find(&judge->sink, RULE_CONNECTION_REJECTED, 0, 0, "%s rejected the connection %s %s: %s",
              rdm1_host_text(&c->ends.end[event->side], rejecter), event->side == c->client ? "to" : "from",
              rdm1_host_text(&c->ends.end[!event->side], peer), event->close.rejection);
    return true;
}

bool rdm1_check_answered(struct rdm1_judge *judge)
{
    const struct rdm1_connection *c = judge->event->connection;
    const struct rdm1_set_up *set_up = &c->set_up;
    char client[RDM1_ENDPOINT_TEXT_SIZE], server[RDM1_ENDPOINT_TEXT_SIZE], took[RDM1_DURATION_SIZE];

    if (set_up->answered || set_up->requests < 2 ||
        (set_up->requests == 2 && judge->event->ns - set_up->last_ns < ANSWER_TIME))
        return false;
    judge->model.side = !c->client;
    judge->model.frame = set_up->frame;
    rdm1_find(&judge->sink, RULE_CONNECTION_UNANSWERED, 0, 0,
              "%s asked %s for a connection %u times in %s, and got no answer",
              rdm1_host_text(&c->ends.end[c->client], client),
              rdm1_host_text(&c->ends.end[!c->client], server), set_up->requests,
              rdm1_duration(set_up->last_ns - set_up->first_ns, took));
    return true;
}
