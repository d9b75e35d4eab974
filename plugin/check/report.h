/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The three forms of the report, and the two of the list of rules. */
#ifndef RDM1_CHECK_REPORT_H
#define RDM1_CHECK_REPORT_H

#include <stdio.h>

#include "core/base/printable.h"
#include "result.h"

void report_text(GString *out, const struct result *results, size_t count);
void report_junit(GString *out, const struct result *results, size_t count);
void report_json(FILE *out, const struct result *results, size_t count);
void rules_text(GString *out);
void rules_json(FILE *out);

/* Parts of the text, which JUnit carries too. The first has the verdict, the cause and the advice. */
void text_opening(GString *out, const struct result *result);
void text_cause(GString *out, const struct rdm1_report *report);
/* Those of one rule that fail the capture, or those that do not. */
void text_findings(GString *out, const struct rdm1_report *report, enum rdm1_rule_id rule, bool failing,
                   uint64_t limit);
void text_limits(GString *out, const struct rdm1_coverage *coverage);
void text_traffic(GString *out, const struct rdm1_report *report);

#endif
