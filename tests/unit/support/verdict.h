/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Queries on the engine's results for the capture so far. Each query runs the engine anew. */
#ifndef RDM1_TESTS_VERDICT_H
#define RDM1_TESTS_VERDICT_H

#include "core/report/diagnosis.h"
#include "unit.h"

/* Returns a run with an observer. Fails the case unless a run without one gives the same report. */
const struct run *analysed(void);
const struct rdm1_report *report(void);

/*
 * `blame` lists the errors and warnings, as in "zero_grant@7:server, ...". `blame_for` formats one such
 * entry.
 */
const char *blame(void);
const char *blame_for(enum rdm1_rule_id rule, uint32_t frame, int peer);
/* Like `blame` without frame numbers, for a capture whose packets have moved: "zero_grant:server, ...". */
const char *blame_anywhere(void);
/* Lists the evidence gaps that limit coverage, as in "late_start, capture_loss". */
const char *limits(void);
/* Returns true if the coverage limit for this gap names the rule. */
bool is_off(enum rdm1_rule_id rule, enum rdm1_evidence_gap gap);

/* Returns the first finding of this rule. Fails the case if there is none. */
const struct rdm1_finding *finding(enum rdm1_rule_id rule);
const struct rdm1_connection *connection(guint index);
/* Returns "" if the diagnosis has no such line. */
const char *diagnosis_line(enum rdm1_diagnosis_line which);
const struct rdm1_link_totals *busiest_link(void);
const struct rdm1_totals *totals(void);
const struct rdm1_exchange *slowest(void);

#define assert_quiet() assert_string_equal(blame(), "")
/* Asserts that there is no error, no warning and no coverage limit. */
#define assert_healthy() (assert_quiet(), assert_string_equal(limits(), ""))
#define assert_only(rule, frame, peer) assert_string_equal(blame(), blame_for(rule, frame, peer))
#define assert_count(rule, count) assert_int_equal(report()->counts[rule], count)
#define assert_says(rule, part) assert_contains(finding(rule)->text, part)
#define assert_whose(rule, peer)                                                                             \
    assert_int_equal(peer_of(finding(rule)->connection, finding(rule)->side), peer)
/* Compares after rounding to milliseconds. */
#define assert_ms(ns, ms) assert_int_equal(((ns) + RDM1_MILLISECOND / 2) / RDM1_MILLISECOND, ms)

#endif
