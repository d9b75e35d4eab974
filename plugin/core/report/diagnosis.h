/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The diagnosis: why the link failed or was slow, what followed, and what to look at next. Every front end
 * shows these lines.
 */
#ifndef RDM1_REPORT_DIAGNOSIS_H
#define RDM1_REPORT_DIAGNOSIS_H

#include "report.h"

enum rdm1_diagnosis_line {
    RDM1_LINE_CAUSE,
    RDM1_LINE_ALSO,
    RDM1_LINE_THEN,
    RDM1_LINE_SPEED,
    RDM1_LINE_NEXT,
    RDM1_DIAGNOSIS_LINES
};

/* Each line's label for people ("Cause") and key for JSON ("cause"). */
extern const struct rdm1_line_name {
    const char *label, *key;
} rdm1_line_names[RDM1_DIAGNOSIS_LINES];

struct rdm1_diagnosis {
    const struct rdm1_finding *cause;  /* owned by the report; NULL if there is none */
    char *lines[RDM1_DIAGNOSIS_LINES]; /* NULL for a line that has nothing to say */
};

struct rdm1_diagnosis rdm1_diagnose(const struct rdm1_report *report);
void rdm1_diagnosis_clear(struct rdm1_diagnosis *diagnosis);

#endif
