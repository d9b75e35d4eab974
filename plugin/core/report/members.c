/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "members.h"

#include "bottleneck.h"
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

static void put_time(rdm1_json *json, const char *key, const struct rdm1_report *report, int64_t ns)
{
    char text[RDM1_TIME_SIZE];

    rdm1_json_text(json, key,
                   report->packets > 0 ? rdm1_utc_time(rdm1_coverage_time_of_day(&report->coverage, ns), text)
                                       : NULL);
}

void rdm1_finding_members(rdm1_json *json, const struct rdm1_finding *finding, bool fails,
                          const struct rdm1_coverage *coverage)
{
    uint32_t connection = rdm1_connection_resolve(finding->connection, NULL)->id;
    char time[RDM1_TIME_SIZE];

    rdm1_rule_members(json, finding->rule);
    rdm1_json_flag(json, "fails", fails);
    rdm1_json_number(json, "frame", finding->frame);
    rdm1_json_text(json, "time", rdm1_utc_time(rdm1_coverage_time_of_day(coverage, finding->ns), time));
    rdm1_json_optional(json, "xid", finding->has_xid, finding->xid);
    rdm1_json_optional(json, "connection", connection != 0, connection);
    put_end(json, "sender", finding->connection, finding->side);
    rdm1_json_text(json, "text", finding->text);
}

static void finding_members(rdm1_json *json, const struct rdm1_report *report,
                            const struct rdm1_finding *finding)
{
    rdm1_finding_members(json, finding, rdm1_report_fails(report, finding), &report->coverage);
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
    rdm1_json_seconds(json, "round_trip_seconds", exchange->round_trip_ns);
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
    rdm1_json_seconds(json, "mean_seconds", (int64_t)(totals->total_ns / (double)MAX(times->count, 1) + 0.5));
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

enum {
    SHARE_DECIMALS = 6
};

static void put_shares(rdm1_json *json, const struct rdm1_time_spent *spent)
{
    rdm1_json *shares = rdm1_json_object(json, "shares");
    double total = rdm1_time_spent_total(spent);

    for (enum rdm1_share share = 0; share < RDM1_SHARES; share++)
        rdm1_json_decimal(shares, rdm1_share_names[share].key,
                          total > 0 ? MAX(spent->share_ns[share], 0) / total : share == RDM1_SHARE_UNKNOWN,
                          SHARE_DECIMALS);
}

static void put_seconds_or_null(rdm1_json *json, const char *key, bool known, int64_t ns)
{
    if (known)
        rdm1_json_seconds(json, key, ns);
    else
        rdm1_json_text(json, key, NULL);
}

static void fill_interval(rdm1_json *json, const void *data, size_t index)
{
    const struct rdm1_timeline *timeline = data;
    const struct rdm1_interval *interval = &g_array_index(timeline->intervals, struct rdm1_interval, index);

    rdm1_json_seconds(json, "offset_seconds", (int64_t)index * timeline->interval_ns);
    rdm1_json_seconds(json, "seconds", timeline->interval_ns);
    rdm1_json_number(json, "bytes", interval->bytes);
    rdm1_json_number(json, "calls", interval->calls);
    rdm1_json_decimal(json, "mean_inflight",
                      MAX(interval->spent.depth_ns, 0) / MAX(rdm1_time_spent_total(&interval->spent), 1), 3);
    put_seconds_or_null(json, "mean_seconds", interval->calls > 0,
                        (int64_t)(interval->response_ns / (double)MAX(interval->calls, 1)));
    put_shares(json, &interval->spent);
}

static void fill_link(rdm1_json *json, const void *data, size_t index)
{
    const struct rdm1_report *report = data;
    const struct rdm1_link_totals *link = report->links.busiest->pdata[index];
    enum rdm1_window limit = rdm1_link_window(link);
    bool limited = limit != RDM1_WINDOWS;
    char host[RDM1_ENDPOINT_TEXT_SIZE];

    rdm1_json_text(json, "client", rdm1_host_text(&link->link.hosts.end[RDM1_CLIENT], host));
    rdm1_json_text(json, "server", rdm1_host_text(&link->link.hosts.end[RDM1_SERVER], host));
    put_time(json, "start_time", report, link->timeline.origin_ns);
    rdm1_json_seconds(json, "seconds", rdm1_link_duration(link));
    rdm1_json_number(json, "calls", link->calls);
    rdm1_json_number(json, "bytes_read", link->bytes_read);
    rdm1_json_number(json, "bytes_written", link->bytes_written);
    rdm1_json_decimal(json, "mean_inflight", rdm1_link_depth(link), 3);
    put_seconds_or_null(json, "round_trip_seconds", rdm1_path_is_known(&link->link.path),
                        rdm1_path_round_trip(&link->link.path));
    put_shares(json, &link->timeline.until_last_reply);

    rdm1_json *window = rdm1_json_object(json, "window");
    rdm1_json_text(window, "limit", limited ? rdm1_window_name(limit) : NULL);
    rdm1_json_optional(window, "size", limited, limited ? rdm1_link_window_size(link, limit) : 0);
    rdm1_json_decimal(window, "full_share", limited ? rdm1_link_full_share(link, limit) : 0, SHARE_DECIMALS);
    rdm1_json_text(json, "bottleneck", rdm1_bottleneck_name(rdm1_bottleneck_of(report, link)));
    rdm1_json_list(json, "series", link->timeline.intervals->len, fill_interval, &link->timeline);
}

static void put_counters(rdm1_json *json, const GArray *counters)
{
    rdm1_json *object = rdm1_json_object(json, "adapter_counters");

    for (guint i = 0; i < counters->len; i++) {
        const struct rdm1_adapter_counter *counter = &g_array_index(counters, struct rdm1_adapter_counter, i);
        rdm1_json_number(object, counter->name, counter->rise);
    }
}

void rdm1_report_members(rdm1_json *json, const struct rdm1_report *report)
{
    put_time(json, "start_time", report, report->coverage.first_ns);
    put_time(json, "end_time", report, report->coverage.last_ns);
    rdm1_json_number(json, "packets", report->packets);
    rdm1_json_number(json, "messages", report->messages);
    rdm1_json_number(json, "connection_count", report->connection_count);
    coverage_members(rdm1_json_object(json, "coverage"), &report->coverage);
    put_findings(json, report);
    rdm1_json_list(json, "links", report->links.busiest->len, fill_link, report);
    rdm1_json_list(json, "connections", report->connections->len, fill_connection, report->connections);
    rdm1_json_list(json, "slowest", report->slow_count, fill_slow, report->slowest);
    rdm1_json_list(json, "procedures", report->procedures.sorted->len, fill_procedure,
                   report->procedures.sorted);
    rdm1_json_list(json, "interfaces", report->interfaces->len, fill_interface, report->interfaces);
    put_counters(json, report->counters);
}
