/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The traffic sections of the text report: links, connections, slowest exchanges, procedures and adapters. */
#include "text.h"

#include <inttypes.h>

#include "bottleneck.h"
#include "cause.h"
#include "core/base/port_text.h"

enum {
    LINKS_SHOWN = 10,
    CONNECTIONS_SHOWN = 10,
    SLOWEST_SHOWN = 5,
    HUNG_SHOWN = 3,
    PROCEDURES_SHOWN = 10,
    ERRORS_SHOWN = 4,
    ADAPTERS_SHOWN = 10,
};

static double milliseconds(int64_t ns)
{
    return (double)ns / 1e6;
}

/* The connection of the report's cause, or NULL. */
static const struct rdm1_connection *failed_connection(const struct rdm1_report *report)
{
    const struct rdm1_finding *cause = rdm1_report_cause(report);

    return cause && rdm1_totals_of(cause->connection) ? rdm1_connection_resolve(cause->connection, NULL)
                                                      : NULL;
}

static void append_rest(GString *out, uint64_t count, uint64_t shown)
{
    if (count > shown)
        rdm1_append_line(out, "  and %" PRIu64 " more", count - shown);
}

char *rdm1_text_shares(const struct rdm1_link_totals *link)
{
    GString *shares = g_string_new(NULL);

    for (enum rdm1_share share = 0; share < RDM1_SHARES; share++)
        if (rdm1_link_share(link, share) >= 0.005)
            rdm1_append_item(shares, ", ", "%s %.0f%%", rdm1_share_names[share].label,
                             100 * rdm1_link_share(link, share));
    return g_string_free(shares, FALSE);
}

static void append_link(GString *out, const struct rdm1_report *report, const struct rdm1_link_totals *link)
{
    const char *bottleneck = rdm1_bottleneck_name(rdm1_bottleneck_of(report, link));
    enum rdm1_window window = rdm1_link_window(link);
    g_autofree char *read = rdm1_size_text((double)link->bytes_read),
                    *written = rdm1_size_text((double)link->bytes_written);
    g_autoptr(GString) limits = g_string_new(NULL);
    g_autofree char *shares = rdm1_text_shares(link);
    char client[RDM1_ENDPOINT_TEXT_SIZE], server[RDM1_ENDPOINT_TEXT_SIZE], time[RDM1_DURATION_SIZE];

    rdm1_append_line(out, "  %s -> %s: %" PRIu64 " call%s in %s; %s read, %s written",
                     rdm1_host_text(&link->link.hosts.end[RDM1_CLIENT], client),
                     rdm1_host_text(&link->link.hosts.end[RDM1_SERVER], server), link->calls,
                     rdm1_plural(link->calls), rdm1_duration(rdm1_link_duration(link), time), read, written);
    if (link->timeline.replies == 0)
        return;
    g_string_printf(limits, "round trip %s; %.1f in flight",
                    rdm1_path_is_known(&link->link.path)
                        ? rdm1_duration(rdm1_path_round_trip(&link->link.path), time)
                        : "unknown",
                    rdm1_link_depth(link));
    if (window != RDM1_WINDOWS)
        g_string_append_printf(limits, "; %u %s, used up %.0f%% of the time",
                               rdm1_link_window_size(link, window), rdm1_window_name(window),
                               100 * rdm1_link_full_share(link, window));
    rdm1_append_line(out, "     %s", limits->str);
    rdm1_append_line(out, "     %s; bottleneck: %s", shares, bottleneck ? bottleneck : "none named");
}

static void append_links(GString *out, const struct rdm1_report *report)
{
    const GPtrArray *links = report->links.busiest;

    if (links->len > 0)
        g_string_append(out, "\nLinks, busiest first\n");
    for (guint i = 0; i < MIN(links->len, LINKS_SHOWN); i++)
        append_link(out, report, links->pdata[i]);
    append_rest(out, links->len, LINKS_SHOWN);
    if (report->links.overflowed)
        rdm1_append_line(out, "  links after the first %d are left out", RDM1_MAX_LINKS);
}

static void append_direction(GString *out, const struct rdm1_connection *c, int requester)
{
    const struct rdm1_requester_totals *totals = &rdm1_totals_of(c)->requesters[requester];
    g_autoptr(GString) credits = g_string_new(NULL);
    char end[RDM1_ENDPOINT_TEXT_SIZE];

    if (totals->calls + totals->replies == 0)
        return;
    g_string_printf(credits, "at most %u in flight", totals->max_inflight);
    if (totals->granted)
        g_string_append_printf(credits, ", granted %u", totals->min_grant);
    if (totals->max_grant != totals->min_grant)
        g_string_append_printf(credits, " to %u", totals->max_grant);
    if (totals->starved_ns > 0)
        g_string_append_printf(credits, ", %.3f ms out of credit", milliseconds(totals->starved_ns));
    if (totals->inline_threshold != 0)
        g_string_append_printf(credits, "; inline threshold %u", totals->inline_threshold);
    rdm1_append_line(out, "     %s from %s: %" PRIu64 ", replies %" PRIu64 ", pending %" PRIu64 "; %s",
                     requester != c->client ? "backchannel calls" : "calls",
                     rdm1_connection_end(c, requester, end), totals->calls, totals->replies, totals->pending,
                     credits->str);
}

static void append_counters(GString *out, const struct rdm1_connection *c)
{
    static const char *const endings[] = {[RDM1_CLOSED_DISCONNECT] = "disconnected",
                                          [RDM1_CLOSED_FIN] = "closed it (FIN)",
                                          [RDM1_CLOSED_RESET] = "reset it",
                                          [RDM1_CLOSED_REJECTED] = "rejected it",
                                          [RDM1_CLOSED_REFUSED] = "refused an operation, which ended it",
                                          [RDM1_CLOSED_RETRIES] = "ran out of retries"};
    const struct rdm1_totals *totals = rdm1_totals_of(c);
    const struct {
        uint64_t count;
        const char *noun;
    } counters[] = {{totals->bytes, "byte"},
                    {totals->resent_packets, "resent packet"},
                    {totals->sequence_naks, "sequence NAK"},
                    {totals->rnr_naks, "RNR NAK"},
                    {totals->congestion_notices, "congestion notice"}};
    g_autoptr(GString) line = g_string_new(NULL);
    char end[RDM1_ENDPOINT_TEXT_SIZE];

    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
        if (counters[i].count > 0)
            rdm1_append_item(line, ", ", "%" PRIu64 " %s%s", counters[i].count, counters[i].noun,
                             rdm1_plural(counters[i].count));
    if (c->set_up.path_mtu != 0)
        rdm1_append_item(line, "; ", "path MTU %u", c->set_up.path_mtu);
    if (totals->close_reason != RDM1_OPEN)
        rdm1_append_item(line, "; ", "%s %s", rdm1_connection_end(c, totals->closed_by, end),
                         endings[totals->close_reason]);
    if (line->len > 0)
        rdm1_append_line(out, "     %s", line->str);
}

static void append_connection(GString *out, const struct rdm1_connection *c)
{
    char ends[2][RDM1_ENDPOINT_TEXT_SIZE];
    int client = c->client == 1;
    bool settled = c->encoding != RDM1_UNSETTLED;

    rdm1_append_line(out, "  %u: %s <-> %s (%s%s%s), from frame %u", c->id,
                     rdm1_connection_end(c, client, ends[0]), rdm1_connection_end(c, !client, ends[1]),
                     rdm1_transport_name(c->transport), settled ? ", " : "",
                     settled ? rdm1_encoding_name(c->encoding) : "", c->first_frame);
    append_direction(out, c, client);
    append_direction(out, c, !client);
    append_counters(out, c);
}

static void append_exchange(GString *out, const struct rdm1_slow *slow)
{
    const struct rdm1_exchange *exchange = &slow->exchange;
    g_autoptr(GString) parts = g_string_new(NULL);
    char name[RDM1_NAME_SIZE];

    g_string_printf(parts, "server %.3f ms", milliseconds(exchange->server_ns));
    if (exchange->round_trip_ns > 0)
        g_string_append_printf(parts, ", round trip %.3f ms", milliseconds(exchange->round_trip_ns));
    if (exchange->transfer_ns > 0)
        g_string_append_printf(parts, ", transfer %.3f ms", milliseconds(exchange->transfer_ns));
    if (exchange->recovery_ns > 0)
        g_string_append_printf(parts, ", recovery %.3f ms", milliseconds(exchange->recovery_ns));
    rdm1_append_line(out, "  %9.3f ms  %s, XID 0x%08x, frames %u and %u (%s)",
                     milliseconds(exchange->response_ns), rdm1_procedure_name(&exchange->procedure, name),
                     exchange->xid, exchange->first_frame, slow->reply_frame, parts->str);
}

/* Lists unanswered calls first: they have no response time, but are slower than any call that has one. */
static void append_unanswered(GString *out, const struct rdm1_report *report,
                              const struct rdm1_connection *failed)
{
    uint64_t shown = 0;
    char name[RDM1_NAME_SIZE];

    for (guint i = 0; i < report->findings->len && shown < HUNG_SHOWN; i++) {
        const struct rdm1_finding *finding = report->findings->pdata[i];
        if (finding->rule != RULE_HUNG_CALL)
            continue;
        rdm1_append_line(out, "      no reply  %s, XID 0x%08x, frame %u",
                         rdm1_procedure_name(&finding->procedure, name), finding->xid, finding->frame);
        shown++;
    }
    /* Retransmitted calls are among the slowest exchanges already, timed from their first transmission. */
    if (shown > 0 || !failed || rdm1_totals_of(failed)->close_reason < RDM1_CLOSED_REFUSED ||
        rdm1_totals_of(failed)->gaps > 0 || report->counts[RULE_RESENT_CALL] > 0)
        return;

    uint64_t pending =
        rdm1_totals_of(failed)->requesters[0].pending + rdm1_totals_of(failed)->requesters[1].pending;
    if (pending > 0)
        rdm1_append_line(out, "      no reply  %" PRIu64 " call%s on connection %u, which broke", pending,
                         rdm1_plural(pending), failed->id);
}

static void append_slowest(GString *out, const struct rdm1_report *report,
                           const struct rdm1_connection *failed)
{
    g_autoptr(GString) rows = g_string_new(NULL);

    append_unanswered(rows, report, failed);
    for (uint32_t i = 0; i < MIN(report->slow_count, SLOWEST_SHOWN); i++)
        append_exchange(rows, &report->slowest[i]);
    if (rows->len > 0)
        g_string_append_printf(out, "\nSlowest exchanges\n%s", rows->str);
}

char *rdm1_text_errors(const struct rdm1_procedure_totals *totals)
{
    GString *errors = g_string_new(NULL);

    for (guint i = 0; i < MIN(totals->errors->len, ERRORS_SHOWN); i++) {
        const struct rdm1_error_count *error = &g_array_index(totals->errors, struct rdm1_error_count, i);
        rdm1_append_item(errors, ", ", "%" PRIu64 " %s", error->count, error->name);
    }
    if (totals->errors->len > ERRORS_SHOWN)
        rdm1_append_item(errors, ", ", "and others");
    return g_string_free(errors, FALSE);
}

static void append_procedure(GString *out, const struct rdm1_procedure_totals *totals)
{
    g_autofree char *errors = rdm1_text_errors(totals);
    char name[RDM1_NAME_SIZE];

    rdm1_append_line(out, "  %-28s %8" PRIu64 " %10.3f %10.3f %12" PRIu64 "%s%s",
                     rdm1_procedure_name(&totals->procedure, name), totals->times.count,
                     milliseconds(rdm1_histogram_percentile(&totals->times, 50)),
                     milliseconds(rdm1_histogram_percentile(&totals->times, 99)), totals->bytes,
                     *errors ? "  " : "", errors);
}

static void append_procedures(GString *out, const struct rdm1_procedures *procedures)
{
    g_autoptr(GPtrArray) sorted = rdm1_procedures_by_time(procedures);

    if (sorted->len > 0)
        g_string_append_printf(out, "\n%-30s %8s %10s %10s %12s  %s\n", "Procedures, by time spent",
                               "replies", "p50 ms", "p99 ms", "bytes", "errors");
    for (guint i = 0; i < MIN(sorted->len, PROCEDURES_SHOWN); i++)
        append_procedure(out, sorted->pdata[i]);
    append_rest(out, sorted->len, PROCEDURES_SHOWN);
}

static void append_adapter(GString *out, const struct rdm1_port *port)
{
    static const struct {
        enum rdm1_port_field field;
        const char *before, *after;
    } parts[] = {
        {RDM1_PORT_DEVICE, "", ""},
        {RDM1_PORT_NUMBER, " port ", ""},
        {RDM1_PORT_NETDEV, " (", ")"},
        {RDM1_PORT_STATE, ", ", ""},
        {RDM1_PORT_LINK_LAYER, ", ", ""},
        {RDM1_PORT_WIDTH, ", ", "X"},
        {RDM1_PORT_SPEED, " ", ""},
        {RDM1_PORT_MTU, ", MTU ", ""},
        {RDM1_PORT_FIRMWARE, ", firmware ", ""},
        {RDM1_PORT_NODE_GUID, ", GUID ", ""},
    };
    g_autoptr(GString) line = g_string_new(NULL);
    char value[RDM1_PORT_STRING_SIZE];

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (rdm1_port_has(port, parts[i].field) && *rdm1_port_get(port, parts[i].field, value))
            g_string_append_printf(line, "%s%s%s", parts[i].before, value, parts[i].after);
    }
    rdm1_append_line(out, "  %s", line->str);
}

/* A port that changed during the capture has an interface, and so a line, for each of its states. */
static void append_adapters(GString *out, const GPtrArray *interfaces)
{
    unsigned found = 0;

    for (guint i = 0; i < interfaces->len; i++) {
        const struct rdm1_listed_interface *interface = interfaces->pdata[i];
        struct rdm1_port port;
        enum rdm1_port_text parsed = rdm1_port_parse(interface->description, &port);
        if (parsed == RDM1_PORT_TEXT_NONE || ++found > ADAPTERS_SHOWN)
            continue;
        if (found == 1)
            g_string_append(out, "\nAdapter and port\n");
        if (parsed == RDM1_PORT_TEXT_OK)
            append_adapter(out, &port);
        else
            rdm1_append_line(out, "  recorded in a format that needs a later rdm1");
    }
    append_rest(out, found, ADAPTERS_SHOWN);
}

/* Lists the first few connections. The one that failed takes the last place if it is not among them. */
void rdm1_text_connections(GString *out, const struct rdm1_report *report)
{
    const struct rdm1_connection *failed = failed_connection(report);

    if (report->connections->len > 0)
        g_string_append(out, "\nConnections (filter: rfc8166.connection == N)\n");
    for (guint i = 0; i < MIN(report->connections->len, CONNECTIONS_SHOWN); i++) {
        const struct rdm1_connection *c = report->connections->pdata[i];
        append_connection(out, i == CONNECTIONS_SHOWN - 1 && failed && failed->id > c->id ? failed : c);
    }
    append_rest(out, report->connection_count, CONNECTIONS_SHOWN);
}

void rdm1_text_adapters(GString *out, const struct rdm1_report *report)
{
    append_adapters(out, report->interfaces);
    if (report->counters->len > 0)
        g_string_append(out, "\nThe adapter's counters that rose\n");
    for (guint i = 0; i < report->counters->len; i++) {
        const struct rdm1_adapter_counter *counter =
            &g_array_index(report->counters, struct rdm1_adapter_counter, i);
        rdm1_append_line(out, "  %-36s %8" PRIu64, counter->name, counter->rise);
    }
}

void rdm1_text_traffic(GString *out, const struct rdm1_report *report)
{
    append_links(out, report);
    rdm1_text_connections(out, report);
    append_slowest(out, report, failed_connection(report));
    append_procedures(out, &report->procedures);
    rdm1_text_adapters(out, report);
}
