/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The report for a person: why the link failed or was slow, what followed, and what to look at. */
#include "report.h"

#include <inttypes.h>

struct story {
    const struct rdm1_report *report;
    const struct rdm1_finding *cause;
    const struct rdm1_connection *connection;
    int side;                           /* whose the cause is */
    const struct rdm1_connection *next; /* the first later one between its hosts that carried a message */
    uint64_t failed_attempts;           /* ahead of that one */
};

static const struct rdm1_connection *connection_of(const struct rdm1_finding *finding)
{
    return rdm1_connection_resolve(finding->connection, NULL);
}

static bool same_hosts(const struct rdm1_connection *a, const struct rdm1_connection *b)
{
    const struct rdm1_endpoint *x = a->ends.end, *y = b->ends.end;

    return (rdm1_same_host(&x[0], &y[0]) && rdm1_same_host(&x[1], &y[1])) ||
           (rdm1_same_host(&x[0], &y[1]) && rdm1_same_host(&x[1], &y[0]));
}

static int server_of(const struct rdm1_connection *c)
{
    return c->client != 1;
}

static bool is_attempt(const struct rdm1_finding *finding)
{
    return finding->rule == RULE_CONNECTION_REJECTED || finding->rule == RULE_CONNECTION_UNANSWERED;
}

/* 0 where the capture may have lost the replies. */
static uint64_t unanswered(const struct rdm1_connection *c)
{
    const struct rdm1_totals *totals = rdm1_totals_of(c);

    return totals->gaps == 0 && c->seen[0] && c->seen[1]
               ? totals->requesters[0].pending + totals->requesters[1].pending
               : 0;
}

static void find_next_connection(struct story *s)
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

    if (rdm1_was_closed(c))
        rdm1_append_item(list, "; ", "%s closed %s",
                         rdm1_host_text(&c->ends.end[rdm1_totals_of(c)->closed_by], host), which);
    else
        rdm1_append_item(list, "; ", "%s broke", which);
    if (unanswered(c) > 0)
        g_string_append_printf(list, " with %" PRIu64 " call%s unanswered", unanswered(c),
                               rdm1_plural(unanswered(c)));
}

static void append_cause(GString *out, const struct story *s)
{
    const struct rdm1_connection *c = s->connection;
    char client[RDM1_ENDPOINT_TEXT_SIZE], server[RDM1_ENDPOINT_TEXT_SIZE];
    g_autoptr(GString) text = g_string_new(NULL);

    /* The texts of these two speak of one call and of one end. */
    if (s->cause->rule == RULE_UNANSWERED_CALL)
        append_ending(text, c, "the connection");
    else if (s->cause->rule == RULE_PACKETS_RESENT)
        g_string_printf(text, "the network lost or reordered packets, and %" PRIu64 " %s sent again",
                        rdm1_totals_of(c)->resent_packets,
                        rdm1_totals_of(c)->resent_packets == 1 ? "was" : "were");
    else
        g_string_assign(text, s->cause->text);
    rdm1_append_line(out, "Cause: frame %u, between client %s and server %s: %s.", s->cause->frame,
                     rdm1_host_text(&c->ends.end[!server_of(c)], client),
                     rdm1_host_text(&c->ends.end[server_of(c)], server), text->str);
}

/* A client that fails to connect may only be trying because the server dropped it. */
static void append_earlier_connection(GString *out, const struct story *s)
{
    const struct rdm1_connection *earlier = NULL;
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < s->report->connections->len; i++) {
        const struct rdm1_connection *c = s->report->connections->pdata[i];
        if (c->first_frame < s->connection->first_frame && rdm1_totals_of(c)->messages > 0 &&
            same_hosts(c, s->connection))
            earlier = c;
    }
    if (!earlier || !rdm1_was_closed(earlier) ||
        (rdm1_totals_of(earlier)->closed_by != server_of(earlier) && unanswered(earlier) == 0))
        return;
    append_ending(text, earlier, "an earlier connection");
    rdm1_append_line(out, "Also: %s.", text->str);
}

static uint64_t calls_sent_again(const struct story *s)
{
    uint64_t count = 0;

    for (guint i = 0; i < s->report->findings->len; i++) {
        const struct rdm1_finding *finding = s->report->findings->pdata[i];
        count += finding->rule == RULE_RESENT_CALL && connection_of(finding) == s->next;
    }
    return count;
}

static void append_reconnection(GString *list, const struct story *s)
{
    const struct rdm1_report *report = s->report;
    uint64_t resent = calls_sent_again(s);

    if (s->failed_attempts > 0)
        rdm1_append_item(list, "; ", "%s%" PRIu64 " more attempt%s to connect came to nothing",
                         !s->next && report->connection_count > report->connections->len ? "at least " : "",
                         s->failed_attempts, rdm1_plural(s->failed_attempts));
    if (s->next)
        rdm1_append_item(list, "; ", "a new connection began in frame %u", s->next->first_frame);
    if (resent > 0)
        g_string_append_printf(list, ", where %s%" PRIu64 " call%s sent again",
                               report->counts[RULE_RESENT_CALL] > RDM1_LISTED_PER_RULE ? "at least " : "",
                               resent, resent == 1 ? " was" : "s were");
}

static void append_fate(GString *list, const struct story *s)
{
    const struct rdm1_connection *c = s->connection;
    uint64_t waiting = unanswered(c);

    if (is_attempt(s->cause)) {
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
    /* An orderly close that leaves nothing to be done is an unmount, and no consequence. */
    if (rdm1_was_closed(c) && waiting == 0 && calls_sent_again(s) == 0)
        return;
    if (rdm1_totals_of(c)->close_reason == RDM1_CLOSED_RETRIES && s->cause->rule != RULE_RETRIES_EXHAUSTED)
        rdm1_append_item(list, "; ", "the retries ran out");
    if (s->cause->rule != RULE_UNANSWERED_CALL)
        append_ending(list, c, "the connection");
    append_reconnection(list, s);
}

static void append_delay(GString *list, const struct story *s)
{
    char name[RDM1_NAME_SIZE], lost[RDM1_DURATION_SIZE];

    for (uint32_t i = 0; i < s->report->slow_count; i++) {
        const struct rdm1_slow *slow = &s->report->slowest[i];
        if (slow->reply_frame < s->cause->frame || !rdm1_lost_time_on_recovery(&slow->exchange) ||
            !same_hosts(slow->connection, s->connection))
            continue;
        rdm1_append_item(list, "; ", "recovery delayed the %s call in frame %u by %s",
                         rdm1_procedure_name(&slow->exchange.procedure, name), slow->exchange.first_frame,
                         rdm1_duration(slow->exchange.recovery_ns, lost));
        return;
    }
}

static void append_consequences(GString *out, const struct story *s)
{
    enum rdm1_rule_id rule = s->cause->rule;
    uint64_t others = s->report->counts[rule] - 1;
    g_autoptr(GString) list = g_string_new(NULL);

    append_fate(list, s);
    if (s->report->messages == 0)
        rdm1_append_item(list, "; ", "no message was ever exchanged");
    if (rule != RULE_STALLED_CALL)
        append_delay(list, s);
    if (others > 0 && !is_attempt(s->cause) && rule != RULE_UNANSWERED_CALL && rule != RULE_PACKETS_RESENT)
        rdm1_append_item(list, "; ", "the capture has %" PRIu64 " more such case%s", others,
                         rdm1_plural(others));
    if (list->len > 0)
        rdm1_append_line(out, "Then: %s.", list->str);
}

/* NULL when the stalled exchange is not among the slowest, or its time went on the transfer. */
static const char *stall_advice(const struct story *s)
{
    for (uint32_t i = 0; i < s->report->slow_count; i++) {
        const struct rdm1_exchange *exchange = &s->report->slowest[i].exchange;
        if (exchange->first_frame != s->cause->frame)
            continue;
        if (exchange->server_ns > exchange->response_ns / 2)
            return "The link was sound, and the responder slow: look at its threads and at its storage.";
        if (rdm1_lost_time_on_recovery(exchange))
            return "The time went on recovery, not on the server: look for packet loss on the path, and read "
                   "the kernel log of both ends.";
    }
    return NULL;
}

/* The rule's own advice, unless the rest of the capture allows better. */
static const char *advice(const struct story *s)
{
    enum rdm1_rule_id rule = s->cause->rule;
    const char *better = rule == RULE_STALLED_CALL ? stall_advice(s) : NULL;

    if (rule == RULE_CONNECTION_REJECTED && s->next && s->side == server_of(s->connection))
        better =
            "A later attempt succeeded, so read the server's log for a restart or another passing fault.";
    else if (rule == RULE_UNANSWERED_CALL)
        better = "Read the log of the end that closed it, for a restart or an error.";
    else if (rule == RULE_PACKETS_RESENT)
        better =
            "Look for drops and errors in the counters of both adapters and of every switch between them.";
    return better ? better : rdm1_rules[rule].advice;
}

void text_cause(GString *out, const struct rdm1_report *report)
{
    struct story s = {.report = report, .cause = rdm1_report_cause(report)};

    if (!s.cause)
        return;
    s.side = s.cause->side;
    s.connection = rdm1_connection_resolve(s.cause->connection, &s.side);
    find_next_connection(&s);
    append_cause(out, &s);
    if (is_attempt(s.cause))
        append_earlier_connection(out, &s);
    append_consequences(out, &s);
    rdm1_append_line(out, "Next: %s", advice(&s));
}
