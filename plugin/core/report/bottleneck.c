/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "bottleneck.h"

/* These three are fractions of the time in which at least one call waits. */
#define MOST 0.5
#define LARGE_PART 0.2
#define TOO_MUCH_UNKNOWN 0.33
/* The largest share is the bottleneck only if it is at least this many times the second largest. */
#define CLEAR_LEAD 1.5
/*
 * The client can be the bottleneck only if calls are too quick for a person to notice. If they also beat a
 * disk seek, even the longest idle gaps count as the client's time.
 */
#define QUICK_NS (10.0 * RDM1_MILLISECOND)
#define UNNOTICED_NS (100.0 * RDM1_MILLISECOND)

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

/* The share that takes most of the busy time, or RDM1_SHARES if none clearly leads. */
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
    /* The unknown time could all belong to the second largest share. */
    if (ns[first] <= MOST * busy_ns && ns[RDM1_SHARE_UNKNOWN] > TOO_MUCH_UNKNOWN * busy_ns)
        return RDM1_SHARE_UNKNOWN;
    return ns[first] >= CLEAR_LEAD * second_ns ? first : RDM1_SHARES;
}

/*
 * Whether the link is mostly idle between quick calls. The longest few gaps may only separate the runs of a
 * test, or a mount from its use, so they are left out unless the calls are very quick.
 */
static bool is_mostly_idle(const struct rdm1_timeline *timeline, double idle_ns, double busy_ns)
{
    double call_ns = timeline->until_last_reply.depth_ns / (double)timeline->replies;

    for (int i = 0; i < RDM1_LONGEST_GAPS && call_ns >= QUICK_NS; i++)
        idle_ns -= timeline->longest_gaps_ns[i];
    return idle_ns > busy_ns && call_ns < UNNOTICED_NS;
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
    if (!full && is_mostly_idle(&link->timeline, idle_ns, busy_ns))
        return link->link.path.least_ns[RDM1_CLIENT] != RDM1_NEVER ? RDM1_BY_CLIENT : RDM1_CANNOT_TELL;
    switch (leading_share(spent->share_ns, busy_ns)) {
    case RDM1_SHARE_ROUND_TRIP:
        /*
         * With several calls in flight, the session's slots may be used up although the capture cannot show
         * it.
         */
        if (!full && link->slots_hidden > link->timeline.replies / 2 && spent->depth_ns > 1.2 * busy_ns)
            return RDM1_CANNOT_TELL;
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
