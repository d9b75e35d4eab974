/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A link's bottleneck in words: the evidence for it, and the advice that follows from that evidence. */
#ifndef RDM1_REPORT_SPEED_H
#define RDM1_REPORT_SPEED_H

#include "bottleneck.h"

/* Each of these two returns text that is to be freed with g_free; the advice is NULL when there is none. */
char *rdm1_speed_text(const struct rdm1_report *report, const struct rdm1_link_totals *link);
char *rdm1_speed_advice(const struct rdm1_report *report, const struct rdm1_link_totals *link);

#endif
