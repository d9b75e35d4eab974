/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "speed.h"

#include <inttypes.h>

#include "core/base/printable.h"

/* A smaller part of a call's time is not worth naming. */
#define NOTABLE_PART 0.05

static double per_second(const struct rdm1_link_totals *link, uint64_t count)
{
    return (double)count * 1e9 / (double)MAX(rdm1_link_duration(link), 1);
}

static double busy_share(const struct rdm1_link_totals *link)
{
    return 1 - rdm1_link_share(link, RDM1_SHARE_IDLE);
}

static void append_verdict(GString *text, const struct rdm1_link_totals *link,
                           enum rdm1_bottleneck bottleneck)
{
    static const char *const words[] = {
        [RDM1_BY_ROUND_TRIP] = "limited by the round trip",
        [RDM1_BY_SERVER] = "limited by the server",
        [RDM1_BY_TRANSFER] = "limited by the transfer",
        [RDM1_BY_RECOVERY] = "limited by recovery",
        [RDM1_BY_PAUSES] = "limited by pause frames",
        [RDM1_BY_CLIENT] = "limited by the client, which leaves the link mostly idle",
        [RDM1_TOO_FEW_CALLS] = "too few calls to name a bottleneck",
        [RDM1_CANNOT_TELL] = "the capture does not show where the time went",
        [RDM1_NO_CLEAR_LEAD] = "no single bottleneck",
        [RDM1_LOOPING] = "the time is spent between the attempts of a retry loop",
    };
    enum rdm1_window window = rdm1_link_window(link);

    if (words[bottleneck])
        g_string_append(text, words[bottleneck]);
    else
        g_string_append_printf(text, "limited by the window of %u %s, which is used up %.0f%% of the time",
                               rdm1_link_window_size(link, window), rdm1_window_name(window),
                               100 * rdm1_link_full_share(link, window));
}

static void append_throughput(GString *list, const struct rdm1_link_totals *link, uint64_t bytes,
                              const char *what)
{
    g_autofree char *rate = rdm1_size_text(per_second(link, bytes));

    if (bytes > 0)
        rdm1_append_item(list, ", ", "%s/s %s", rate, what);
}

/* Appends the mean time of a call, and its largest parts. */
static void append_latency(GString *text, const struct rdm1_link_totals *link)
{
    double call_ns = link->timeline.until_last_reply.depth_ns / (double)link->timeline.replies;
    g_autoptr(GString) parts = g_string_new(NULL);
    char time[RDM1_DURATION_SIZE];
    bool shown[RDM1_SHARES] = {[RDM1_SHARE_IDLE] = true};

    for (;;) {
        enum rdm1_share largest = RDM1_SHARES;
        for (enum rdm1_share share = 0; share < RDM1_SHARES; share++)
            if (!shown[share] &&
                (largest == RDM1_SHARES || rdm1_link_share(link, share) > rdm1_link_share(link, largest)))
                largest = share;
        if (largest == RDM1_SHARES || rdm1_link_share(link, largest) <= NOTABLE_PART * busy_share(link))
            break;
        shown[largest] = true;
        rdm1_append_item(
            parts, ", ", "%s %s", rdm1_share_names[largest].label,
            rdm1_duration((int64_t)(call_ns * rdm1_link_share(link, largest) / busy_share(link)), time));
    }
    g_string_append_printf(text, "%s a call", rdm1_duration((int64_t)call_ns, time));
    if (parts->len > 0)
        g_string_append_printf(text, " (%s)", parts->str);
}

char *rdm1_speed_text(const struct rdm1_report *report, const struct rdm1_link_totals *link)
{
    enum rdm1_bottleneck bottleneck = rdm1_bottleneck_of(report, link);
    GString *text = g_string_new(NULL);
    g_autoptr(GString) figures = g_string_new(NULL);
    char client[RDM1_ENDPOINT_TEXT_SIZE], server[RDM1_ENDPOINT_TEXT_SIZE];
    double calls = per_second(link, link->timeline.replies);

    if (report->links.busiest->len > 1)
        g_string_printf(text, "from %s to %s, ", rdm1_host_text(&link->link.hosts.end[RDM1_CLIENT], client),
                        rdm1_host_text(&link->link.hosts.end[RDM1_SERVER], server));
    append_verdict(text, link, bottleneck);
    append_throughput(figures, link, link->bytes_read, "read");
    append_throughput(figures, link, link->bytes_written, "written");
    rdm1_append_item(figures, ", ", "%.*f calls/s, %.1f in flight, ", calls < 10, calls,
                     rdm1_link_depth(link));
    append_latency(figures, link);
    g_string_append_printf(text, ": %s", figures->str);
    if (rdm1_link_share(link, RDM1_SHARE_IDLE) > NOTABLE_PART)
        g_string_append_printf(text, "; idle %.0f%% of the time",
                               100 * rdm1_link_share(link, RDM1_SHARE_IDLE));
    g_string_append_c(text, '.');
    return g_string_free(text, FALSE);
}

/* Whether a least-squares fit attributes most of a call's server time to the calls in flight ahead of it. */
static bool grows_with_depth(const struct rdm1_server_time *t)
{
    double depth = t->depth / t->count, ns = t->ns / t->count,
           variance = t->depth_squared / t->count - depth * depth;

    return depth >= 2 && variance > 0.1 &&
           (t->depth_by_ns / t->count - depth * ns) / variance * (depth - 1) > ns / 2;
}

static void advise_on_server(GString *text, const struct rdm1_link_totals *link)
{
    const struct rdm1_server_time *longest = link->server_times;
    char name[RDM1_NAME_SIZE], each[RDM1_DURATION_SIZE];
    double total_ns = 0;

    for (const struct rdm1_server_time *t = link->server_times; t < link->server_times + RDM1_LINK_PROCEDURES;
         t++) {
        longest = t->ns > longest->ns ? t : longest;
        total_ns += t->ns;
    }
    if (total_ns > 0)
        g_string_append_printf(text, "%s takes %.0f%% of the server's time, at %s a call. ",
                               rdm1_procedure_name(&longest->procedure, name), 100 * longest->ns / total_ns,
                               rdm1_duration((int64_t)(longest->ns / longest->count), each));
    g_string_append(text, total_ns > 0 && grows_with_depth(longest)
                              ? "That time grows with the calls in flight, so calls are queueing: look at "
                                "the server's threads (on Linux, "
                                "/proc/fs/nfsd/threads), and then at its storage."
                              : "Look at the server's storage and load.");
}

static void advise_on_transfer(GString *text, const struct rdm1_link_totals *link)
{
    /* The link is full duplex, so only the busier direction is compared with the port's rate. */
    double mbps = per_second(link, MAX(link->bytes_read, link->bytes_written)) * 8 / 1e6 / busy_share(link);

    if (mbps > 0)
        g_string_append_printf(text, "While calls wait, file data moves at %.*f Mb/s", mbps < 10, mbps);
    else
        g_string_append(text, "The capture shows no file data to take a rate from");
    if (link->link.rate_mbps != 0)
        g_string_append_printf(text, ", and the recorded port runs at %u Mb/s", link->link.rate_mbps);
    g_string_append(
        text,
        link->link.rate_mbps != 0 && mbps > 0.7 * link->link.rate_mbps
            ? ": the port is saturated, so only a faster or a second port helps."
            : ": look for a slower hop, for other traffic on the path, and at the adapters' PCIe links.");
}

static void advise_on_round_trip(GString *text, const struct rdm1_link_totals *link)
{
    char time[RDM1_DURATION_SIZE];
    /* With so little file data in the average call, the calls are mostly for metadata. */
    bool metadata = (link->bytes_read + link->bytes_written) / link->timeline.replies < 512;

    g_string_append_printf(
        text, "The client has too little in flight for a round trip of %s: %s",
        rdm1_duration(rdm1_path_round_trip(&link->link.path), time),
        metadata ? "the calls are mostly for metadata, so look at attribute and name caching (noac, actimeo, "
                   "lookupcache), or work in parallel."
                 : "use larger or parallel I/O (rsize, wsize, read-ahead).");
}

/* The link's note that explains the bottleneck further, or NULL. */
static const struct rdm1_finding *note_for_bottleneck(const struct rdm1_report *report,
                                                      const struct rdm1_link_totals *link,
                                                      enum rdm1_bottleneck bottleneck)
{
    switch (bottleneck) {
    case RDM1_BY_SERVER: {
        const struct rdm1_finding *sync_writes = rdm1_link_finding(report, link, RULE_SYNC_WRITES);
        return sync_writes ? sync_writes : rdm1_link_finding(report, link, RULE_SMALL_TRANSFERS);
    }
    case RDM1_BY_RECOVERY:
        return rdm1_link_finding(report, link, RULE_LOSSY_CLASS);
    case RDM1_BY_ROUND_TRIP:
    case RDM1_BY_CREDITS:
    case RDM1_BY_SLOTS:
        return rdm1_link_finding(report, link, RULE_SMALL_TRANSFERS);
    default:
        return NULL;
    }
}

char *rdm1_speed_advice(const struct rdm1_report *report, const struct rdm1_link_totals *link)
{
    static const char *const fixed[RDM1_LOOPING + 1] = {
        [RDM1_BY_CREDITS] = "Raise the server's grant (on Linux, /proc/sys/sunrpc/svc_rdma/max_requests) and "
                            "what the client asks "
                            "for (sunrpc.rdma_slot_table_entries), or mount with nconnect.",
        [RDM1_BY_SLOTS] = "Raise the client's max_session_slots (an option of Linux's nfs module), or the "
                          "server's own limit on slots.",
        [RDM1_BY_CLIENT] = "The link and the server answer quickly: look at the application, and at the "
                           "client's CPU and locks.",
    };
    enum rdm1_bottleneck bottleneck = rdm1_bottleneck_of(report, link);
    const struct rdm1_finding *note = note_for_bottleneck(report, link, bottleneck);
    GString *text = g_string_new(fixed[bottleneck]);

    if (bottleneck == RDM1_BY_SERVER)
        advise_on_server(text, link);
    else if (bottleneck == RDM1_BY_TRANSFER)
        advise_on_transfer(text, link);
    else if (bottleneck == RDM1_BY_ROUND_TRIP)
        advise_on_round_trip(text, link);
    else if (bottleneck == RDM1_BY_PAUSES)
        g_string_append(text, rdm1_rules[RULE_PAUSE_FRAMES].advice);
    else if (bottleneck == RDM1_BY_RECOVERY)
        g_string_append(
            text,
            rdm1_link_finding(report, link, RULE_PACKETS_RESENT)
                ? rdm1_rules[RULE_PACKETS_RESENT].advice
                : "The time was spent in RNR waits or in reconnecting: read the kernel log of both ends.");
    if (note)
        g_string_append_printf(text, " See %s too: %s", rdm1_rules[note->rule].name,
                               rdm1_rules[note->rule].advice);
    return g_string_free(text, text->len == 0);
}
