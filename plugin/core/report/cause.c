/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which of a report's findings explains the others. */
#include "report.h"

/* A repair that is quicker than this is routine, and explains nothing that a person would notice. */
#define NOTICEABLE_NS (100 * RDM1_MILLISECOND)

bool rdm1_was_closed(const struct rdm1_connection *c)
{
    return rdm1_totals_of(c)->close_reason != RDM1_OPEN &&
           rdm1_totals_of(c)->close_reason < RDM1_CLOSED_REJECTED;
}

bool rdm1_lost_time_on_recovery(const struct rdm1_exchange *exchange)
{
    return exchange->recovery_ns >= NOTICEABLE_NS && exchange->recovery_ns > exchange->response_ns / 2;
}

/* `c` may be NULL, for any connection. */
static const struct rdm1_finding *first_of(const struct rdm1_report *report, enum rdm1_rule_id rule,
                                           const struct rdm1_connection *c)
{
    for (guint i = 0; i < report->findings->len; i++) {
        const struct rdm1_finding *finding = report->findings->pdata[i];
        if (finding->rule == rule && (!c || rdm1_connection_resolve(finding->connection, NULL) == c))
            return finding;
    }
    return NULL;
}

/* What made the peers start again or wait, on a link that neither failed nor stalled. */
static const struct rdm1_finding *lesser_cause(const struct rdm1_report *report)
{
    const struct rdm1_finding *cause = first_of(report, RULE_RPC_ERROR, NULL);

    if (!cause && report->counts[RULE_RESENT_CALL] > 0) {
        cause = first_of(report, RULE_UNANSWERED_CALL, NULL);
        cause = cause && rdm1_was_closed(rdm1_connection_resolve(cause->connection, NULL)) ? cause : NULL;
    }
    if (!cause && report->slow_count > 0 && rdm1_lost_time_on_recovery(&report->slowest[0].exchange))
        cause = first_of(report, RULE_PACKETS_RESENT,
                         rdm1_connection_resolve(report->slowest[0].connection, NULL));
    /* Under a verdict that has another reason, it would be read as that reason. */
    for (enum rdm1_rule_id rule = 0; cause && rule < RULE_COUNT; rule++)
        if (rule != cause->rule && report->failing[rule] > 0)
            return NULL;
    return cause;
}

/* The lower, the more it explains; 0 for a finding that is no cause. */
static int precedence(const struct rdm1_finding *finding)
{
    enum rdm1_effect effect = rdm1_rules[finding->rule].effect;

    if (effect < RDM1_ENDS_LINK)
        return 0;
    /* A hang that nothing explains is a failure of its own. */
    return (int)(finding->rule == RULE_HUNG_CALL && !finding->cause ? RDM1_ENDS_LINK : effect);
}

/* Retries that ran out on RNR NAKs are the consequence of the missing receive. */
static const struct rdm1_finding *behind_retries(const struct rdm1_report *report,
                                                 const struct rdm1_finding *retries)
{
    for (guint i = 0; i < report->findings->len; i++) {
        const struct rdm1_finding *f = report->findings->pdata[i];
        if (f->rule == RULE_RECEIVER_NOT_READY && f->connection == retries->connection &&
            f->side == retries->side &&
            (f->frame == retries->frame ||
             (f->frame < retries->frame && f->has_xid && retries->has_xid && f->xid == retries->xid)))
            return f;
    }
    return retries;
}

const struct rdm1_finding *rdm1_report_cause(const struct rdm1_report *report)
{
    const struct rdm1_finding *cause = NULL;

    for (guint i = 0; i < report->findings->len; i++) {
        const struct rdm1_finding *finding = report->findings->pdata[i];
        if (precedence(finding) != 0 && (!cause || precedence(finding) < precedence(cause)))
            cause = finding;
    }
    if (!cause)
        return lesser_cause(report);
    return cause->rule == RULE_RETRIES_EXHAUSTED ? behind_retries(report, cause) : cause;
}
