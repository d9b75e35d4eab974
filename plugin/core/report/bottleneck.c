/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "bottleneck.h"

/* Fractions of the time in which calls wait. */
#define MOST 0.5
#define LARGE_PART 0.25
#define TOO_MUCH_UNKNOWN 0.33
/* A share that is not most of that time leads clearly when it is this many times the next. */
#define CLEAR_LEAD 1.5
/* A call that takes longer is slow whatever the client does between calls: this is a disk's seek. */
#define QUICK_NS (10.0 * RDM1_MILLISECOND)

enum {
    MIN_REPLIES = 20
};

const struct rdm1_finding *rdm1_link_finding(const struct rdm1_report *report,
                                             const struct rdm1_link_totals *link, enum rdm1_rule_id rule)
{
    for (guint i = 0; i < report->findings->len && report->counts[rule] > 0; i++) {
        const struct rdm1_finding *finding = report->findings->pdata[i];
        if (finding->rule == rule && rdm1_same_hosts(&finding->connection->ends, &link->link.hosts))
            return finding;
    }
    return NULL;
}

/* The share that the calls' waiting mostly goes to; RDM1_SHARES without a clear lead. */
static enum rdm1_share leading_share(const double *ns, double busy_ns)
{
    enum rdm1_share first = RDM1_SHARE_UNKNOWN, fabric = ns[RDM1_SHARE_RECOVERY] >= ns[RDM1_SHARE_PAUSED]
                                                             ? RDM1_SHARE_RECOVERY
                                                             : RDM1_SHARE_PAUSED;
    double second_ns = 0;

    if (ns[fabric] >= LARGE_PART * busy_ns)
        return fabric;
    for (enum rdm1_share share = RDM1_SHARE_RECOVERY; share < RDM1_SHARE_UNKNOWN; share++) {
        second_ns = MAX(second_ns, MIN(ns[share], ns[first]));
        first = ns[share] > ns[first] ? share : first;
    }
    /* What is unknown could all belong to the second. */
    if (ns[first] <= MOST * busy_ns && ns[RDM1_SHARE_UNKNOWN] > TOO_MUCH_UNKNOWN * busy_ns)
        return RDM1_SHARE_UNKNOWN;
    return ns[first] >= CLEAR_LEAD * second_ns ? first : RDM1_SHARES;
}

enum rdm1_bottleneck rdm1_bottleneck_of(const struct rdm1_report *report, const struct rdm1_link_totals *link)
{
    const struct rdm1_time_spent *spent = &link->timeline.until_last_reply;
    const struct rdm1_finding *loop = rdm1_link_finding(report, link, RULE_RETRY_LOOP);
    double idle_ns = spent->share_ns[RDM1_SHARE_IDLE], busy_ns = rdm1_time_spent_total(spent) - idle_ns;
    enum rdm1_window window = rdm1_link_window(link);
    bool full = window != RDM1_WINDOWS && spent->full_ns[window] > MOST * busy_ns;

    if (loop && (double)(loop->until_ns - loop->ns) > MOST * idle_ns && idle_ns > busy_ns)
        return RDM1_LOOPING;
    if (link->timeline.replies < MIN_REPLIES || busy_ns <= 0)
        return RDM1_TOO_FEW_CALLS;
    if (idle_ns > busy_ns && spent->depth_ns / (double)link->timeline.replies < QUICK_NS && !full)
        return RDM1_BY_CLIENT;
    switch (leading_share(spent->share_ns, busy_ns)) {
    case RDM1_SHARE_ROUND_TRIP:
        return !full ? RDM1_BY_ROUND_TRIP : window == RDM1_WINDOW_SLOTS ? RDM1_BY_SLOTS : RDM1_BY_CREDITS;
    case RDM1_SHARE_SERVER:
        return RDM1_BY_SERVER;
    case RDM1_SHARE_TRANSFER:
        return RDM1_BY_TRANSFER;
    case RDM1_SHARE_RECOVERY:
        return RDM1_BY_RECOVERY;
    case RDM1_SHARE_PAUSED:
        return RDM1_BY_PAUSES;
    case RDM1_SHARE_UNKNOWN:
        return RDM1_CANNOT_TELL;
    default:
        return RDM1_NO_CLEAR_LEAD;
    }
}

const char *rdm1_bottleneck_name(enum rdm1_bottleneck bottleneck)
{
    static const char *const names[] = {"credits",  "slots",    "round_trip", "server",
                                        "transfer", "recovery", "paused",     "client"};

    return bottleneck < G_N_ELEMENTS(names) ? names[bottleneck] : NULL;
}
