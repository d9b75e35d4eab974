/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "verdict.h"

#include "seed.h"

const struct run *analysed(void)
{
    const struct run *observed = run_finish(run_start(true));

    assert_string_equal(json_of(observed->report), json_of(run_finish(run_start(false))->report));
    save_seed();
    return observed;
}

const struct rdm1_report *report(void)
{
    return analysed()->report;
}

const char *blame_for(enum rdm1_rule_id rule, uint32_t frame, int peer)
{
    return scratch_printf("%s%s:%s", rdm1_rules[rule].name, frame ? scratch_printf("@%u", frame) : "",
                          peer == CLIENT ? "client" : "server");
}

static const char *listed(const char *list, const char *item)
{
    return *list ? scratch_printf("%s, %s", list, item) : item;
}

static const char *errors_and_warnings(bool frames)
{
    const GPtrArray *findings = report()->findings;
    const char *list = "";

    for (guint i = 0; i < findings->len; i++) {
        const struct rdm1_finding *f = findings->pdata[i];
        if (rdm1_rules[f->rule].severity != RDM1_NOTE)
            list = listed(list, blame_for(f->rule, frames ? f->frame : 0, peer_of(f->connection, f->side)));
    }
    return list;
}

const char *blame(void)
{
    return errors_and_warnings(true);
}

const char *blame_anywhere(void)
{
    return errors_and_warnings(false);
}

const char *limits(void)
{
    const struct rdm1_coverage *coverage = &report()->coverage;
    const char *list = "";

    for (enum rdm1_evidence_gap gap = 0; gap < RDM1_EVIDENCE_GAPS; gap++)
        if (coverage->limits[gap].first_frame != 0)
            list = listed(list, rdm1_gap_name(gap));
    return list;
}

const struct rdm1_finding *finding(enum rdm1_rule_id rule)
{
    const GPtrArray *findings = report()->findings;
    guint i = 0;

    while (i < findings->len && ((const struct rdm1_finding *)findings->pdata[i])->rule != rule)
        i++;
    if (i == findings->len)
        fail_msg("no %s among: %s", rdm1_rules[rule].name, blame());
    return findings->pdata[i];
}

const struct rdm1_connection *connection(guint index)
{
    const GPtrArray *connections = report()->connections;

    assert_true(index < connections->len);
    return connections->pdata[index];
}

const struct rdm1_totals *totals(void)
{
    return rdm1_totals_of(connection(0));
}

const struct rdm1_exchange *slowest(void)
{
    const struct rdm1_report *r = report();

    assert_true(r->slow_count > 0);
    return &r->slowest[0].exchange;
}

bool is_off(enum rdm1_rule_id rule, enum rdm1_evidence_gap gap)
{
    return rdm1_limit_turns_off(&report()->coverage.limits[gap], rule);
}

const char *diagnosis_line(enum rdm1_diagnosis_line which)
{
    struct rdm1_diagnosis diagnosis = rdm1_diagnose(report());
    const char *text = scratch_printf("%s", diagnosis.lines[which] ? diagnosis.lines[which] : "");

    rdm1_diagnosis_clear(&diagnosis);
    return text;
}

const struct rdm1_link_totals *busiest_link(void)
{
    const GPtrArray *links = report()->links.busiest;

    assert_true(links->len > 0);
    return links->pdata[0];
}
