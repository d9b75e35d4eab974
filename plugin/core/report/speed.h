/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Describes a link's bottleneck: the evidence for it, and the advice that follows. */
#ifndef RDM1_REPORT_SPEED_H
#define RDM1_REPORT_SPEED_H

#include "bottleneck.h"

/* Free both results with g_free. The advice is NULL if there is none. */
char *rdm1_speed_text(const struct rdm1_report *report, const struct rdm1_link_totals *link);
char *rdm1_speed_advice(const struct rdm1_report *report, const struct rdm1_link_totals *link);

#endif
