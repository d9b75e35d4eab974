/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report.h"

#include <inttypes.h>

#include "core/base/junit.h"
#include "core/report/html.h"
#include "core/report/members.h"

enum {
    JUNIT_FINDINGS_SHOWN = 100
};

/* Appends the verdict and the diagnosis, which open both the text and the JUnit report. */
static void append_opening(GString *out, const struct result *result)
{
    g_autofree char *name = result_name(result), *summary = rdm1_text_summary(result->report, result->error);
    g_autofree char *remark = result_remark(result);

    rdm1_append_line(out, "%s %s: %s", rdm1_verdict_word(result->verdict), name, summary);
    if (remark)
        rdm1_append_line(out, "%s", remark);
    rdm1_text_diagnosis(out, result->report);
}

/* The text report has the verdict on each capture, and then its diagnosis, findings and traffic. */
void report_text(GString *out, const struct result *results, size_t count)
{
    if (count > 1) {
        size_t tally[RDM1_NO_VERDICT + 1] = {0};
        for (size_t i = 0; i < count; i++)
            tally[results[i].verdict]++;
        rdm1_append_line(out, "%s: of %zu files, %zu passed, %zu failed, %zu not checked",
                         rdm1_verdict_word(overall_verdict(results, count)), count, tally[RDM1_PASS],
                         tally[RDM1_FAIL], tally[RDM1_NO_VERDICT]);
    }
    for (const struct result *result = results; result < results + count; result++) {
        if (count > 1)
            g_string_append_c(out, '\n');
        append_opening(out, result);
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

static const char *const verdict_names[] = {
    [RDM1_PASS] = "pass", [RDM1_FAIL] = "fail", [RDM1_NO_VERDICT] = "error"};

static void fill_file(rdm1_json *json, const void *results, size_t index)
{
    const struct result *result = (const struct result *)results + index;

    rdm1_json_text(json, "path", result->paths[0]);

    rdm1_json *paths = rdm1_json_array(json, "paths");
    for (size_t i = 0; i < result->path_count; i++)
        rdm1_json_text(paths, NULL, result->paths[i]);
    rdm1_json_text(json, "verdict", verdict_names[result->verdict]);
    rdm1_json_text(json, "error", result->error);
    rdm1_json_flag(json, "cut_short", result->cut_short);
    rdm1_json_flag(json, "interrupted", result->interrupted);
    rdm1_json_text(json, "engine", result->by_tshark ? "tshark" : "builtin");
    rdm1_report_members(json, result->report);
}

/* The JSON report has the engine's members for each capture, and the verdicts. */
void report_json(FILE *out, const struct result *results, size_t count, bool indented)
{
    rdm1_json *json = rdm1_json_document();

    rdm1_json_text(json, "verdict", verdict_names[overall_verdict(results, count)]);
    rdm1_json_list(json, "files", count, fill_file, results);
    rdm1_json_write(out, json, indented);
}

void rules_json(FILE *out)
{
    rdm1_json *json = rdm1_json_document();
    rdm1_json *rules = rdm1_json_array(json, "rules");

    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++) {
        rdm1_json *object = rdm1_json_object(rules, NULL);
        rdm1_rule_members(object, rule);
        rdm1_json_text(object, "summary", rdm1_rules[rule].summary);
    }
    rdm1_json_write(out, json, true);
}

static void add_capture_case(struct rdm1_junit *junit, const struct result *result)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *error = result->error ? rdm1_printable(result->error) : NULL;

    append_opening(text, result);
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

    rdm1_text_findings_of(failures, report, id, true, JUNIT_FINDINGS_SHOWN);
    rdm1_text_findings_of(others, report, id, false, JUNIT_FINDINGS_SHOWN);
    rdm1_junit_case(
        junit, &(struct rdm1_junit_case){rule->name, 0, failing > 0 ? RDM1_JUNIT_FAILURE : RDM1_JUNIT_PASSED,
                                         rdm1_severity_name(rule->severity), message, failures->str,
                                         report->counts[id] > failing ? others->str : NULL});
}

/* The JUnit report has a suite for each file, with a case for the capture and one for each rule that has
 * findings. */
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

/* The HTML report is one page for all the captures. */
void report_html(GString *out, const struct result *results, size_t count)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    struct rdm1_html_capture *captures = g_new(struct rdm1_html_capture, count);

    for (size_t i = 0; i < count; i++) {
        char *name = result_name(&results[i]), *remark = result_remark(&results[i]);
        g_ptr_array_add(texts, name);
        g_ptr_array_add(texts, remark);
        captures[i] =
            (struct rdm1_html_capture){name, results[i].verdict, results[i].error, remark, results[i].report};
    }

    g_autofree char *title = g_strdup_printf("%s: %s%s", rdm1_verdict_word(overall_verdict(results, count)),
                                             results[0].paths[0], count > 1 ? " and others" : "");
    rdm1_html(out, title, captures, count);
    g_free(captures);
}
