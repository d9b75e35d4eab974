/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The report for scripts: the engine's own, with the verdicts. */
#include "report.h"

#include "core/report/members.h"

static const char *const verdict_names[] = {
    [VERDICT_PASS] = "pass", [VERDICT_FAIL] = "fail", [VERDICT_ERROR] = "error"};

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
