/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report.h"

static void connection_unref(gpointer connection)
{
    rdm1_connection_unref(connection);
}

struct rdm1_report *rdm1_report_new(const struct rdm1_policy *policy)
{
    struct rdm1_report *report = g_new0(struct rdm1_report, 1);

    report->policy = *policy;
    report->findings = g_ptr_array_new_with_free_func(rdm1_finding_unref);
    report->closed = g_ptr_array_new_with_free_func(rdm1_finding_unref);
    report->open = g_hash_table_new_full(NULL, NULL, rdm1_finding_unref, NULL);
    report->connections = g_ptr_array_new_with_free_func(connection_unref);
    report->interfaces = g_ptr_array_new_with_free_func(g_free);
    report->descriptions = g_hash_table_new(g_str_hash, g_str_equal);
    rdm1_procedures_init(&report->procedures);
    rdm1_links_init(&report->links);
    report->counters = g_array_new(FALSE, FALSE, sizeof(struct rdm1_adapter_counter));
    return report;
}

void rdm1_report_free(struct rdm1_report *report)
{
    for (uint32_t i = 0; i < report->slow_count; i++)
        rdm1_connection_unref(report->slowest[i].connection);
    rdm1_procedures_clear(&report->procedures);
    g_hash_table_unref(report->descriptions);
    g_ptr_array_unref(report->interfaces);
    g_ptr_array_unref(report->connections);
    g_ptr_array_unref(report->findings);
    g_ptr_array_unref(report->closed);
    g_hash_table_unref(report->open);
    rdm1_links_clear(&report->links);
    g_array_unref(report->counters);
    g_free(report);
}

static void look_for_judged_end(struct rdm1_report *report, const struct rdm1_connection *connection)
{
    report->judged_end_seen = report->judged_end_seen || rdm1_policy_judges(&report->policy, connection, 0) ||
                              rdm1_policy_judges(&report->policy, connection, 1);
}

static void on_connection(void *context, struct rdm1_connection *connection)
{
    struct rdm1_report *report = context;

    report->connection_count++;
    look_for_judged_end(report, connection);
    if (report->connections->len < RDM1_LISTED_CONNECTIONS)
        g_ptr_array_add(report->connections, rdm1_connection_ref(connection));
}

static void on_merged(void *context, struct rdm1_connection *other)
{
    struct rdm1_report *report = context;

    report->connection_count--;
    g_ptr_array_remove(report->connections, other);
}

static void rank(struct rdm1_report *report, const struct rdm1_message_info *reply)
{
    struct rdm1_slow *slowest = report->slowest;
    uint32_t place = report->slow_count;

    while (place > 0 && slowest[place - 1].exchange.response_ns < reply->exchange->response_ns)
        place--;
    if (place == RDM1_SLOWEST)
        return;
    if (report->slow_count == RDM1_SLOWEST)
        rdm1_connection_unref(slowest[--report->slow_count].connection);
    memmove(slowest + place + 1, slowest + place, (report->slow_count++ - place) * sizeof *slowest);
    slowest[place] = (struct rdm1_slow){*reply->exchange, rdm1_connection_ref(reply->event->connection),
                                        reply->event->frame};
}

static void on_message(void *context, const struct rdm1_message_info *message)
{
    struct rdm1_report *report = context;

    report->messages++;
    look_for_judged_end(report, message->event->connection);
    rdm1_links_add_message(&report->links, message);
    if (message->role != RDM1_REPLY || !message->exchange)
        return;
    rdm1_procedures_add(&report->procedures, message->exchange);
    rank(report, message);
}

static void on_finding(void *context, struct rdm1_finding *finding)
{
    struct rdm1_report *report = context;

    if (finding->state == RDM1_FINDING_OPEN && finding->revision == 0)
        g_hash_table_add(report->open, rdm1_finding_ref(finding));
    else if (finding->state != RDM1_FINDING_OPEN && finding->revision > 0)
        g_hash_table_remove(report->open, finding);
    if (finding->state != RDM1_FINDING_CLOSED)
        return;

    bool fails = rdm1_policy_fails(&report->policy, finding, false);
    report->closed_counts[finding->rule]++;
    /* Whether a listed finding fails is decided at each refresh, when more is known about its connection. */
    if (report->listed[finding->rule][fails] < RDM1_LISTED_PER_RULE) {
        report->listed[finding->rule][fails]++;
        g_ptr_array_add(report->closed, rdm1_finding_ref(finding));
    } else {
        report->unlisted_failing[finding->rule] += fails;
    }
}

static void on_period(void *context, const struct rdm1_link *link, enum rdm1_period kind, int64_t from_ns,
                      int64_t to_ns)
{
    struct rdm1_link_totals *totals =
        rdm1_links_find(&((struct rdm1_report *)context)->links, link, MIN(from_ns, to_ns));

    if (totals)
        rdm1_timeline_period(&totals->timeline, kind, from_ns, to_ns);
}

static void on_window(void *context, const struct rdm1_link *link, enum rdm1_window window, int64_t ns,
                      uint32_t size)
{
    struct rdm1_link_totals *totals = rdm1_links_find(&((struct rdm1_report *)context)->links, link, ns);

    if (totals)
        rdm1_timeline_window(&totals->timeline, window, ns, size);
}

static void on_counter(void *context, const char *name, uint64_t rise)
{
    GArray *counters = ((struct rdm1_report *)context)->counters;
    struct rdm1_adapter_counter counter = {.rise = MIN(rise, INT64_MAX)};

    g_strlcpy(counter.name, name, sizeof counter.name);
    for (guint i = 0; i < counters->len; i++) {
        struct rdm1_adapter_counter *known = &g_array_index(counters, struct rdm1_adapter_counter, i);
        if (g_str_equal(known->name, counter.name)) {
            known->rise = MIN(known->rise + counter.rise, INT64_MAX);
            return;
        }
    }
    if (counters->len < RDM1_LISTED_COUNTERS)
        g_array_append_val(counters, counter);
}

static void on_interface(void *context, uint32_t id, const char *description)
{
    struct rdm1_report *report = context;

    if (report->interfaces->len == RDM1_LISTED_INTERFACES ||
        g_hash_table_contains(report->descriptions, description))
        return;

    size_t size = strlen(description) + 1;
    struct rdm1_listed_interface *interface = g_malloc(sizeof *interface + size);
    interface->id = id;
    g_hash_table_add(report->descriptions, memcpy(interface->description, description, size));
    g_ptr_array_add(report->interfaces, interface);
}

static gint by_frame(gconstpointer first, gconstpointer second)
{
    const struct rdm1_finding *a = *(struct rdm1_finding *const *)first,
                              *b = *(struct rdm1_finding *const *)second;

    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    return a->serial < b->serial ? -1 : a->serial > b->serial;
}

static gint by_id(gconstpointer first, gconstpointer second)
{
    const struct rdm1_connection *a = *(struct rdm1_connection *const *)first,
                                 *b = *(struct rdm1_connection *const *)second;

    return a->id < b->id ? -1 : a->id > b->id;
}

bool rdm1_report_fails(const struct rdm1_report *report, const struct rdm1_finding *finding)
{
    return rdm1_policy_fails(&report->policy, finding, report->messages == 0);
}

static void list_finding(struct rdm1_report *report, struct rdm1_finding *finding)
{
    report->failing[finding->rule] += rdm1_report_fails(report, finding);
    if (finding->state == RDM1_FINDING_CLOSED || report->counts[finding->rule]++ < RDM1_LISTED_PER_RULE)
        g_ptr_array_add(report->findings, rdm1_finding_ref(finding));
}

void rdm1_report_refresh(struct rdm1_report *report, const struct rdm1_coverage *coverage)
{
    GHashTableIter open;

    report->packets = coverage->packets;
    report->coverage = *coverage;
    memcpy(report->counts, report->closed_counts, sizeof report->counts);
    memcpy(report->failing, report->unlisted_failing, sizeof report->failing);
    g_ptr_array_set_size(report->findings, 0);
    for (guint i = 0; i < report->closed->len; i++)
        list_finding(report, report->closed->pdata[i]);
    g_hash_table_iter_init(&open, report->open);
    for (gpointer finding = NULL; g_hash_table_iter_next(&open, &finding, NULL);)
        list_finding(report, finding);
    g_ptr_array_sort(report->findings, by_frame);
    g_ptr_array_sort(report->connections, by_id);
    rdm1_links_refresh(&report->links, coverage->last_ns);
}

static void on_end(void *context, const struct rdm1_coverage *coverage)
{
    rdm1_report_refresh(context, coverage);
}

struct rdm1_listener rdm1_report_listener(struct rdm1_report *report)
{
    return (struct rdm1_listener){on_connection,
                                  on_merged,
                                  on_message,
                                  on_finding,
                                  .period = on_period,
                                  .window = on_window,
                                  .counter = on_counter,
                                  .interface = on_interface,
                                  .end = on_end,
                                  .context = report};
}

const char *rdm1_close_reason_name(enum rdm1_close_reason reason)
{
    static const char *const names[] = {NULL, "disconnect", "fin", "reset", "rejected", "refused", "retries"};

    return names[reason];
}
