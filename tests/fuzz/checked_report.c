/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "checked_report.h"

#include <json-c/json.h>

#include "core/report/html.h"
#include "core/report/members.h"
#include "core/report/text.h"
#include "fuzz.h"

enum {
    LONGEST_TEXT = 1000,
    LONGEST_PAGE = 1000000
};

static bool is_frame(const struct rdm1_report *report, uint32_t frame)
{
    return frame >= 1 && frame <= report->packets;
}

static void check_findings(const struct rdm1_report *report)
{
    uint32_t previous = 0;

    for (guint i = 0; i < report->findings->len; i++) {
        const struct rdm1_finding *finding = report->findings->pdata[i];

        REQUIRE(is_frame(report, finding->frame) && finding->frame >= previous);
        REQUIRE(*finding->text && strlen(finding->text) < LONGEST_TEXT && g_str_is_ascii(finding->text));
        REQUIRE(
            finding->rule == RULE_NFS_ON_TCP || report->connection_count > report->connections->len ||
            g_ptr_array_find(report->connections, rdm1_connection_resolve(finding->connection, NULL), NULL));
        previous = finding->frame;
    }
    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++)
        REQUIRE(report->failing[rule] <= report->counts[rule]);
}

static void check_connections(const struct rdm1_report *report)
{
    uint64_t messages = 0;
    uint32_t previous = 0;

    for (guint i = 0; i < report->connections->len; i++) {
        const struct rdm1_connection *c = report->connections->pdata[i];

        REQUIRE(c->id > previous && !c->merged_into && is_frame(report, c->first_frame));
        for (int side = 0; side < 2; side++) {
            const struct rdm1_requester_totals *totals = &rdm1_totals_of(c)->requesters[side];
            REQUIRE(totals->pending <= totals->calls && totals->max_inflight <= rdm1_totals_of(c)->messages);
            REQUIRE(totals->min_grant <= totals->max_grant && totals->starved_ns >= 0);
        }
        messages += rdm1_totals_of(c)->messages;
        previous = c->id;
    }
    REQUIRE(report->connection_count > report->connections->len || messages == report->messages);
}

static void check_times(const struct rdm1_report *report)
{
    for (uint32_t i = 0; i < report->slow_count; i++) {
        const struct rdm1_exchange *e = &report->slowest[i].exchange;

        REQUIRE(is_frame(report, e->first_frame) && is_frame(report, report->slowest[i].reply_frame));
        REQUIRE(e->server_ns >= 0 && e->transfer_ns >= 0 && e->recovery_ns >= 0);
        REQUIRE(e->round_trip_ns >= 0 &&
                e->round_trip_ns + e->server_ns + e->transfer_ns + e->recovery_ns == e->response_ns);
    }
}

static void check_coverage(const struct rdm1_report *report)
{
    const struct rdm1_coverage *coverage = &report->coverage;

    REQUIRE(coverage->fully_judged <= coverage->calls && coverage->calls <= report->messages);
    for (enum rdm1_evidence_gap gap = 0; gap < RDM1_EVIDENCE_GAPS; gap++)
        REQUIRE(coverage->limits[gap].calls <=
                coverage->calls - (gap == RDM1_UNKNOWN_END ? 0 : coverage->fully_judged));
}

static void check_text(const struct rdm1_report *report)
{
    g_autoptr(GString) text = g_string_new(NULL), page = g_string_new(NULL);

    rdm1_text_diagnosis(text, report);
    rdm1_text_findings(text, report);
    rdm1_text_limits(text, &report->coverage);
    rdm1_text_traffic(text, report);
    REQUIRE(g_utf8_validate(text->str, (gssize)text->len, NULL) && !strchr(text->str, '\x1b'));
    rdm1_html(page, "a.pcap", &(struct rdm1_html_capture){.report = report, .name = "a.pcap"}, 1);
    REQUIRE(page->len < LONGEST_PAGE && !strstr(page->str, "=\"nan") && !strstr(page->str, "=\"inf"));
}

char *checked_report(const struct rdm1_report *report)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    rdm1_json *json = rdm1_json_document();
    json_tokener *parser = json_tokener_new();

    rdm1_report_members(json, report);
    rdm1_json_write(out, json, false);
    fclose(out);
    json_tokener_set_flags(parser, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json = json_tokener_parse_ex(parser, text, (int)size);
    REQUIRE(json && json_tokener_get_parse_end(parser) == size);
    json_object_put(json);
    json_tokener_free(parser);
    check_findings(report);
    check_connections(report);
    check_times(report);
    check_coverage(report);
    check_text(report);
    return text;
}
