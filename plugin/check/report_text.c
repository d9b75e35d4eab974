/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The report for a person: the verdict on each capture, and the engine's text for it. */
#include "report.h"

#include <inttypes.h>

void text_opening(GString *out, const struct result *result)
{
    g_autofree char *name = result_name(result), *summary = rdm1_text_summary(result->report, result->error);
    g_autofree char *remark = result_remark(result);

    rdm1_append_line(out, "%s %s: %s", rdm1_verdict_word((enum rdm1_verdict)result->verdict), name, summary);
    if (remark)
        rdm1_append_line(out, "%s", remark);
    rdm1_text_diagnosis(out, result->report);
}

void report_text(GString *out, const struct result *results, size_t count)
{
    if (count > 1) {
        size_t tally[VERDICT_ERROR + 1] = {0};
        for (size_t i = 0; i < count; i++)
            tally[results[i].verdict]++;
        rdm1_append_line(out, "%s: of %zu files, %zu passed, %zu failed, %zu not checked",
                         rdm1_verdict_word((enum rdm1_verdict)overall_verdict(results, count)), count,
                         tally[VERDICT_PASS], tally[VERDICT_FAIL], tally[VERDICT_ERROR]);
    }
    for (const struct result *result = results; result < results + count; result++) {
        if (count > 1)
            g_string_append_c(out, '\n');
        text_opening(out, result);
        rdm1_text_findings(out, result->report);
        rdm1_text_limits(out, &result->report->coverage);
        rdm1_text_traffic(out, result->report);
    }
}

void rules_text(GString *out)
{
    for (const struct rdm1_rule *rule = rdm1_rules; rule < rdm1_rules + RULE_COUNT; rule++)
        rdm1_append_line(out, "%-26s %-8s %s [%s]", rule->name, rdm1_severity_name(rule->severity),
                         rule->summary, rule->reference);
}
