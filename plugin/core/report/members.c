/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "members.h"

#include "core/base/port_text.h"
#include "diagnosis.h"

void rdm1_rule_members(rdm1_json *json, enum rdm1_rule_id rule)
{
    rdm1_json_text(json, "name", rdm1_rules[rule].name);
    rdm1_json_text(json, "severity", rdm1_severity_name(rdm1_rules[rule].severity));
    rdm1_json_text(json, "reference", rdm1_rules[rule].reference);
    rdm1_json_text(json, "protocol", rdm1_rule_protocol(rule));
}

static void put_end(rdm1_json *json, const char *key, const struct rdm1_connection *c, int side)
{
    char text[RDM1_ENDPOINT_TEXT_SIZE];

    rdm1_json_text(json, key, side == RDM1_NO_SIDE ? NULL : rdm1_connection_end(c, side, text));
}

static void finding_members(rdm1_json *json, const struct rdm1_report *report,
                            const struct rdm1_finding *finding)
{
    rdm1_rule_members(json, finding->rule);
    rdm1_json_flag(json, "fails", rdm1_report_fails(report, finding));
    rdm1_json_number(json, "frame", finding->frame);
    rdm1_json_optional(json, "xid", finding->has_xid, finding->xid);
    rdm1_json_number(json, "connection", rdm1_connection_resolve(finding->connection, NULL)->id);
    put_end(json, "sender", finding->connection, finding->side);
    rdm1_json_text(json, "text", finding->text);
}

static void fill_finding(rdm1_json *json, const void *data, size_t index)
{
    const struct rdm1_report *report = data;

    finding_members(json, report, report->findings->pdata[index]);
}

static void put_findings(rdm1_json *json, const struct rdm1_report *report)
{
    rdm1_json *counts = rdm1_json_object(json, "counts");
    struct rdm1_diagnosis diagnosis = rdm1_diagnose(report);

    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++)
        if (report->counts[rule] > 0)
            rdm1_json_number(counts, rdm1_rules[rule].name, report->counts[rule]);
    if (diagnosis.cause)
        finding_members(rdm1_json_object(json, "cause"), report, diagnosis.cause);
    else
        rdm1_json_text(json, "cause", NULL);

    rdm1_json *lines = rdm1_json_object(json, "diagnosis");
    for (int line = 0; line < RDM1_DIAGNOSIS_LINES; line++)
        rdm1_json_text(lines, rdm1_line_names[line].key, diagnosis.lines[line]);
    rdm1_diagnosis_clear(&diagnosis);
    rdm1_json_list(json, "findings", report->findings->len, fill_finding, report);
}

static void limit_members(rdm1_json *json, enum rdm1_evidence_gap gap, const struct rdm1_limit *limit)
{
    rdm1_json_text(json, "cause", rdm1_gap_name(gap));
    rdm1_json_number(json, "calls", limit->calls);

    rdm1_json *checks = rdm1_json_array(json, "checks");
    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++)
        if (rdm1_limit_turns_off(limit, rule))
            rdm1_json_text(checks, NULL, rdm1_rules[rule].name);
    rdm1_json_number(json, "first_frame", limit->first_frame);
    rdm1_json_text(json, "advice", rdm1_gap_advice(gap));
}

static void coverage_members(rdm1_json *json, const struct rdm1_coverage *coverage)
{
    rdm1_json_number(json, "calls", coverage->calls);
    rdm1_json_number(json, "fully_judged", coverage->fully_judged);
    rdm1_json_optional(json, "dropped_packets", coverage->drops_known, coverage->dropped_packets);
    rdm1_json_number(json, "still_waiting", coverage->still_waiting);

    rdm1_json *limits = rdm1_json_array(json, "limits");
    for (enum rdm1_evidence_gap gap = 0; gap < RDM1_EVIDENCE_GAPS; gap++)
        if (coverage->limits[gap].first_frame != 0)
            limit_members(rdm1_json_object(limits, NULL), gap, &coverage->limits[gap]);
}

static void put_direction(rdm1_json *directions, const struct rdm1_connection *c, int requester)
{
    const struct rdm1_requester_totals *totals = &rdm1_totals_of(c)->requesters[requester];

    if (totals->calls + totals->replies == 0)
        return;

    rdm1_json *json = rdm1_json_object(directions, NULL);
    put_end(json, "requester", c, requester);
    put_end(json, "responder", c, !requester);
    rdm1_json_flag(json, "backchannel", requester != c->client);
    rdm1_json_number(json, "calls", totals->calls);
    rdm1_json_number(json, "replies", totals->replies);
    rdm1_json_number(json, "pending", totals->pending);
    rdm1_json_number(json, "max_inflight", totals->max_inflight);
    rdm1_json_optional(json, "min_grant", totals->granted, totals->min_grant);
    rdm1_json_optional(json, "max_grant", totals->granted, totals->max_grant);
    rdm1_json_seconds(json, "starved_seconds", totals->starved_ns);
    rdm1_json_optional(json, "inline_threshold", totals->inline_threshold != 0, totals->inline_threshold);
}

static void fill_connection(rdm1_json *json, const void *connections, size_t index)
{
    const struct rdm1_connection *c = ((const GPtrArray *)connections)->pdata[index];
    const struct rdm1_totals *totals = rdm1_totals_of(c);
    int client = c->client == 1;

    rdm1_json_number(json, "id", c->id);
    rdm1_json_text(json, "transport", rdm1_transport_name(c->transport));
    rdm1_json_text(json, "encoding", c->encoding == RDM1_UNSETTLED ? NULL : rdm1_encoding_name(c->encoding));

    rdm1_json *ends = rdm1_json_array(json, "ends");
    put_end(ends, NULL, c, client);
    put_end(ends, NULL, c, !client);
    rdm1_json_number(json, "first_frame", c->first_frame);
    rdm1_json_number(json, "messages", totals->messages);
    rdm1_json_number(json, "bytes", totals->bytes);
    rdm1_json_flag(json, "start_seen", c->start_seen);
    rdm1_json_number(json, "gaps", totals->gaps);
    put_end(json, "closed_by", c, totals->closed_by);
    rdm1_json_text(json, "close_reason", rdm1_close_reason_name(totals->close_reason));
    rdm1_json_optional(json, "path_mtu", c->set_up.path_mtu != 0, c->set_up.path_mtu);
    rdm1_json_number(json, "resent_packets", totals->resent_packets);
    rdm1_json_number(json, "sequence_naks", totals->sequence_naks);
    rdm1_json_number(json, "rnr_naks", totals->rnr_naks);
    rdm1_json_number(json, "congestion_notices", totals->congestion_notices);

    rdm1_json *directions = rdm1_json_array(json, "directions");
    put_direction(directions, c, client);
    put_direction(directions, c, !client);
}

static void fill_slow(rdm1_json *json, const void *slowest, size_t index)
{
    const struct rdm1_slow *slow = (const struct rdm1_slow *)slowest + index;
    const struct rdm1_exchange *exchange = &slow->exchange;
    char name[RDM1_NAME_SIZE];

    rdm1_json_number(json, "call_frame", exchange->first_frame);
    rdm1_json_number(json, "reply_frame", slow->reply_frame);
    rdm1_json_seconds(json, "seconds", exchange->response_ns);
    rdm1_json_seconds(json, "server_seconds", exchange->server_ns);
    rdm1_json_seconds(json, "transfer_seconds", exchange->transfer_ns);
    rdm1_json_seconds(json, "recovery_seconds", exchange->recovery_ns);
    rdm1_json_number(json, "xid", exchange->xid);
    rdm1_json_text(json, "procedure", rdm1_procedure_name(&exchange->procedure, name));
    rdm1_json_number(json, "connection", rdm1_connection_resolve(slow->connection, NULL)->id);
}

static void fill_procedure(rdm1_json *json, const void *procedures, size_t index)
{
    const struct rdm1_procedure_totals *totals = ((const GPtrArray *)procedures)->pdata[index];
    const struct rdm1_histogram *times = &totals->times;
    char name[RDM1_NAME_SIZE];

    rdm1_json_text(json, "procedure", rdm1_procedure_name(&totals->procedure, name));
    rdm1_json_number(json, "count", times->count);
    rdm1_json_seconds(json, "min_seconds", times->min);
    rdm1_json_seconds(json, "mean_seconds", (int64_t)(totals->total_ns / (double)times->count + 0.5));
    rdm1_json_seconds(json, "p50_seconds", rdm1_histogram_percentile(times, 50));
    rdm1_json_seconds(json, "p99_seconds", rdm1_histogram_percentile(times, 99));
    rdm1_json_seconds(json, "max_seconds", times->max);
    rdm1_json_number(json, "bytes", totals->bytes);

    rdm1_json *errors = rdm1_json_object(json, "errors");
    for (guint i = 0; i < totals->errors->len; i++) {
        const struct rdm1_error_count *error = &g_array_index(totals->errors, struct rdm1_error_count, i);
        rdm1_json_number(errors, error->name, error->count);
    }
}

static void fill_interface(rdm1_json *json, const void *interfaces, size_t index)
{
    const struct rdm1_listed_interface *interface = ((const GPtrArray *)interfaces)->pdata[index];
    struct rdm1_port port;
    char value[RDM1_PORT_STRING_SIZE];

    rdm1_json_number(json, "id", interface->id);
    rdm1_json_text(json, "description", interface->description);
    if (rdm1_port_parse(interface->description, &port) == RDM1_PORT_TEXT_OK) {
        rdm1_json *verbs = rdm1_json_object(json, "verbs");
        for (enum rdm1_port_field field = 0; field < RDM1_PORT_FIELDS; field++)
            if (rdm1_port_has(&port, field))
                rdm1_json_text(verbs, rdm1_port_key(field), rdm1_port_get(&port, field, value));
    } else {
        rdm1_json_text(json, "verbs", NULL);
    }
}

void rdm1_report_members(rdm1_json *json, const struct rdm1_report *report)
{
    rdm1_json_number(json, "packets", report->packets);
    rdm1_json_number(json, "messages", report->messages);
    rdm1_json_number(json, "connection_count", report->connection_count);
    coverage_members(rdm1_json_object(json, "coverage"), &report->coverage);
    put_findings(json, report);
    rdm1_json_list(json, "connections", report->connections->len, fill_connection, report->connections);
    rdm1_json_list(json, "slowest", report->slow_count, fill_slow, report->slowest);
    rdm1_json_list(json, "procedures", report->procedures.sorted->len, fill_procedure,
                   report->procedures.sorted);
    rdm1_json_list(json, "interfaces", report->interfaces->len, fill_interface, report->interfaces);
}
