/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lines.h"

#include <inttypes.h>
#include <json-c/json.h>

#include "core/base/printable.h"
#include "core/report/members.h"

/*
 * These times are in monotonic microseconds, not capture time, since they protect the user's terminal from a
 * flood.
 */
#define FIRST_INTERVAL G_TIME_SPAN_SECOND
#define LONGEST_INTERVAL G_TIME_SPAN_MINUTE
/* A hang must show at once even in a flood, so the interval between its sums does not grow. */
#define HANG_INTERVAL (500 * G_TIME_SPAN_MILLISECOND)
/* A rule that has had no finding for this long starts a new burst. */
#define QUIET (10 * G_TIME_SPAN_SECOND)

enum {
    /* This many findings of one rule get a line each, before the rest are summed. */
    BURST = 3
};

/* The recent findings of one rule and one event. */
struct tally {
    enum line_event event;
    unsigned printed;
    uint64_t summed;           /* the findings counted since the last line */
    struct rdm1_finding *last; /* a copy of the last of those findings */
    gint64 latest, next_sum, interval;
};

struct lines {
    const struct rdm1_policy *policy;
    const struct rdm1_coverage *coverage;
    bool json, any_printed;
    struct tally tallies[LINE_EVENTS][RULE_COUNT];
    GPtrArray *summing; /* the tallies that have a sum to print */
};

static const char *const event_names[LINE_EVENTS] = {[LINE_FOUND] = "found",
                                                     [LINE_ENDED] = "ended",
                                                     [LINE_WITHDRAWN] = "withdrawn",
                                                     [LINE_SUSPECTED] = "suspected"};

struct lines *lines_new(const struct rdm1_policy *policy, bool json)
{
    struct lines *lines = g_new0(struct lines, 1);

    lines->policy = policy;
    lines->json = json;
    lines->summing = g_ptr_array_new();
    return lines;
}

void lines_set_clock(struct lines *lines, const struct rdm1_coverage *coverage)
{
    lines->coverage = coverage;
}

static void print_json(const struct lines *lines, enum line_event event, const struct rdm1_finding *finding,
                       uint64_t count)
{
    const bool stands = event == LINE_FOUND || event == LINE_ENDED;
    const int64_t until_ns = rdm1_coverage_time_of_day(lines->coverage, MAX(finding->until_ns, finding->ns));
    rdm1_json *json = json_object_new_object();
    char until[RDM1_TIME_SIZE];

    rdm1_json_text(json, "event", event_names[event]);
    rdm1_json_number(json, "count", count);
    rdm1_finding_members(json, finding, stands && rdm1_policy_fails(lines->policy, finding, false),
                         lines->coverage);
    rdm1_json_text(json, "until", rdm1_utc_time(until_ns, until));
    rdm1_json_write(stdout, json, false);
}

static void print_text(const struct lines *lines, enum line_event event, const struct rdm1_finding *finding,
                       uint64_t count)
{
    const struct rdm1_rule *rule = &rdm1_rules[finding->rule];
    const int64_t ns = event == LINE_ENDED ? finding->until_ns : finding->ns;
    g_autoptr(GString) head =
        g_string_new(event == LINE_FOUND ? rdm1_severity_name(rule->severity) : event_names[event]);
    g_autoptr(GString) line = g_string_new(NULL);
    char time[RDM1_TIME_SIZE], peer[RDM1_ENDPOINT_TEXT_SIZE];

    g_string_append_printf(head, " %s, ", rule->name);
    if (count > 1)
        g_string_append_printf(head, "%" PRIu64 " more, the last in ", count);
    g_string_append_printf(head, "frame %u", finding->frame);
    if (finding->side != RDM1_NO_SIDE)
        g_string_append_printf(head, ", peer %s",
                               rdm1_connection_end(finding->connection, finding->side, peer));
    if (finding->has_xid)
        g_string_append_printf(head, ", XID 0x%08x", finding->xid);
    rdm1_append_line(line, "%s %s: %s%s",
                     rdm1_local_time(rdm1_coverage_time_of_day(lines->coverage, ns), time), head->str,
                     event == LINE_WITHDRAWN ? "later evidence has disproved it" : finding->text,
                     event == LINE_SUSPECTED ? ". Only the pipe's silence shows this so far" : "");
    fputs(line->str, stdout);
}

static void print(struct lines *lines, enum line_event event, const struct rdm1_finding *finding,
                  uint64_t count)
{
    if (lines->json)
        print_json(lines, event, finding, count);
    else
        print_text(lines, event, finding, count);
    fflush(stdout);
    lines->any_printed = true;
}

static void print_sum(struct lines *lines, struct tally *tally, gint64 now)
{
    const bool is_hang = tally->last->rule == RULE_HUNG_CALL || tally->event == LINE_ENDED;

    print(lines, tally->event, tally->last, tally->summed);
    tally->summed = 0;
    g_clear_pointer(&tally->last, rdm1_finding_unref);
    tally->interval = is_hang ? HANG_INTERVAL : MIN(2 * tally->interval, LONGEST_INTERVAL);
    tally->next_sum = now + tally->interval;
    g_ptr_array_remove(lines->summing, tally);
}

void lines_add(struct lines *lines, enum line_event event, const struct rdm1_finding *finding)
{
    struct tally *tally = &lines->tallies[event][finding->rule];
    const gint64 now = g_get_monotonic_time();

    if (tally->printed == 0 || (tally->summed == 0 && now - tally->latest > QUIET)) {
        const gint64 interval = finding->rule == RULE_HUNG_CALL ? 0 : FIRST_INTERVAL;
        *tally = (struct tally){event, .next_sum = now + interval, .interval = interval};
    }
    tally->latest = now;
    if (tally->printed < BURST) {
        tally->printed++;
        print(lines, event, finding, 1);
        return;
    }
    if (tally->summed++ == 0)
        g_ptr_array_add(lines->summing, tally);
    rdm1_finding_unref(tally->last);
    tally->last = rdm1_finding_new(finding, g_strdup(finding->text));
}

void lines_tick(struct lines *lines)
{
    const gint64 now = lines->summing->len > 0 ? g_get_monotonic_time() : 0;

    for (guint i = 0; i < lines->summing->len;) {
        struct tally *tally = lines->summing->pdata[i];

        if (now >= MIN(tally->next_sum, tally->latest + QUIET))
            print_sum(lines, tally, now);
        else
            i++;
    }
}

void lines_close(struct lines *lines)
{
    while (lines->summing->len > 0)
        print_sum(lines, lines->summing->pdata[0], 0);
    if (lines->any_printed && !lines->json)
        putchar('\n');
    g_ptr_array_unref(lines->summing);
    g_free(lines);
}
