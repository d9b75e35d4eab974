/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether a capture passes. */
#ifndef RDM1_REPORT_VERDICT_H
#define RDM1_REPORT_VERDICT_H

#include "report.h"

/* These are rdm1check's exit statuses; of several captures, the highest counts. */
enum rdm1_verdict {
    RDM1_PASS,
    RDM1_FAIL,
    RDM1_NO_VERDICT,
};

/* What a front end knows of a capture, and asks of it, beyond the report's policy. */
struct rdm1_circumstances {
    bool cut_short;      /* the file ends inside a packet */
    double min_coverage; /* the percentage of calls that must be fully judged for a pass */
    const char *judged;  /* how the user named the policy's end, or NULL */
};

/* With RDM1_NO_VERDICT, *objection is why, to be freed with g_free; else it is NULL. */
enum rdm1_verdict rdm1_report_verdict(const struct rdm1_report *report,
                                      const struct rdm1_circumstances *circumstances, char **objection);
/* "PASS", "FAIL" or "NOT CHECKED" */
const char *rdm1_verdict_word(enum rdm1_verdict verdict);
/* "78% of 124 calls fully judged", to be freed with g_free. */
char *rdm1_coverage_share(const struct rdm1_coverage *coverage);

#endif
