/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report.h"

#include "core/base/json.h"
#include "core/base/junit.h"
#include "core/base/printable.h"
#include "link/endpoint/endpoint.h"

#define NEWS "--expect lists this case as failing, but it passes"

static const char *const result_names[] = {
    [RESULT_PASS] = "pass", [RESULT_FAIL] = "fail", [RESULT_SKIP] = "skip"};

static const char *level_name(bool must)
{
    return must ? "must" : "should";
}

static void add_part(GString *out, const char *label, const char *text, uint32_t frame)
{
    g_string_append_printf(out, "%s: %s", label, text);
    if (frame > 0)
        g_string_append_printf(out, " (frame %u)", frame);
    g_string_append_c(out, '.');
}

/*
 * Each line of COMMAND's standard error is prefixed with a bar, so that it cannot be mistaken for a line of
 * the report.
 */
static void add_stderr(GString *out, const struct outcome *o, const char *between)
{
    if (!o->stderr_tail)
        return;
    g_string_append_printf(out, "%sThe end of its standard error:", between);
    for (char **line = o->stderr_tail; *line; line++)
        g_string_append_printf(out, "%s|%s%s", between, **line ? " " : "", *line);
}

/* Returns the "Sent", "Passes" and "Received" parts of an outcome, separated by `between`. */
static char *describe_outcome(const struct outcome *o, const char *between)
{
    g_autofree char *received = rdm1_printable(o->received);
    GString *out = g_string_new(NULL);
    bool failed = o->result == RESULT_FAIL;

    add_part(out, o->result == RESULT_SKIP ? "Sends" : "Sent", failed && o->sent ? o->sent : o->test->sent,
             failed ? o->sent_frame : 0);
    add_part(g_string_append(out, between), "Passes", o->passes, 0);
    add_part(g_string_append(out, between), o->result == RESULT_SKIP ? "Skipped" : "Received", received,
             o->received_frame);
    add_stderr(out, o, between);
    return g_string_free(out, FALSE);
}

static void write_text(FILE *out, const struct report *report)
{
    static const char *const verdicts[] = {
        [VERDICT_PASS] = "PASS", [VERDICT_FAIL] = "FAIL", [VERDICT_NONE] = "NO VERDICT"};
    unsigned counts[RESULT_SKIP + 1] = {0}, shoulds = 0, expected = 0, news = 0;

    for (const struct outcome *o = report->outcomes; o < report->outcomes + report->count; o++) {
        bool in_full = o->result == RESULT_FAIL || o->command_failed;
        g_autofree char *text = in_full ? describe_outcome(o, "\n      ") : rdm1_printable(o->received);

        fprintf(out, "%s  %-21s  %-6s  %s", result_names[o->result], o->test->name,
                level_name(outcome_is_must(o)), o->test->reference);
        if (outcome_is_expected_failure(o))
            fputs("  (expected)", out);
        if (outcome_is_unexpected_pass(o))
            fputs("  (news: " NEWS ")", out);
        if (o->result == RESULT_PASS && !in_full)
            fputc('\n', out);
        else
            fprintf(out, in_full ? "\n      %s\n" : ": %s\n", text);
        counts[o->result]++;
        shoulds += o->result == RESULT_FAIL && !outcome_is_must(o) && !outcome_is_expected_failure(o);
        expected += outcome_is_expected_failure(o);
        news += outcome_is_unexpected_pass(o);
    }
    if (report->command)
        fprintf(out, "\nThe server's command: %s.\n", report->command);
    fprintf(out, "\n%s: the %s passed %u", verdicts[report->verdict], report->suite->peer,
            counts[RESULT_PASS]);
    if (news > 0)
        fprintf(out, " (%u news)", news);
    fprintf(out, ", failed %u", counts[RESULT_FAIL]);
    if (expected > 0)
        fprintf(out, " (%u expected)", expected);
    if (shoulds > 0)
        fprintf(out, " (%u only a SHOULD)", shoulds);
    fprintf(out, "; %u skipped\n", counts[RESULT_SKIP]);
    if (report->reason) {
        g_autofree char *reason = rdm1_printable(report->reason);
        fprintf(out, "Reason: %s.\n", reason);
    }
}

static void write_json(FILE *out, const struct report *report)
{
    static const char *const verdicts[] = {
        [VERDICT_PASS] = "pass", [VERDICT_FAIL] = "fail", [VERDICT_NONE] = "none"};
    rdm1_json *json = rdm1_json_document();

    rdm1_json_text(json, "verdict", verdicts[report->verdict]);
    if (report->reason)
        rdm1_json_text(json, "reason", report->reason);
    if (report->command)
        rdm1_json_text(json, "command", report->command);

    rdm1_json *cases = rdm1_json_array(json, "cases");
    for (const struct outcome *o = report->outcomes; o < report->outcomes + report->count; o++) {
        g_autofree char *text = describe_outcome(o, " ");
        rdm1_json *object = rdm1_json_object(cases, NULL);

        rdm1_json_text(object, "name", o->test->name);
        rdm1_json_text(object, "level", level_name(outcome_is_must(o)));
        rdm1_json_text(object, "result", result_names[o->result]);
        if (outcome_is_expected_failure(o))
            rdm1_json_flag(object, "expected", true);
        if (outcome_is_unexpected_pass(o))
            rdm1_json_flag(object, "news", true);
        rdm1_json_text(object, "reference", o->test->reference);
        rdm1_json_text(object, "text", text);
    }
    rdm1_json_write(out, json, true);
}

static void add_junit_case(struct rdm1_junit *junit, const struct outcome *o)
{
    g_autofree char *body = describe_outcome(o, "\n");
    g_autofree char *message = g_strdup_printf("%s [%s]", o->received, o->test->reference);
    g_autofree char *advice =
        g_strdup_printf("Failed, but the requirement is only a SHOULD [%s]\n%s", o->test->reference, body);
    g_autofree char *known = g_strconcat("Failed, as --expect says: ", message, NULL);
    struct rdm1_junit_case test = {o->test->name, o->seconds, .result = RDM1_JUNIT_PASSED};

    if (o->result == RESULT_SKIP)
        test = (struct rdm1_junit_case){test.name, test.seconds, RDM1_JUNIT_SKIPPED, .message = o->received};
    else if (outcome_is_expected_failure(o))
        test = (struct rdm1_junit_case){test.name, test.seconds, RDM1_JUNIT_SKIPPED, .message = known,
                                        .output = body};
    else if (outcome_is_unexpected_pass(o))
        test.output = "News: " NEWS;
    else if (o->result == RESULT_FAIL && outcome_is_must(o))
        test = (struct rdm1_junit_case){test.name, test.seconds, RDM1_JUNIT_FAILURE,
                                        "must",    message,      .body = body};
    else if (o->result == RESULT_FAIL)
        test.output = advice;
    if (o->result != RESULT_FAIL && o->command_failed)
        test.output = body;
    rdm1_junit_case(junit, &test);
}

static void write_junit(FILE *out, const struct report *report)
{
    struct rdm1_junit *junit = rdm1_junit_new("rdm1link conform");
    g_autoptr(GString) text = g_string_new(NULL);
    double seconds = 0;

    for (size_t i = 0; i < report->count; i++)
        seconds += report->outcomes[i].seconds;
    rdm1_junit_suite(junit, report->suite->peer, seconds);
    for (size_t i = 0; i < report->count; i++)
        add_junit_case(junit, &report->outcomes[i]);
    /*
     * JUnit has no verdict, and a CI server shows a file of only passes and skips as a success. So add an
     * error.
     */
    if (report->verdict == VERDICT_NONE)
        rdm1_junit_case(junit, &(struct rdm1_junit_case){"verdict", .result = RDM1_JUNIT_ERROR,
                                                         .type = "no verdict", .message = report->reason});
    rdm1_junit_end(junit, text);
    fputs(text->str, out);
}

void report_write(FILE *out, enum format format, const struct report *report)
{
    if (format == FORMAT_JSON)
        write_json(out, report);
    else if (format == FORMAT_JUNIT)
        write_junit(out, report);
    else
        write_text(out, report);
}

void report_list_case(FILE *out, const struct suite *suite, const struct test_case *test)
{
    fprintf(out, "%-21s  %s  %-6s  %-21s  %s%s\n", test->name, suite->peer, level_name(!test->should),
            test->reference, test->sent,
            test->uses_export                     ? " (--rdma and --export only)"
            : test->needs & ENDPOINT_MOVES_CHUNKS ? " (--rdma only)"
            : test->needs & ENDPOINT_FRAMES       ? " (RDM1 only)"
            : test->xdr_only                      ? " (xdr only)"
                                                  : "");
}
