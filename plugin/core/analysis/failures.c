/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "failures.h"

/* Linux waits for up to 30 s between attempts to connect, and the longest RNR wait is 0.66 s. */
#define ATTEMPT_INTERVAL (64 * RDM1_SECOND)
#define HOLD_UP_INTERVAL RDM1_SECOND

static bool bears_on(const struct rdm1_finding *finding, const struct rdm1_connection *connection)
{
    return rdm1_is_attempt(finding) ? rdm1_same_hosts(&finding->connection->ends, &connection->ends)
                                    : finding->connection == connection;
}

static void clear(struct rdm1_failure *failure)
{
    g_clear_pointer(&failure->first, rdm1_finding_unref);
    g_clear_pointer(&failure->last, rdm1_finding_unref);
}

void rdm1_failures_add(struct rdm1_failures *failures, struct rdm1_finding *finding)
{
    struct rdm1_failure *run = &failures->recent[(failures->count - 1) % RDM1_RECENT_FAILURES];
    const struct rdm1_finding *last = run->last;
    enum rdm1_effect effect = rdm1_rules[finding->rule].effect;

    if (effect != RDM1_ENDS_LINK && effect != RDM1_DELAYS_LINK)
        return;
    if (!last || last->rule != finding->rule || last->state == RDM1_FINDING_WITHDRAWN ||
        !bears_on(last, finding->connection) ||
        finding->ns - last->until_ns > (rdm1_is_attempt(last) ? ATTEMPT_INTERVAL : HOLD_UP_INTERVAL)) {
        run = &failures->recent[failures->count++ % RDM1_RECENT_FAILURES];
        clear(run);
        run->first = rdm1_finding_ref(finding);
    }
    rdm1_finding_unref(run->last);
    run->last = rdm1_finding_ref(finding);
}

static bool stands(const struct rdm1_failure *failure, const struct rdm1_connection *connection)
{
    return failure->first && failure->first->state != RDM1_FINDING_WITHDRAWN &&
           bears_on(failure->first, connection);
}

/* The part of the wait that the failure accounts for. */
static int64_t overlap(const struct rdm1_failure *failure, int64_t down_ns, int64_t from_ns, int64_t to_ns)
{
    int64_t began = failure->first->ns, ended = failure->last->until_ns;

    if (rdm1_is_attempt(failure->first))
        return ended >= down_ns && began <= to_ns ? to_ns - MAX(from_ns, down_ns) : 0;
    if (failure->last->state == RDM1_FINDING_OPEN ||
        rdm1_rules[failure->first->rule].effect == RDM1_ENDS_LINK)
        ended = to_ns;
    return MIN(ended, to_ns) - MAX(began, from_ns);
}

struct rdm1_finding *rdm1_failures_during(const struct rdm1_failures *failures,
                                          const struct rdm1_connection *connection, int64_t down_ns,
                                          int64_t from_ns, int64_t to_ns)
{
    struct rdm1_finding *earliest = NULL;

    for (const struct rdm1_failure *f = failures->recent; f < failures->recent + RDM1_RECENT_FAILURES; f++)
        if (stands(f, connection) && overlap(f, down_ns, from_ns, to_ns) > (to_ns - from_ns) / 2 &&
            (!earliest || f->first->frame < earliest->frame))
            earliest = f->first;
    return earliest;
}

struct rdm1_finding *rdm1_failures_ending(const struct rdm1_failures *failures,
                                          const struct rdm1_connection *connection)
{
    for (const struct rdm1_failure *f = failures->recent; f < failures->recent + RDM1_RECENT_FAILURES; f++)
        if (stands(f, connection) && f->first->connection == connection &&
            rdm1_rules[f->first->rule].effect == RDM1_ENDS_LINK)
            return f->first;
    return NULL;
}

void rdm1_failures_clear(struct rdm1_failures *failures)
{
    for (size_t i = 0; i < RDM1_RECENT_FAILURES; i++)
        clear(&failures->recent[i]);
}
