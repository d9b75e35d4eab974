/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "diagnosis.h"

#include <inttypes.h>

#include "cause.h"
#include "core/analysis/failures.h"
#include "core/base/printable.h"
#include "speed.h"

/* A recovery that is quicker than this is routine, and explains nothing that a person would notice. */
#define NOTICEABLE_NS (100 * RDM1_MILLISECOND)
/* A peer reacts to a fault within this time. */
#define REACTION_NS (3 * RDM1_SECOND)

const struct rdm1_line_name rdm1_line_names[RDM1_DIAGNOSIS_LINES] = {
    {"Cause", "cause"}, {"Also", "also"}, {"Then", "then"}, {"Speed", "speed"}, {"Next", "next"}};

struct diagnosis_state {
    const struct rdm1_report *report;
    const struct rdm1_finding *cause;
    const struct rdm1_finding *note;     /* a note that describes most of a link's calls, or NULL */
    const struct rdm1_link_totals *link; /* the cause's link, or else the busiest link, or NULL */
    const struct rdm1_connection *connection;
    int side; /* the side that the cause blames */
    /* The first later connection between the same hosts that carried a message. */
    const struct rdm1_connection *next;
    uint64_t failed_attempts; /* attempts to connect before `next` */
};

static const struct rdm1_connection *connection_of(const struct rdm1_finding *finding)
{
    return rdm1_connection_resolve(finding->connection, NULL);
}

static bool same_hosts(const struct rdm1_connection *a, const struct rdm1_connection *b)
{
    return rdm1_same_hosts(&a->ends, &b->ends);
}

/* Whether one of the ends closed the connection, as opposed to its being rejected or broken. */
static bool was_closed(const struct rdm1_connection *c)
{
    return rdm1_totals_of(c)->close_reason != RDM1_OPEN &&
           rdm1_totals_of(c)->close_reason < RDM1_CLOSED_REJECTED;
}

static int server_of(const struct rdm1_connection *c)
{
    return c->client != 1;
}

/* The number of unanswered calls; 0 if the capture may have lost their replies. */
static uint64_t unanswered(const struct rdm1_connection *c)
{
    const struct rdm1_totals *totals = rdm1_totals_of(c);

    return totals->gaps == 0 && c->seen[0] && c->seen[1]
               ? totals->requesters[0].pending + totals->requesters[1].pending
               : 0;
}

static void find_next_connection(struct diagnosis_state *s)
{
    for (guint i = 0; i < s->report->connections->len && !s->next; i++) {
        const struct rdm1_connection *later = s->report->connections->pdata[i];
        if (later == s->connection || later->first_frame <= s->cause->frame ||
            !same_hosts(later, s->connection))
            continue;
        if (rdm1_totals_of(later)->messages > 0)
            s->next = later;
        else
            s->failed_attempts += rdm1_totals_of(later)->close_reason != RDM1_OPEN;
    }
}

static void append_ending(GString *list, const struct rdm1_connection *c, const char *which)
{
    char host[RDM1_ENDPOINT_TEXT_SIZE];

    if (was_closed(c))
        rdm1_append_item(list, "; ", "%s closed %s",
                         rdm1_host_text(&c->ends.end[rdm1_totals_of(c)->closed_by], host), which);
    else
        rdm1_append_item(list, "; ", "%s broke", which);
    if (unanswered(c) > 0)
        g_string_append_printf(list, " with %" PRIu64 " call%s unanswered", unanswered(c),
                               rdm1_plural(unanswered(c)));
}

/* Appends "frame 18 at TIME, between client A and server B". */
static void append_place(GString *text, const struct rdm1_report *report, const struct rdm1_finding *finding)
{
    const struct rdm1_connection *c = connection_of(finding);
    char client[RDM1_ENDPOINT_TEXT_SIZE], server[RDM1_ENDPOINT_TEXT_SIZE], time[RDM1_TIME_SIZE];

    g_string_append_printf(text, "frame %u at %s, between client %s and server %s", finding->frame,
                           rdm1_local_time(rdm1_coverage_time_of_day(&report->coverage, finding->ns), time),
                           rdm1_host_text(&c->ends.end[!server_of(c)], client),
                           rdm1_host_text(&c->ends.end[server_of(c)], server));
}

static void append_cause(GString *text, const struct diagnosis_state *s)
{
    const struct rdm1_rule *rule = &rdm1_rules[s->cause->rule];
    g_autoptr(GString) ending = g_string_new(NULL);

    append_place(text, s->report, s->cause);
    /* The text of unanswered_call describes only one call, so describe the whole connection instead. */
    if (s->cause->rule == RULE_UNANSWERED_CALL) {
        append_ending(ending, s->connection, "the connection");
        g_string_append_printf(text, ": %s", ending->str);
    } else if (rule->topic == RDM1_VIOLATION && !rule->always_fails) {
        g_string_append_printf(text, ": the %s broke the protocol (%s): %s",
                               s->side == server_of(s->connection) ? "server" : "client", rule->name,
                               s->cause->text);
    } else {
        g_string_append_printf(text, ": %s", s->cause->text);
    }
    if (s->note && s->note != s->cause)
        g_string_append_printf(text, ". %s", s->note->text);
}

/* A client that fails to connect may be reconnecting because the server dropped an earlier connection. */
static void append_earlier_connection(GString *list, const struct diagnosis_state *s)
{
    const struct rdm1_connection *earlier = NULL;

    for (guint i = 0; i < s->report->connections->len; i++) {
        const struct rdm1_connection *c = s->report->connections->pdata[i];
        if (c->first_frame < s->connection->first_frame && rdm1_totals_of(c)->messages > 0 &&
            same_hosts(c, s->connection))
            earlier = c;
    }
    if (!earlier || !was_closed(earlier) ||
        (rdm1_totals_of(earlier)->closed_by != server_of(earlier) && unanswered(earlier) == 0))
        return;
    append_ending(list, earlier, "an earlier connection");
}

/*
 * A regular expression for the adapter counters that are relevant to the cause, or else to the bottleneck.
 * NULL if none are.
 */
static const char *relevant_counters(const struct diagnosis_state *s)
{
    static const char loss[] = "seq|duplicate|timeout|retry|retrans|discard|drop|icrc|symbol|rcv_err|downed";
    static const char receives[] = "rnr|out_of_buffer", congestion[] = "cnp|ecn|discard";
    const struct rdm1_finding *cause = s->cause && s->cause != s->note ? s->cause : NULL;
    enum rdm1_bottleneck bottleneck = s->link ? rdm1_bottleneck_of(s->report, s->link) : RDM1_CANNOT_TELL;

    if (cause && cause->rule == RULE_RECEIVER_NOT_READY)
        return receives;
    if (cause && cause->rule == RULE_RDMA_REFUSED)
        return "access|invalid|length|cqe|out_of_buffer";
    if (cause && rdm1_rules[cause->rule].topic == RDM1_LINK && cause->rule != RULE_RETRY_LOOP)
        return loss;
    if (bottleneck == RDM1_BY_RECOVERY)
        return "rnr|out_of_buffer|cnp|ecn|seq|duplicate|timeout|retry|retrans|discard|drop|icrc|symbol|rcv_"
               "err";
    return bottleneck == RDM1_BY_TRANSFER || bottleneck == RDM1_BY_PAUSES ? congestion : NULL;
}

static void append_counters(GString *list, const struct diagnosis_state *s)
{
    const char *words = s->report->counters->len > 0 ? relevant_counters(s) : NULL;
    g_autoptr(GString) risen = g_string_new(NULL);

    for (guint i = 0; words && i < s->report->counters->len; i++) {
        const struct rdm1_adapter_counter *counter =
            &g_array_index(s->report->counters, struct rdm1_adapter_counter, i);
        if (g_regex_match_simple(words, counter->name, G_REGEX_CASELESS, 0))
            rdm1_append_item(risen, ", ", "%" PRIu64 " %s", counter->rise, counter->name);
    }
    if (risen->len > 0)
        rdm1_append_item(list, "; ", "the adapter counted %s", risen->str);
}

static void append_other_trouble(GString *list, const struct diagnosis_state *s)
{
    const struct rdm1_finding *second = s->cause ? rdm1_report_second_cause(s->report, s->cause) : NULL;

    if (s->cause && rdm1_is_attempt(s->cause))
        append_earlier_connection(list, s);
    if (second) {
        rdm1_append_item(list, "; ", "%s in ", rdm1_rules[second->rule].name);
        append_place(list, s->report, second);
        g_string_append(list, ", which the cause does not explain");
    }
    append_counters(list, s);
}

static uint64_t retransmitted_calls(const struct diagnosis_state *s)
{
    uint64_t count = 0;

    for (guint i = 0; i < s->report->findings->len; i++) {
        const struct rdm1_finding *finding = s->report->findings->pdata[i];
        count += finding->rule == RULE_RESENT_CALL && connection_of(finding) == s->next;
    }
    return count;
}

static void append_reconnection(GString *list, const struct diagnosis_state *s)
{
    const struct rdm1_report *report = s->report;
    uint64_t resent = retransmitted_calls(s);

    if (s->failed_attempts > 0)
        rdm1_append_item(list, "; ", "%s%" PRIu64 " more attempt%s to connect failed",
                         !s->next && report->connection_count > report->connections->len ? "at least " : "",
                         s->failed_attempts, rdm1_plural(s->failed_attempts));
    if (s->next)
        rdm1_append_item(list, "; ", "a new connection began in frame %u", s->next->first_frame);
    if (resent > 0)
        g_string_append_printf(list, ", where %s%" PRIu64 " call%s sent again",
                               report->counts[RULE_RESENT_CALL] > RDM1_LISTED_PER_RULE ? "at least " : "",
                               resent, resent == 1 ? " was" : "s were");
}

static void append_outcome(GString *list, const struct diagnosis_state *s)
{
    const struct rdm1_connection *c = s->connection;
    uint64_t waiting = unanswered(c);

    if (rdm1_is_attempt(s->cause)) {
        append_reconnection(list, s);
        return;
    }
    if (rdm1_totals_of(c)->close_reason == RDM1_OPEN) {
        if (s->cause->rule == RULE_HUNG_CALL)
            rdm1_append_item(list, "; ", "the connection was still open when the capture ended");
        else if (waiting > 0)
            rdm1_append_item(list, "; ", "%" PRIu64 " call%s still waiting when the capture ended", waiting,
                             waiting == 1 ? " was" : "s were");
        return;
    }
    /* An orderly close with no call outstanding is an unmount, not a consequence of the cause. */
    if (was_closed(c) && waiting == 0 && retransmitted_calls(s) == 0)
        return;
    if (rdm1_totals_of(c)->close_reason == RDM1_CLOSED_RETRIES && s->cause->rule != RULE_RETRIES_EXHAUSTED)
        rdm1_append_item(list, "; ", "the retries ran out");
    if (s->cause->rule != RULE_UNANSWERED_CALL)
        append_ending(list, c, "the connection");
    append_reconnection(list, s);
}

static void append_delay(GString *list, const struct diagnosis_state *s)
{
    char name[RDM1_NAME_SIZE], lost[RDM1_DURATION_SIZE];

    for (uint32_t i = 0; i < s->report->slow_count; i++) {
        const struct rdm1_slow *slow = &s->report->slowest[i];
        const struct rdm1_exchange *exchange = &slow->exchange;
        /* Only a call that waited while the cause lasted can have been delayed by it. */
        if (slow->reply_frame < s->cause->frame || exchange->first_ns > s->cause->until_ns ||
            exchange->recovery_ns < MAX(NOTICEABLE_NS, exchange->response_ns / 2) ||
            !same_hosts(slow->connection, s->connection))
            continue;
        rdm1_append_item(list, "; ", "recovery delayed the %s call in frame %u by %s",
                         rdm1_procedure_name(&exchange->procedure, name), exchange->first_frame,
                         rdm1_duration(exchange->recovery_ns, lost));
        return;
    }
}

/* The number of other connections that have a failing finding of the same rule as the cause. */
static uint64_t connections_with_same_failure(const struct diagnosis_state *s)
{
    g_autoptr(GHashTable) others = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < s->report->findings->len; i++) {
        const struct rdm1_finding *finding = s->report->findings->pdata[i];
        const struct rdm1_connection *c = connection_of(finding);
        /* append_reconnection counts the attempts that follow the cause. */
        bool counted = rdm1_is_attempt(finding) && same_hosts(c, s->connection) &&
                       (!s->next || c->first_frame < s->next->first_frame);
        if (finding->rule == s->cause->rule && c != s->connection && !counted &&
            rdm1_report_fails(s->report, finding))
            g_hash_table_add(others, (gpointer)c);
    }
    return g_hash_table_size(others);
}

static void append_repeats(GString *list, const struct diagnosis_state *s)
{
    enum rdm1_rule_id rule = s->cause->rule;
    bool ends = rdm1_rules[rule].effect == RDM1_ENDS_LINK || rule == RULE_UNANSWERED_CALL;
    uint64_t failing = s->report->failing[rule],
             others = ends ? connections_with_same_failure(s) : failing - (failing > 0);
    const char *and = list->len > 0 ? "and " : "";

    if (others > 0 && ends)
        rdm1_append_item(list, "; ", "%s%s%" PRIu64 " more connection%s ended in the same way", and,
                         failing > RDM1_LISTED_PER_RULE ? "at least " : "", others, rdm1_plural(others));
    else if (others > 0)
        rdm1_append_item(list, "; ", "the capture has %" PRIu64 " more such case%s", others,
                         rdm1_plural(others));
}

static void append_consequences(GString *list, const struct diagnosis_state *s)
{
    enum rdm1_rule_id rule = s->cause->rule;
    const struct rdm1_totals *totals = rdm1_totals_of(s->connection);
    bool of_link = rdm1_rules[rule].effect != RDM1_NO_EFFECT || rule == RULE_UNANSWERED_CALL;

    /* NFS on plain TCP has no RPC-over-RDMA connection, and so no totals. */
    if (!totals)
        return;

    /* A connection that ends long after the cause is over has ended for another reason. */
    bool lasted = rule == RULE_HUNG_CALL || rule == RULE_UNANSWERED_CALL ||
                  rdm1_rules[rule].effect == RDM1_ENDS_LINK ||
                  totals->last_ns - s->cause->until_ns < REACTION_NS;

    if (lasted && (of_link || totals->close_reason != RDM1_OPEN))
        append_outcome(list, s);
    if (s->report->messages == 0)
        rdm1_append_item(list, "; ", "no message was ever exchanged");
    if (of_link && rule != RULE_STALLED_CALL && rule != RULE_RETRY_LOOP)
        append_delay(list, s);
    append_repeats(list, s);
}

static char *advice(const struct diagnosis_state *s)
{
    const struct rdm1_rule *rule = &rdm1_rules[s->cause->rule];

    if (s->cause->rule == RULE_CONNECTION_REJECTED && s->next && s->side == server_of(s->connection))
        return g_strdup(
            "A later attempt succeeded, so read the server's log for a restart or another transient fault.");
    if (s->cause->advice || rule->advice)
        return g_strdup(s->cause->advice ? s->cause->advice : rule->advice);
    return g_strdup_printf("Open frame %u in Wireshark, and compare it with %s.", s->cause->frame,
                           rule->reference);
}

/* Builds one sentence with `append`. Returns NULL if that has nothing to say. */
static char *sentence(void (*append)(GString *text, const struct diagnosis_state *s),
                      const struct diagnosis_state *s)
{
    GString *text = g_string_new(NULL);

    append(text, s);
    if (text->len > 0)
        g_string_append_c(text, '.');
    return g_string_free(text, text->len == 0);
}

static const struct rdm1_finding *prevailing_note(const struct rdm1_report *report)
{
    for (guint i = 0; i < report->findings->len; i++) {
        const struct rdm1_finding *finding = report->findings->pdata[i];
        if (finding->covers_most_calls && !report->policy.allowed[finding->rule])
            return finding;
    }
    return NULL;
}

static const struct rdm1_link_totals *link_of(const struct rdm1_report *report,
                                              const struct rdm1_finding *cause)
{
    for (guint i = 0; i < report->links.busiest->len; i++) {
        const struct rdm1_link_totals *link = report->links.busiest->pdata[i];
        if (!cause || rdm1_same_hosts(&link->link.hosts, &cause->connection->ends))
            return link->timeline.replies > 0 ? link : NULL;
    }
    return NULL;
}

struct rdm1_diagnosis rdm1_diagnose(const struct rdm1_report *report)
{
    struct diagnosis_state s = {report, rdm1_report_cause(report), .note = prevailing_note(report)};

    s.cause = s.cause ? s.cause : s.note;
    s.link = link_of(report, s.cause);

    struct rdm1_diagnosis diagnosis = {.cause = s.cause};
    char **lines = diagnosis.lines;
    if (s.cause) {
        s.side = s.cause->side;
        s.connection = rdm1_connection_resolve(s.cause->connection, &s.side);
        find_next_connection(&s);
        lines[RDM1_LINE_CAUSE] = sentence(append_cause, &s);
        lines[RDM1_LINE_THEN] = sentence(append_consequences, &s);
        lines[RDM1_LINE_NEXT] = advice(&s);
    } else if (s.link) {
        lines[RDM1_LINE_NEXT] = rdm1_speed_advice(report, s.link);
    }
    lines[RDM1_LINE_ALSO] = sentence(append_other_trouble, &s);
    /* When there is a cause, a Speed line that names no bottleneck would only distract. */
    if (s.link && (!s.cause || rdm1_bottleneck_name(rdm1_bottleneck_of(report, s.link))))
        lines[RDM1_LINE_SPEED] = rdm1_speed_text(report, s.link);
    return diagnosis;
}

void rdm1_diagnosis_clear(struct rdm1_diagnosis *diagnosis)
{
    for (int line = 0; line < RDM1_DIAGNOSIS_LINES; line++)
        g_clear_pointer(&diagnosis->lines[line], g_free);
}
