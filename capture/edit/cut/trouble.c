/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trouble.h"

#include "core/report/cause.h"

/* Before the cause, and after its last consequence. */
#define MARGIN RDM1_SECOND
/* Linux waits for up to 15 s before it tries a call again, and for up to 30 s between attempts to connect. */
#define BACKOFF_MARGIN (16 * RDM1_SECOND)
#define ATTEMPT_INTERVAL (64 * RDM1_SECOND)

static bool follows_from(const struct rdm1_finding *finding, const struct rdm1_finding *earlier)
{
    if (finding->cause == earlier)
        return true;
    if (!rdm1_same_hosts(&finding->connection->ends, &earlier->connection->ends))
        return false;
    /* A call that is sent again, and the end of a connection on which a call hung. */
    if (finding->rule == RULE_RESENT_CALL || finding->rule == RULE_UNANSWERED_CALL ||
        finding->rule == RULE_STALLED_CALL)
        return earlier->has_xid && finding->xid == earlier->xid;
    /* Each attempt to connect is a finding of its own. */
    return finding->rule == earlier->rule && rdm1_rules[finding->rule].effect == RDM1_ENDS_LINK &&
           finding->ns >= earlier->ns && finding->ns - earlier->until_ns < ATTEMPT_INTERVAL;
}

static bool shares_a_host(const struct rdm1_ends *a, const struct rdm1_ends *b)
{
    return rdm1_same_host(&a->end[0], &b->end[0]) || rdm1_same_host(&a->end[0], &b->end[1]) ||
           rdm1_same_host(&a->end[1], &b->end[0]) || rdm1_same_host(&a->end[1], &b->end[1]);
}

static bool has_connection(const void *context, const struct rdm1_connection *connection)
{
    const struct trouble *trouble = context;
    const struct rdm1_ends *ends =
        &((const struct rdm1_finding *)trouble->findings->pdata[0])->connection->ends;

    if (trouble->extent != TROUBLE_SPAN)
        return trouble->extent == TROUBLE_HOSTS ? rdm1_same_hosts(ends, &connection->ends)
                                                : shares_a_host(ends, &connection->ends);
    for (guint i = 0; i < trouble->findings->len; i++)
        if (rdm1_connection_resolve(((const struct rdm1_finding *)trouble->findings->pdata[i])->connection,
                                    NULL)
                ->id == connection->id)
            return true;
    return connection->id == trouble->successor;
}

static uint32_t successor_of(const struct rdm1_report *report, const struct rdm1_finding *cause)
{
    const struct rdm1_connection *failed = rdm1_connection_resolve(cause->connection, NULL);

    for (guint i = 0; rdm1_totals_of(failed) && rdm1_totals_of(failed)->close_reason != RDM1_OPEN &&
                      i < report->connections->len;
         i++) {
        const struct rdm1_connection *c = report->connections->pdata[i];

        if (c->id > failed->id && rdm1_same_hosts(&c->ends, &failed->ends) && rdm1_totals_of(c)->messages > 0)
            return c->id;
    }
    return 0;
}

void trouble_init(struct trouble *trouble, const struct rdm1_report *report, enum trouble_extent extent)
{
    GPtrArray *findings = g_ptr_array_new();
    int64_t from_ns = RDM1_NEVER, to_ns = 0;

    g_ptr_array_add(findings, (gpointer)rdm1_report_cause(report));
    for (guint done = 0; done < findings->len; done++) {
        const struct rdm1_finding *finding = findings->pdata[done];

        from_ns = MIN(from_ns, finding->ns);
        to_ns = MAX(to_ns, finding->until_ns);
        for (guint i = 0; i < report->findings->len; i++)
            if (follows_from(report->findings->pdata[i], finding) &&
                !g_ptr_array_find(findings, report->findings->pdata[i], NULL))
                g_ptr_array_add(findings, report->findings->pdata[i]);
    }
    from_ns -= extent == TROUBLE_SPAN ? MARGIN : BACKOFF_MARGIN;
    *trouble =
        (struct trouble){extent,
                         findings,
                         successor_of(report, findings->pdata[0]),
                         {extent == TROUBLE_ALL ? NULL : has_connection, trouble,
                          .from = {extent < TROUBLE_HOSTS, .ns = from_ns - report->coverage.first_ns},
                          .to = {extent < TROUBLE_HOSTS, .ns = to_ns + MARGIN - report->coverage.first_ns},
                          .keeps_openings = true}};
}

void trouble_clear(struct trouble *trouble)
{
    g_ptr_array_unref(trouble->findings);
}
