/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The parts of a report for a person. Each that takes `out` appends whole lines that are safe for a terminal.
 */
#ifndef RDM1_REPORT_TEXT_H
#define RDM1_REPORT_TEXT_H

#include "core/base/printable.h"
#include "report.h"

/* What follows the verdict's word, to be freed with g_free. `objection` is why there is no verdict, or NULL.
 */
char *rdm1_text_summary(const struct rdm1_report *report, const char *objection);
/* The lines of the diagnosis, and how to record a better capture. */
void rdm1_text_diagnosis(GString *out, const struct rdm1_report *report);
void rdm1_text_findings(GString *out, const struct rdm1_report *report);
/* Up to `limit` findings of one rule: those that fail the capture, or those that do not. */
void rdm1_text_findings_of(GString *out, const struct rdm1_report *report, enum rdm1_rule_id rule,
                           bool failing, uint64_t limit);
void rdm1_text_limits(GString *out, const struct rdm1_coverage *coverage);
/* Links, connections, the slowest exchanges, procedures and adapters. */
void rdm1_text_traffic(GString *out, const struct rdm1_report *report);
/* Two parts of that. */
void rdm1_text_connections(GString *out, const struct rdm1_report *report);
void rdm1_text_adapters(GString *out, const struct rdm1_report *report);

/* "idle 20%, server 80%" and "3 NFS3ERR_NOENT", each to be freed with g_free. */
char *rdm1_text_shares(const struct rdm1_link_totals *link);
char *rdm1_text_errors(const struct rdm1_procedure_totals *totals);

#endif
