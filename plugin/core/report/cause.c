/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cause.h"

/* The lower the rank, the more a finding says about why the capture fails. */
enum rank {
    LINK_FAILED,
    CALLS_STALLED,
    LINK_DELAYED,
    OTHER_ERROR,
    OTHER_FINDING,
    UNRANKED
};

static enum rank rank_of(const struct rdm1_finding *finding)
{
    const struct rdm1_rule *rule = &rdm1_rules[finding->rule];

    if (rule->effect == RDM1_ENDS_LINK || finding->rule == RULE_HUNG_CALL)
        return LINK_FAILED;
    if (rule->effect != RDM1_NO_EFFECT)
        return rule->effect == RDM1_STALLS ? CALLS_STALLED : LINK_DELAYED;
    return rule->severity == RDM1_ERROR ? OTHER_ERROR : OTHER_FINDING;
}

/* Follows a finding's causes back to the first one that fails the capture. */
static const struct rdm1_finding *root_of(const struct rdm1_report *report,
                                          const struct rdm1_finding *finding)
{
    while (finding->cause && finding->cause->state != RDM1_FINDING_WITHDRAWN &&
           rdm1_report_fails(report, finding->cause))
        finding = finding->cause;
    return finding;
}

/* Chooses the best root cause. A root takes the rank of its worst consequence; the earliest wins a tie. */
static const struct rdm1_finding *choose(const struct rdm1_report *report, const struct rdm1_finding *besides,
                                         enum rank below)
{
    const struct rdm1_finding *cause = NULL;
    enum rank best = below;

    for (guint i = 0; i < report->findings->len; i++) {
        const struct rdm1_finding *finding = report->findings->pdata[i];
        if (!rdm1_report_fails(report, finding))
            continue;

        const struct rdm1_finding *root = root_of(report, finding);
        enum rank rank = rank_of(finding);
        if ((besides && root->rule == besides->rule) ||
            !(rank < best || (cause && rank == best && root->frame < cause->frame)))
            continue;
        cause = root;
        best = rank;
    }
    return cause;
}

const struct rdm1_finding *rdm1_report_cause(const struct rdm1_report *report)
{
    return choose(report, NULL, UNRANKED);
}

const struct rdm1_finding *rdm1_report_second_cause(const struct rdm1_report *report,
                                                    const struct rdm1_finding *cause)
{
    return choose(report, cause, LINK_DELAYED);
}
