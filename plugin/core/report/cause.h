/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses the finding that explains the others in a report. */
#ifndef RDM1_REPORT_CAUSE_H
#define RDM1_REPORT_CAUSE_H

#include "report.h"

/* The failing finding that explains the most, or NULL if no finding fails the capture. */
const struct rdm1_finding *rdm1_report_cause(const struct rdm1_report *report);
/* The most important link failure or stall that `cause` neither explains nor repeats, or NULL. */
const struct rdm1_finding *rdm1_report_second_cause(const struct rdm1_report *report,
                                                    const struct rdm1_finding *cause);

#endif
