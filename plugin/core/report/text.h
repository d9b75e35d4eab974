/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The parts of the text report. Each function that takes `out` appends whole lines that are safe for a
 * terminal.
 */
#ifndef RDM1_REPORT_TEXT_H
#define RDM1_REPORT_TEXT_H

#include "core/base/printable.h"
#include "report.h"

/*
 * The summary that follows PASS or FAIL, to be freed with g_free. `no_verdict_reason` is NULL if there is a
 * verdict.
 */
char *rdm1_text_summary(const struct rdm1_report *report, const char *no_verdict_reason);
/* Appends the diagnosis, and advice on recording a better capture. */
void rdm1_text_diagnosis(GString *out, const struct rdm1_report *report);
void rdm1_text_findings(GString *out, const struct rdm1_report *report);
/* Appends up to `limit` findings of one rule: either those that fail the capture, or those that do not. */
void rdm1_text_findings_of(GString *out, const struct rdm1_report *report, enum rdm1_rule_id rule,
                           bool failing, uint64_t limit);
void rdm1_text_limits(GString *out, const struct rdm1_coverage *coverage);
/* Appends the links, connections, slowest exchanges, procedures and adapters. */
void rdm1_text_traffic(GString *out, const struct rdm1_report *report);
/* These two append single sections of rdm1_text_traffic. */
void rdm1_text_connections(GString *out, const struct rdm1_report *report);
void rdm1_text_adapters(GString *out, const struct rdm1_report *report);

/* These two return text such as "idle 20%, server 80%" and "3 NFS3ERR_NOENT", to be freed with g_free. */
char *rdm1_text_shares(const struct rdm1_link_totals *link);
char *rdm1_text_errors(const struct rdm1_procedure_totals *totals);

#endif
