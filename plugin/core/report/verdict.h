/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decides whether a capture passes. */
#ifndef RDM1_REPORT_VERDICT_H
#define RDM1_REPORT_VERDICT_H

#include "report.h"

/* The values are rdm1check's exit statuses. With several captures, the highest counts. */
enum rdm1_verdict {
    RDM1_PASS,
    RDM1_FAIL,
    RDM1_NO_VERDICT,
};

/* Inputs to the verdict that are not part of the report. */
struct rdm1_verdict_inputs {
    bool cut_short;      /* the file ends inside a packet */
    double min_coverage; /* the percentage of calls that must be fully judged for a pass */
    const char *judged;  /* the value of --judge, or NULL */
};

/*
 * With RDM1_NO_VERDICT, sets *no_verdict_reason to text that is to be freed with g_free; otherwise to NULL.
 */
enum rdm1_verdict rdm1_report_verdict(const struct rdm1_report *report,
                                      const struct rdm1_verdict_inputs *inputs, char **no_verdict_reason);
/* Returns "PASS", "FAIL" or "NOT CHECKED". */
const char *rdm1_verdict_word(enum rdm1_verdict verdict);
/* Returns text such as "78% of 124 calls fully judged", to be freed with g_free. */
char *rdm1_coverage_share(const struct rdm1_coverage *coverage);

#endif
