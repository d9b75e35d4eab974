/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "judge.h"

#include "core/codec/xdr.h"

struct rdm1_finding rdm1_draft(const struct rdm1_judge *judge, enum rdm1_rule_id rule)
{
    const struct rdm1_event *event = judge->event;
    struct rdm1_finding draft = {rule,
                                 .connection = judge->connection,
                                 .side = event ? event->side : 0,
                                 .frame = judge->frame,
                                 .ns = judge->ns,
                                 .until_ns = judge->ns};

    if (event && event->kind == RDM1_EVENT_SEND) {
        draft.message = event->send.user;
        draft.has_xid = event->send.message->decoded >= XDR_WORD;
        draft.xid = event->send.message->xid;
    } else if (judge->call) {
        draft.has_xid = true;
        draft.xid = judge->call->exchange.xid;
    }
    return draft;
}

bool rdm1_can_judge_despite(struct rdm1_judge *judge, enum rdm1_rule_id check, enum rdm1_evidence_gap gap)
{
    const struct rdm1_event *event = judge->event;

    if (rdm1_is_proven(judge, check))
        return true;
    rdm1_coverage_limit(&judge->capture->coverage, rdm1_root_gap(judge->connection, gap),
                        event || !judge->call ? judge->frame : judge->call->exchange.call_frame, check,
                        judge->call ? &judge->call->unjudged : NULL);
    return false;
}

/*
 * Records a fault for later rules. Returns whether the finding is a reply's repetition of its call's fault.
 */
static bool note_fault(struct rdm1_judge *judge, const struct rdm1_finding *draft)
{
    const struct rdm1_rule *rule = &rdm1_rules[draft->rule];
    struct rdm1_call *call = judge->call;

    if (rule->must_refuse)
        judge->must_refuse = draft->rule;
    if (call && draft->side == call->side)
        rdm1_rule_set_add(&call->faults, draft->rule);
    return call && draft->side != call->side && rule->reply_repeats &&
           rdm1_rule_set_has(&call->faults, draft->rule);
}

G_GNUC_PRINTF(4, 0)
static struct rdm1_finding *raise_in(enum rdm1_finding_state state, struct rdm1_judge *judge,
                                     const struct rdm1_finding *draft, const char *format, va_list arguments)
{
    enum rdm1_severity severity = rdm1_rules[draft->rule].severity;

    judge->errors += severity == RDM1_ERROR;
    if (severity != RDM1_NOTE && !rdm1_can_judge(judge, draft->rule, judge->doubt))
        return NULL;
    if (rdm1_rule_set_has(&judge->capture->absent, draft->rule) &&
        !rdm1_can_judge(judge, draft->rule, RDM1_LEFT_OUT))
        return NULL;

    struct rdm1_finding *finding = rdm1_finding_new(draft, g_strdup_vprintf(format, arguments));
    finding->state = state;
    finding->serial = judge->capture->findings++;
    finding->provoked_by_peer |= note_fault(judge, draft);
    rdm1_failures_add(&judge->capture->failures, finding);
    rdm1_update(judge, finding);
    return finding;
}

void rdm1_raise(struct rdm1_judge *judge, const struct rdm1_finding *draft, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    rdm1_finding_unref(raise_in(RDM1_FINDING_CLOSED, judge, draft, format, arguments));
    va_end(arguments);
}

void rdm1_find(struct rdm1_judge *judge, enum rdm1_rule_id rule, uint32_t at, uint32_t size,
               const char *format, ...)
{
    struct rdm1_finding draft = rdm1_draft(judge, rule);
    va_list arguments;

    draft.at = at;
    draft.size = size;
    va_start(arguments, format);
    rdm1_finding_unref(raise_in(RDM1_FINDING_CLOSED, judge, &draft, format, arguments));
    va_end(arguments);
}

void rdm1_find_repeat(struct rdm1_judge *judge, enum rdm1_rule_id rule, uint32_t original, const char *format,
                      ...)
{
    struct rdm1_finding draft = rdm1_draft(judge, rule);
    va_list arguments;

    draft.at = RDM1_AT_XID;
    draft.size = XDR_WORD;
    draft.original_frame = original;
    va_start(arguments, format);
    rdm1_finding_unref(raise_in(RDM1_FINDING_CLOSED, judge, &draft, format, arguments));
    va_end(arguments);
}

struct rdm1_finding *rdm1_open(struct rdm1_judge *judge, const struct rdm1_finding *draft, const char *format,
                               ...)
{
    va_list arguments;

    va_start(arguments, format);
    struct rdm1_finding *finding = raise_in(RDM1_FINDING_OPEN, judge, draft, format, arguments);
    va_end(arguments);
    return finding;
}

void rdm1_update(const struct rdm1_judge *judge, struct rdm1_finding *finding)
{
    RDM1_NOTIFY(&judge->capture->listeners, finding, finding);
    finding->revision++;
}

static void end_in(enum rdm1_finding_state state, const struct rdm1_judge *judge,
                   struct rdm1_finding **finding)
{
    if (!*finding)
        return;
    (*finding)->state = state;
    rdm1_update(judge, *finding);
    g_clear_pointer(finding, rdm1_finding_unref);
}

void rdm1_close(const struct rdm1_judge *judge, struct rdm1_finding **finding)
{
    end_in(RDM1_FINDING_CLOSED, judge, finding);
}

void rdm1_withdraw(const struct rdm1_judge *judge, struct rdm1_finding **finding)
{
    end_in(RDM1_FINDING_WITHDRAWN, judge, finding);
}

enum rdm1_evidence_gap rdm1_xid_may_be_reused(const struct rdm1_evidence *evidence,
                                              const struct rdm1_call *call)
{
    enum rdm1_evidence_gap reply = rdm1_hides_message(evidence, !call->side, call->after);

    /*
     * Over UDP every reply could be hidden, and nothing would ever be checked. There, a call is marked only
     * when a duplicate is seen.
     */
    return reply == RDM1_CERTAIN || reply == RDM1_NO_TRACE
               ? RDM1_CERTAIN
               : rdm1_hides_message(evidence, call->side, call->end);
}
