/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "certainty.h"

/*
 * rdm1cap writes a drop count at most 1.4 s after the packets that follow the drops, and its first statistics
 * block within that time too.
 */
#define COUNT_DELAY (1500 * RDM1_MILLISECOND)
/* This is longer than the order window and a delayed ACK together. */
#define ACK_DELAY (300 * RDM1_MILLISECOND)

struct entry {
    struct rdm1_finding *finding;
    GList link;        /* in `held`, until the finding is printed */
    int64_t raised_ns; /* on the engine's clock */
    gint64 raised_at;  /* in monotonic microseconds */
    bool printed;
    bool hangs; /* the latest line for the finding said hung_call */
};

static void entry_free(void *data)
{
    struct entry *entry = data;

    rdm1_finding_unref(entry->finding);
    g_free(entry);
}

static bool fails(const struct certainty *certainty, const struct rdm1_finding *finding)
{
    return rdm1_policy_fails(certainty->policy, finding, false);
}

static void hold(struct certainty *certainty, struct rdm1_finding *finding)
{
    struct entry *entry = g_new(struct entry, 1);

    *entry = (struct entry){rdm1_finding_ref(finding), .link.data = entry,
                            .raised_ns = certainty->coverage->last_ns, .raised_at = g_get_monotonic_time()};
    g_hash_table_insert(certainty->open, finding, entry);
    g_queue_push_tail_link(&certainty->held, &entry->link);
}

static void update_printed(struct certainty *certainty, struct entry *entry)
{
    const struct rdm1_finding *finding = entry->finding;

    if (finding->state == RDM1_FINDING_WITHDRAWN && !finding->superseded) {
        lines_add(certainty->lines, LINE_WITHDRAWN, finding);
    } else if (entry->hangs && (finding->rule != RULE_HUNG_CALL || !certainty->finishing)) {
        entry->hangs = finding->rule == RULE_HUNG_CALL && finding->state == RDM1_FINDING_OPEN;
        if (!entry->hangs)
            lines_add(certainty->lines, LINE_ENDED, finding);
    }
}

static void on_finding(void *context, struct rdm1_finding *finding)
{
    struct certainty *certainty = context;
    struct entry *entry = g_hash_table_lookup(certainty->open, finding);

    if (entry && entry->printed)
        update_printed(certainty, entry);
    else if (finding->state == RDM1_FINDING_CLOSED && fails(certainty, finding))
        lines_add(certainty->lines, LINE_FOUND, finding);
    else if (finding->state == RDM1_FINDING_OPEN && !entry && fails(certainty, finding))
        hold(certainty, finding);
    if (!entry || finding->state == RDM1_FINDING_OPEN)
        return;
    if (!entry->printed)
        g_queue_unlink(&certainty->held, &entry->link);
    g_hash_table_remove(certainty->open, finding);
}

struct rdm1_listener certainty_listener(struct certainty *certainty)
{
    certainty->open = g_hash_table_new_full(NULL, NULL, NULL, entry_free);
    return (struct rdm1_listener){.finding = on_finding, .context = certainty};
}

static bool is_certain(const struct certainty *certainty, const struct entry *entry,
                       const struct source *source, enum source_item item)
{
    const struct rdm1_coverage *clock = certainty->coverage;
    const bool count_may_come = certainty->has_statistics || entry->raised_ns < clock->first_ns + COUNT_DELAY;
    const int64_t delay = count_may_come ? COUNT_DELAY : ACK_DELAY;

    if (clock->last_ns >= entry->raised_ns + delay)
        return true;
    if (item == SOURCE_STATISTICS)
        return source->statistics.ns >= rdm1_coverage_time_of_day(clock, entry->raised_ns);
    /* If the recorder writes statistics, wait for its next block, however slow the pipe is. */
    return item == SOURCE_IDLE && !certainty->has_statistics &&
           (g_get_monotonic_time() - entry->raised_at) * 1000 >= delay;
}

void certainty_advance(struct certainty *certainty, const struct source *source, enum source_item item)
{
    certainty->has_statistics |= item == SOURCE_STATISTICS;
    while (certainty->held.head && is_certain(certainty, certainty->held.head->data, source, item)) {
        struct entry *entry = g_queue_pop_head_link(&certainty->held)->data;

        /* The finding may have changed its rule while it was held. */
        if (!fails(certainty, entry->finding)) {
            g_hash_table_remove(certainty->open, entry->finding);
            continue;
        }
        entry->printed = true;
        entry->hangs = entry->finding->rule == RULE_HUNG_CALL;
        lines_add(certainty->lines, LINE_FOUND, entry->finding);
    }
}

void certainty_clear(struct certainty *certainty)
{
    g_hash_table_unref(certainty->open);
}
