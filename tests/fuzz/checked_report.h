/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Checks the invariants that hold for every finished report. */
#ifndef RDM1_TESTS_CHECKED_REPORT_H
#define RDM1_TESTS_CHECKED_REPORT_H

#include "core/report/report.h"

/* Returns the report as JSON, to be released with free. */
char *checked_report(const struct rdm1_report *report);

#endif
