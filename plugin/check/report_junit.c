/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The report for CI servers: a suite for each file; in it, a case for the capture and for each kind found. */
#include "report.h"

#include <inttypes.h>

#include "core/base/junit.h"

enum {
    FINDINGS_SHOWN = 100
};

static void add_capture_case(struct rdm1_junit *junit, const struct result *result)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *error = result->error ? rdm1_printable(result->error) : NULL;

    text_opening(text, result);
    rdm1_append_line(text, "Messages: %" PRIu64, result->report->messages);
    rdm1_text_limits(text, &result->report->coverage);
    rdm1_text_traffic(text, result->report);
    rdm1_junit_case(junit, &(struct rdm1_junit_case){"capture", result->seconds,
                                                     error ? RDM1_JUNIT_ERROR : RDM1_JUNIT_PASSED,
                                                     "not checked", error, error, text->str});
}

static void add_rule_case(struct rdm1_junit *junit, const struct rdm1_report *report, enum rdm1_rule_id id)
{
    const struct rdm1_rule *rule = &rdm1_rules[id];
    uint64_t failing = report->failing[id];
    g_autofree char *message =
        g_strdup_printf("%s (%" PRIu64 ") [%s]", rule->summary, failing, rule->reference);
    g_autoptr(GString) failures = g_string_new(NULL);
    g_autoptr(GString) others = g_string_new(NULL);

    rdm1_text_findings_of(failures, report, id, true, FINDINGS_SHOWN);
    rdm1_text_findings_of(others, report, id, false, FINDINGS_SHOWN);
    rdm1_junit_case(
        junit, &(struct rdm1_junit_case){rule->name, 0, failing > 0 ? RDM1_JUNIT_FAILURE : RDM1_JUNIT_PASSED,
                                         rdm1_severity_name(rule->severity), message, failures->str,
                                         report->counts[id] > failing ? others->str : NULL});
}

void report_junit(GString *out, const struct result *results, size_t count)
{
    struct rdm1_junit *junit = rdm1_junit_new("rdm1check");

    for (const struct result *result = results; result < results + count; result++) {
        rdm1_junit_suite(junit, result->paths[0], result->seconds);
        add_capture_case(junit, result);
        for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++)
            if (result->report->counts[rule] > 0)
                add_rule_case(junit, result->report, rule);
    }
    rdm1_junit_end(junit, out);
}
