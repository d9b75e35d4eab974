/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The picture of a capture over time, as SVG inside HTML. It uses attributes and no style sheet, since a CI
 * server's content policy may forbid those; and patterns as well as colours, for print and for readers
 * without colour vision.
 */
#ifndef RDM1_REPORT_CHART_H
#define RDM1_REPORT_CHART_H

#include "report.h"

/* The patterns that every chart of the page refers to. */
void rdm1_chart_patterns(GString *out);
/* The busiest links and the findings, over one time axis. It appends nothing when there is neither. */
void rdm1_chart(GString *out, const struct rdm1_report *report, const struct rdm1_finding *cause);

#endif
