/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "text.h"

#include <inttypes.h>

#include "diagnosis.h"
#include "verdict.h"

enum {
    FAILING_SHOWN = 10,
    OTHERS_SHOWN = 3,
};

static void append_count(GString *list, uint64_t count, const char *noun)
{
    if (count > 0)
        rdm1_append_item(list, ", ", "%" PRIu64 " %s%s", count, noun, rdm1_plural(count));
}

/* The number of a rule's findings that are allowed, or that would fail but for --judge. */
static uint64_t waived(const struct rdm1_report *report, enum rdm1_rule_id rule)
{
    const struct rdm1_policy *policy = &report->policy;

    return policy->allowed[rule] || rdm1_rules[rule].severity >= policy->fail_on
               ? report->counts[rule] - report->failing[rule]
               : 0;
}

static void append_totals(GString *line, const struct rdm1_report *report)
{
    uint64_t totals[RDM1_ERROR + 1] = {0}, allowed = 0, unjudged = 0;

    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++) {
        *(report->policy.allowed[rule] ? &allowed : &unjudged) += waived(report, rule);
        totals[rdm1_rules[rule].severity] += report->counts[rule] - waived(report, rule);
    }
    for (int severity = RDM1_ERROR; severity >= RDM1_NOTE; severity--)
        append_count(line, totals[severity], rdm1_severity_name((enum rdm1_severity)severity));
    append_count(line, allowed, "allowed finding");
    if (unjudged > 0)
        rdm1_append_item(line, ", ", "%" PRIu64 " finding%s not held against the judged end", unjudged,
                         rdm1_plural(unjudged));
    g_string_append_printf(line, "%s (%" PRIu64 " message%s, %" PRIu64 " connection%s)",
                           line->len > 0 ? "" : "no findings", report->messages,
                           rdm1_plural(report->messages), report->connection_count,
                           rdm1_plural(report->connection_count));
}

char *rdm1_text_summary(const struct rdm1_report *report, const char *no_verdict_reason)
{
    const struct rdm1_coverage *coverage = &report->coverage;
    g_autofree char *share = rdm1_coverage_share(coverage);
    GString *line = g_string_new(no_verdict_reason);

    if (!no_verdict_reason)
        append_totals(line, report);
    if (!no_verdict_reason && rdm1_coverage_is_partial(coverage))
        rdm1_append_item(line, "; ", "partial: %s", share);
    if (coverage->still_waiting > 0)
        rdm1_append_item(line, "; ", "%" PRIu64 " call%s still waiting at the last packet",
                         coverage->still_waiting, coverage->still_waiting == 1 ? " was" : "s were");
    if (coverage->dropped_packets > 0)
        rdm1_append_item(line, "; ", "the recorder dropped %" PRIu64 " packet%s", coverage->dropped_packets,
                         rdm1_plural(coverage->dropped_packets));
    return g_string_free(line, FALSE);
}

static void append_advice(GString *out, const struct rdm1_coverage *coverage)
{
    g_autoptr(GString) advice = g_string_new(NULL);

    /* An excerpt leaves packets out on purpose, so that is no flaw of the recording. */
    for (enum rdm1_evidence_gap gap = 0; gap < RDM1_EVIDENCE_GAPS; gap++)
        if ((coverage->limits[gap].first_frame != 0 && gap != RDM1_LEFT_OUT) ||
            (gap == RDM1_CAPTURE_LOSS && coverage->dropped_packets > 0))
            rdm1_append_item(advice, "; ", "%s", rdm1_gap_advice(gap));
    if (advice->len > 0)
        rdm1_append_line(out, "For a better capture: %s.", advice->str);
}

void rdm1_text_diagnosis(GString *out, const struct rdm1_report *report)
{
    struct rdm1_diagnosis diagnosis = rdm1_diagnose(report);

    for (int line = 0; line < RDM1_DIAGNOSIS_LINES; line++)
        if (diagnosis.lines[line])
            rdm1_append_line(out, "%s: %s", rdm1_line_names[line].label, diagnosis.lines[line]);
    rdm1_diagnosis_clear(&diagnosis);
    append_advice(out, &report->coverage);
}

static uint64_t count_of(const struct rdm1_report *report, enum rdm1_rule_id rule, bool failing)
{
    return failing ? report->failing[rule] : report->counts[rule] - report->failing[rule];
}

void rdm1_text_findings_of(GString *out, const struct rdm1_report *report, enum rdm1_rule_id rule,
                           bool failing, uint64_t limit)
{
    uint64_t shown = 0;

    for (guint i = 0; i < report->findings->len && shown < limit; i++) {
        const struct rdm1_finding *finding = report->findings->pdata[i];
        char xid[32] = "", peer[RDM1_ENDPOINT_TEXT_SIZE];
        if (finding->rule != rule || rdm1_report_fails(report, finding) != failing)
            continue;
        if (finding->has_xid)
            g_snprintf(xid, sizeof xid, ", XID 0x%08x", finding->xid);
        rdm1_append_line(out, "  frame %u, peer %s%s: %s", finding->frame,
                         rdm1_connection_end(finding->connection, finding->side, peer), xid, finding->text);
        shown++;
    }
    if (shown < count_of(report, rule, failing))
        rdm1_append_line(out, "  and %" PRIu64 " more", count_of(report, rule, failing) - shown);
    rdm1_append_line(out, "  filter: %s.finding == \"%s\"", rdm1_rule_protocol(rule), rdm1_rules[rule].name);
}

/*
 * Sorts rules by severity. Within one severity, link failures come first, then delays, and then the stalls
 * that those cause.
 */
static gint by_rank(gconstpointer first, gconstpointer second, gpointer unused G_GNUC_UNUSED)
{
    static const int ranks[] = {[RDM1_ENDS_LINK] = -2, [RDM1_DELAYS_LINK] = -1, [RDM1_STALLS] = 0};
    const struct rdm1_rule *a = &rdm1_rules[*(const enum rdm1_rule_id *)first],
                           *b = &rdm1_rules[*(const enum rdm1_rule_id *)second];

    return a->severity != b->severity ? (int)b->severity - (int)a->severity
                                      : ranks[a->effect] - ranks[b->effect];
}

static void append_findings(GString *out, const struct rdm1_report *report, bool failing)
{
    enum rdm1_rule_id order[RULE_COUNT];

    for (enum rdm1_rule_id id = 0; id < RULE_COUNT; id++)
        order[id] = id;
    g_autoptr(GArray) ids = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *order), order, RULE_COUNT);
    g_array_sort_with_data(ids, by_rank, NULL);
    for (guint i = 0; i < ids->len; i++) {
        enum rdm1_rule_id id = g_array_index(ids, enum rdm1_rule_id, i);
        const struct rdm1_rule *rule = &rdm1_rules[id];
        const char *remark = failing || waived(report, id) == 0 ? ""
                             : report->policy.allowed[id]       ? ", allowed"
                                                                : ", not held against the judged end";
        if (count_of(report, id, failing) == 0)
            continue;
        g_string_append_c(out, '\n');
        rdm1_append_line(out, "%s %s (%" PRIu64 "%s): %s [%s]", rdm1_severity_name(rule->severity),
                         rule->name, count_of(report, id, failing), remark, rule->summary, rule->reference);
        rdm1_text_findings_of(out, report, id, failing, failing ? FAILING_SHOWN : OTHERS_SHOWN);
    }
}

static void append_checks_off(GString *line, const struct rdm1_limit *limit)
{
    static const struct {
        enum rdm1_packet_class class;
        const char *name;
    } classes[] = {{RDM1_IN_SET_UP, "set-up"},
                   {RDM1_IN_CALLS, "calls"},
                   {RDM1_IN_REPLIES, "replies"},
                   {RDM1_IN_TRANSFERS, "RDMA Reads and Writes"}};
    g_autoptr(GString) missing = g_string_new(limit->missing == RDM1_IN_ANY_PACKET ? "packets" : NULL);
    g_autoptr(GString) checks = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(classes) && limit->missing != RDM1_IN_ANY_PACKET; i++)
        if (limit->missing & classes[i].class)
            rdm1_append_item(missing, " and ", "%s", classes[i].name);
    if (missing->len > 0)
        g_string_printf(checks, "every check of the missing %s", missing->str);
    for (enum rdm1_rule_id rule = 0; rule < RULE_COUNT; rule++)
        if (rdm1_rule_set_has(&limit->checks, rule))
            rdm1_append_item(checks, ", ", "%s", rdm1_rules[rule].name);
    if (checks->len > 0)
        rdm1_append_item(line, "; ", "checks skipped: %s", checks->str);
}

void rdm1_text_findings(GString *out, const struct rdm1_report *report)
{
    append_findings(out, report, true);
    append_findings(out, report, false);
}

void rdm1_text_limits(GString *out, const struct rdm1_coverage *coverage)
{
    if (rdm1_coverage_is_partial(coverage))
        g_string_append(out, "\nWhat could not be judged\n");
    for (enum rdm1_evidence_gap gap = 0; gap < RDM1_EVIDENCE_GAPS; gap++) {
        const struct rdm1_limit *limit = &coverage->limits[gap];
        g_autoptr(GString) line = g_string_new(rdm1_gap_meaning(gap));

        if (limit->first_frame == 0)
            continue;
        if (limit->calls > 0)
            rdm1_append_item(line, ": ", "%" PRIu64 " of the calls that were seen", limit->calls);
        else if (limit->missing & RDM1_IN_MESSAGES)
            rdm1_append_item(line, ": ", "whole messages may be missing");
        append_checks_off(line, limit);
        rdm1_append_line(out, "  from frame %u, %s", limit->first_frame, line->str);
    }
}
