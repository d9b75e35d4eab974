/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "judge.h"

G_STATIC_ASSERT(RULE_COUNT <= 8 * sizeof((struct rdm1_call){0}.echoed));

static void take(void *context, enum rdm1_rule_id id, uint32_t at, uint32_t size, const char *text)
{
    struct rdm1_judge *judge = context;
    const struct rdm1_listener *listener = &judge->capture->listener;
    const struct rdm1_rule *rule = &rdm1_rules[id];
    bool lawful = judge->lawful;

    judge->lawful = false;
    judge->errors += rule->severity == RDM1_ERROR;
    if (rule->severity != RDM1_NOTE && !rdm1_can_judge(judge, id, judge->doubt))
        return;
    if (rule->effect == RDM1_MUST_REFUSE)
        judge->fault = id;
    if (rule->effect == RDM1_ECHOED && judge->call) {
        if (judge->model.side == judge->call->side)
            judge->call->echoed |= UINT64_C(1) << id;
        else
            lawful = judge->call->echoed >> id & 1;
    }
    judge->model.rule = id;
    judge->model.lawful = lawful;
    judge->model.at = at;
    judge->model.size = size;

    struct rdm1_finding *finding = rdm1_finding_new(&judge->model, text);
    if (rule->effect == RDM1_ENDS_LINK || id == RULE_RECEIVER_NOT_READY)
        rdm1_failures_add(&judge->capture->failures, finding, judge->event->ns);
    if (listener->finding)
        listener->finding(listener->context, finding);
    if (judge->keeps)
        judge->kept = finding;
    else
        rdm1_finding_unref(finding);
    judge->keeps = false;
}

void rdm1_judge_init(struct rdm1_judge *judge, struct rdm1_capture_state *capture,
                     const struct rdm1_evidence *evidence, const struct rdm1_event *event)
{
    judge->sink = (struct rdm1_sink){take, judge};
    judge->capture = capture;
    judge->evidence = evidence;
    judge->event = event;
    judge->model =
        (struct rdm1_finding){.connection = event->connection, .side = event->side, .frame = event->frame};
    judge->call = NULL;
    judge->doubt = RDM1_CERTAIN;
    judge->errors = 0;
    judge->fault = RULE_COUNT;
    judge->lawful = false;
    judge->keeps = false;
    judge->kept = NULL;
}

void rdm1_judge_call(struct rdm1_judge *judge, struct rdm1_call *call)
{
    judge->call = call;
    judge->model.has_xid = true;
    judge->model.xid = call->exchange.xid;
}

enum rdm1_evidence_gap rdm1_xid_may_be_reused(const struct rdm1_evidence *evidence,
                                              const struct rdm1_call *call)
{
    enum rdm1_evidence_gap reply = rdm1_hides_message(evidence, !call->side, call->after);

    /* Over UDP nothing could ever be compared otherwise; a repeat that is seen marks the call instead. */
    return reply == RDM1_CERTAIN || reply == RDM1_NO_TRACE
               ? RDM1_CERTAIN
               : rdm1_hides_message(evidence, call->side, call->end);
}

const struct rdm1_sink *rdm1_judge_reaction(struct rdm1_judge *judge, bool lawful)
{
    judge->lawful = lawful;
    return &judge->sink;
}

const struct rdm1_sink *rdm1_judge_keep(struct rdm1_judge *judge)
{
    judge->keeps = true;
    return &judge->sink;
}

struct rdm1_finding *rdm1_judge_kept(struct rdm1_judge *judge)
{
    judge->keeps = false;
    return g_steal_pointer(&judge->kept);
}
