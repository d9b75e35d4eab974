/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the engine makes of the capture so far. Each question is a run of its own. */
#ifndef RDM1_TESTS_VERDICT_H
#define RDM1_TESTS_VERDICT_H

#include "core/report/diagnosis.h"
#include "unit.h"

/* An observed run. It fails the case unless one without an observer gives the same report. */
const struct run *analysed(void);
const struct rdm1_report *report(void);

/* The errors and warnings, as "zero_grant@7:server, ..."; and one of them. */
const char *blame(void);
const char *blame_for(enum rdm1_rule_id rule, uint32_t frame, int peer);
/* The same without frames, for a capture whose packets have moved: "zero_grant:server, ...". */
const char *blame_anywhere(void);
/* The causes that limit coverage, as "late_start, capture_loss". */
const char *limits(void);
/* Whether the limit for this gap names the rule. */
bool is_off(enum rdm1_rule_id rule, enum rdm1_evidence_gap gap);

/* The first of this rule. It fails the case if there is none. */
const struct rdm1_finding *finding(enum rdm1_rule_id rule);
const struct rdm1_connection *connection(guint index);
/* "" for a line that says nothing. */
const char *diagnosis_line(enum rdm1_diagnosis_line which);
const struct rdm1_link_totals *busiest_link(void);
const struct rdm1_totals *totals(void);
const struct rdm1_exchange *slowest(void);

#define assert_quiet() assert_string_equal(blame(), "")
/* Quiet, and with nothing that could not be judged. */
#define assert_healthy() (assert_quiet(), assert_string_equal(limits(), ""))
#define assert_only(rule, frame, peer) assert_string_equal(blame(), blame_for(rule, frame, peer))
#define assert_count(rule, count) assert_int_equal(report()->counts[rule], count)
#define assert_says(rule, part) assert_contains(finding(rule)->text, part)
#define assert_whose(rule, peer)                                                                             \
    assert_int_equal(peer_of(finding(rule)->connection, finding(rule)->side), peer)
/* Within a millisecond. */
#define assert_ms(ns, ms) assert_int_equal(((ns) + RDM1_MILLISECOND / 2) / RDM1_MILLISECOND, ms)

#endif
