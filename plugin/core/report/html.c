/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "html.h"

#include <inttypes.h>

#include "bottleneck.h"
#include "chart.h"
#include "diagnosis.h"
#include "text.h"

enum {
    FINDINGS_OF_RULE = 5,
    ROWS = 25,
    TEXT_SIZE = 600,
    /* Once the page is this long, further captures get no chart and no tables. */
    ROOM_FOR_DETAILS = 400 << 10,
};

/* The page must also be readable where this style sheet is blocked. */
static const char style[] =
    "body{font:15px/1.45 sans-serif;color:#111;background:#fff;max-width:1000px;margin:1.5em auto;padding:0 "
    "1em}"
    "h1{font-size:1.45em;overflow-wrap:anywhere}h2{font-size:1.15em;margin-top:1.6em}"
    "table{border-collapse:collapse;font-size:.9em}td,th{border:1px solid #bbb;padding:.2em .55em}"
    "th{background:#eee}dl{display:grid;grid-template-columns:max-content 1fr;gap:.3em 1em}dd{margin:0}"
    "pre{white-space:pre-wrap;font-size:.85em}svg,tr{break-inside:avoid}";

G_GNUC_PRINTF(3, 4)
static void element(GString *out, const char *tag, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_append_printf(out, "<%s>", tag);
    rdm1_append_escaped(out, "%s", text);
    g_string_append_printf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

#define CELL "td valign=\"top\""
#define NUMBER "td valign=\"top\" align=\"right\" nowrap"

/* `headings` holds the columns' headings, separated by '|'. */
static void begin_table(GString *out, const char *title, const char *headings)
{
    g_auto(GStrv) columns = g_strsplit(headings, "|", -1);

    element(out, "h2", "%s", title);
    g_string_append(out, "\n<table border=\"1\" cellspacing=\"0\" cellpadding=\"3\"><tr>");
    for (char **column = columns; *column; column++)
        element(out, "th", "%s", *column);
}

static void next_row(GString *out)
{
    g_string_append(out, "</tr>\n<tr>");
}

static void end_table(GString *out, uint64_t left_out)
{
    g_string_append(out, "</tr></table>\n");
    if (left_out > 0)
        element(out, "p", "and %" PRIu64 " more", left_out);
}

static void duration_cell(GString *out, int64_t ns)
{
    char text[RDM1_DURATION_SIZE];

    element(out, NUMBER, "%s", rdm1_duration(ns, text));
}

static void size_cell(GString *out, uint64_t bytes)
{
    g_autofree char *text = rdm1_size_text((double)bytes);

    element(out, NUMBER, "%s", text);
}

static void put_opening(GString *out, const struct rdm1_html_capture *capture,
                        const struct rdm1_diagnosis *diagnosis)
{
    const struct rdm1_coverage *coverage = &capture->report->coverage;
    g_autofree char *summary = rdm1_text_summary(capture->report, capture->no_verdict_reason);
    char from[RDM1_TIME_SIZE], to[RDM1_TIME_SIZE];

    element(out, "h1", "%s %s", rdm1_verdict_word(capture->verdict), capture->name);
    element(out, "p", "%s. %s", summary, capture->remark ? capture->remark : "");
    g_string_append(out, "\n<dl>");
    for (int line = 0; line < RDM1_DIAGNOSIS_LINES; line++) {
        if (!diagnosis->lines[line])
            continue;
        g_string_append_printf(out, "\n<dt><b>%s</b></dt>", rdm1_line_names[line].label);
        element(out, "dd", "%s", diagnosis->lines[line]);
    }
    if (coverage->packets > 0) {
        g_string_append(out, "\n<dt><b>Recorded</b></dt>");
        element(out, "dd", "from %s to %s", rdm1_local_time(coverage->first_ns, from),
                rdm1_local_time(rdm1_coverage_time_of_day(coverage, coverage->last_ns), to));
    }
    g_string_append(out, "</dl>\n");
}

static void put_finding(GString *out, const struct rdm1_report *report, const struct rdm1_finding *finding)
{
    const struct rdm1_rule *rule = &rdm1_rules[finding->rule];
    char time[RDM1_TIME_SIZE], peer[RDM1_ENDPOINT_TEXT_SIZE];

    next_row(out);
    element(out, CELL, "%s%s", rdm1_severity_name(rule->severity),
            rdm1_report_fails(report, finding) ? ", fails" : "");
    element(out, CELL, "%s", rule->name);
    element(out, NUMBER, "%u", finding->frame);
    element(out, CELL, "%s",
            rdm1_local_time(rdm1_coverage_time_of_day(&report->coverage, finding->ns), time));
    element(out, CELL, "%s", rdm1_connection_end(finding->connection, finding->side, peer));
    element(out, CELL, "%.*s [%s]", TEXT_SIZE, finding->text, rule->reference);
}

static void put_findings(GString *out, const struct rdm1_report *report)
{
    uint32_t shown[RULE_COUNT] = {0};
    uint64_t left_out = 0;

    if (report->findings->len == 0)
        return;
    begin_table(out, "Findings", "Severity|Name|Frame|Time|Peer|What happened");
    for (int failing = 1; failing >= 0; failing--) {
        for (guint i = 0; i < report->findings->len; i++) {
            const struct rdm1_finding *finding = report->findings->pdata[i];
            if (rdm1_report_fails(report, finding) != failing || shown[finding->rule] == FINDINGS_OF_RULE)
                continue;
            shown[finding->rule]++;
            put_finding(out, report, finding);
        }
    }
    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++)
        left_out += report->counts[rule] - shown[rule];
    end_table(out, left_out);
}

static void put_link(GString *out, const struct rdm1_report *report, const struct rdm1_link_totals *link)
{
    const char *bottleneck = rdm1_bottleneck_name(rdm1_bottleneck_of(report, link));
    enum rdm1_window window = rdm1_link_window(link);
    g_autofree char *shares = rdm1_text_shares(link);
    char text[RDM1_ENDPOINT_TEXT_SIZE];

    next_row(out);
    element(out, CELL, "%s", rdm1_host_text(&link->link.hosts.end[RDM1_CLIENT], text));
    element(out, CELL, "%s", rdm1_host_text(&link->link.hosts.end[RDM1_SERVER], text));
    element(out, NUMBER, "%" PRIu64, link->calls);
    size_cell(out, link->bytes_read);
    size_cell(out, link->bytes_written);
    element(out, NUMBER, "%s",
            rdm1_path_is_known(&link->link.path) ? rdm1_duration(rdm1_path_round_trip(&link->link.path), text)
                                                 : "unknown");
    element(out, NUMBER, "%.1f", rdm1_link_depth(link));
    if (window == RDM1_WINDOWS)
        element(out, CELL, "unknown");
    else
        element(out, CELL, "%u %s, used up %.0f%%", rdm1_link_window_size(link, window),
                rdm1_window_name(window), 100 * rdm1_link_full_share(link, window));
    element(out, CELL, "%s", shares);
    element(out, CELL, "%s", bottleneck ? bottleneck : "none named");
}

static void put_links(GString *out, const struct rdm1_report *report)
{
    const GPtrArray *links = report->links.busiest;

    if (links->len == 0)
        return;
    begin_table(out, "Links", "Client|Server|Calls|Read|Written|Round trip|In flight|Window|Time|Bottleneck");
    for (guint i = 0; i < MIN(links->len, ROWS); i++)
        put_link(out, report, links->pdata[i]);
    end_table(out, links->len - MIN(links->len, ROWS));
}

static void put_slowest(GString *out, const struct rdm1_report *report)
{
    char name[RDM1_NAME_SIZE];

    if (report->slow_count == 0)
        return;
    begin_table(out, "Slowest exchanges",
                "Procedure|XID|Call|Reply|Time|Round trip|Server|Transfer|Recovery");
    for (const struct rdm1_slow *slow = report->slowest; slow < report->slowest + report->slow_count;
         slow++) {
        const struct rdm1_exchange *e = &slow->exchange;
        const int64_t times[] = {e->response_ns, e->round_trip_ns, e->server_ns, e->transfer_ns,
                                 e->recovery_ns};

        next_row(out);
        element(out, CELL, "%s", rdm1_procedure_name(&e->procedure, name));
        element(out, CELL, "0x%08x", e->xid);
        element(out, NUMBER, "%u", e->first_frame);
        element(out, NUMBER, "%u", slow->reply_frame);
        for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
            duration_cell(out, times[i]);
    }
    end_table(out, 0);
}

static void put_procedures(GString *out, const struct rdm1_report *report)
{
    g_autoptr(GPtrArray) sorted = rdm1_procedures_by_time(&report->procedures);
    char name[RDM1_NAME_SIZE];

    if (sorted->len == 0)
        return;
    begin_table(out, "Procedures, by time spent", "Procedure|Replies|Median|99th percentile|Bytes|Errors");
    for (guint i = 0; i < MIN(sorted->len, ROWS); i++) {
        const struct rdm1_procedure_totals *totals = sorted->pdata[i];
        g_autofree char *errors = rdm1_text_errors(totals);

        next_row(out);
        element(out, CELL, "%s", rdm1_procedure_name(&totals->procedure, name));
        element(out, NUMBER, "%" PRIu64, totals->times.count);
        duration_cell(out, rdm1_histogram_percentile(&totals->times, 50));
        duration_cell(out, rdm1_histogram_percentile(&totals->times, 99));
        size_cell(out, totals->bytes);
        element(out, CELL, "%s", errors);
    }
    end_table(out, sorted->len - MIN(sorted->len, ROWS));
}

static void put_details(GString *out, const struct rdm1_report *report, const struct rdm1_finding *cause)
{
    g_autoptr(GString) rest = g_string_new(NULL);

    rdm1_chart(out, report, cause);
    put_findings(out, report);
    put_links(out, report);
    put_slowest(out, report);
    put_procedures(out, report);
    rdm1_text_limits(rest, &report->coverage);
    rdm1_text_connections(rest, report);
    rdm1_text_adapters(rest, report);

    /* These lines are already printable, and need only be escaped. */
    g_autofree char *escaped = g_markup_escape_text(rest->str, -1);
    if (rest->len > 0)
        g_string_append_printf(out, "<h2>The capture</h2>\n<pre>%s</pre>\n", escaped);
}

void rdm1_html(GString *out, const char *title, const struct rdm1_html_capture *captures, size_t count)
{
    g_string_append(out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                         "<meta name=\"viewport\" content=\"width=device-width\">\n");
    element(out, "title", "%s", title);
    g_string_append_printf(out, "\n<style>%s</style></head><body>\n", style);
    for (const struct rdm1_html_capture *capture = captures; capture < captures + count; capture++) {
        struct rdm1_diagnosis diagnosis = rdm1_diagnose(capture->report);

        put_opening(out, capture, &diagnosis);
        if (out->len < ROOM_FOR_DETAILS)
            put_details(out, capture->report, diagnosis.cause);
        else
            element(out, "p", "Check this file by itself to get its chart and its tables.");
        rdm1_diagnosis_clear(&diagnosis);
    }
    rdm1_chart_patterns(out);
    g_string_append(out, "</body></html>\n");
}
