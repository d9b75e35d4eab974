/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "verdict.h"

#include <inttypes.h>

#include "core/base/printable.h"

static bool fails_from(const struct rdm1_report *report, enum rdm1_severity severity)
{
    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++)
        if (report->failing[rule] > 0 && rdm1_rules[rule].severity >= severity)
            return true;
    return false;
}

/* A finding that explains why the capture has no message, although it does not fail the capture; or NULL. */
static const struct rdm1_finding *why_no_message(const struct rdm1_report *report)
{
    for (guint i = 0; i < report->findings->len; i++) {
        const struct rdm1_finding *finding = report->findings->pdata[i];
        if (rdm1_rules[finding->rule].effect == RDM1_ENDS_LINK || finding->rule == RULE_NFS_ON_TCP)
            return finding;
    }
    return NULL;
}

static char *explain_no_message(const struct rdm1_report *report, bool cut_short)
{
    const struct rdm1_finding *reason = why_no_message(report);

    if (report->packets == 0)
        return g_strdup_printf("no RPC-over-RDMA message: the capture %s",
                               cut_short ? "is cut short inside its first packet" : "holds no packets");

    GString *text = g_string_new(NULL);
    g_string_printf(text, "no RPC-over-RDMA message in %" PRIu64 " packet%s%s; ", report->packets,
                    rdm1_plural(report->packets), cut_short ? " (the file is cut short)" : "");
    if (reason && reason->rule == RULE_NFS_ON_TCP)
        g_string_append(text, reason->text);
    else if (reason)
        g_string_append_printf(text, "see the finding %s", rdm1_rules[reason->rule].name);
    else
        g_string_append(text, "check the capture's interface, filter and snap length, or name the RDM1 port "
                              "with --port");
    return g_string_free(text, FALSE);
}

static char *find_no_verdict_reason(const struct rdm1_report *report,
                                    const struct rdm1_verdict_inputs *inputs)
{
    const struct rdm1_coverage *coverage = &report->coverage;
    double wanted = inputs->min_coverage;

    if (report->messages == 0 && !fails_from(report, RDM1_WARNING) && report->failing[RULE_NFS_ON_TCP] == 0)
        return explain_no_message(report, inputs->cut_short);
    if (inputs->judged && !report->judged_end_seen)
        return g_strdup_printf("--judge names %s, which is not an end of any connection", inputs->judged);
    if (fails_from(report, RDM1_NOTE) ||
        (rdm1_coverage_percent(coverage) >= wanted && (wanted < 100 || !rdm1_coverage_is_partial(coverage))))
        return NULL;

    g_autofree char *share = rdm1_coverage_share(coverage);
    return g_strdup_printf("the coverage is partial, with %s, and --min-coverage asks for %s%g%%", share,
                           wanted < 100 ? "" : "a capture without any gap in its evidence at ", wanted);
}

enum rdm1_verdict rdm1_report_verdict(const struct rdm1_report *report,
                                      const struct rdm1_verdict_inputs *inputs, char **no_verdict_reason)
{
    *no_verdict_reason = find_no_verdict_reason(report, inputs);
    return *no_verdict_reason ? RDM1_NO_VERDICT : fails_from(report, RDM1_NOTE) ? RDM1_FAIL : RDM1_PASS;
}

const char *rdm1_verdict_word(enum rdm1_verdict verdict)
{
    return verdict == RDM1_PASS ? "PASS" : verdict == RDM1_FAIL ? "FAIL" : "NOT CHECKED";
}

char *rdm1_coverage_share(const struct rdm1_coverage *coverage)
{
    /* The percentage is rounded down, so that 100% means every call. */
    return g_strdup_printf("%d%% of %" PRIu64 " call%s fully judged", (int)rdm1_coverage_percent(coverage),
                           coverage->calls, rdm1_plural(coverage->calls));
}
