/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Draws a capture over time, as SVG inside HTML. It uses attributes and no style sheet, since a CI server's
 * content policy may forbid style sheets. It uses patterns as well as colours, for print and for colour-blind
 * readers.
 */
#ifndef RDM1_REPORT_CHART_H
#define RDM1_REPORT_CHART_H

#include "report.h"

/* Appends the fill patterns that all the charts of a page refer to. */
void rdm1_chart_patterns(GString *out);
/* Appends a chart of the busiest links and the findings on one time axis, or nothing if there are neither. */
void rdm1_chart(GString *out, const struct rdm1_report *report, const struct rdm1_finding *cause);

#endif
