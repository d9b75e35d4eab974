/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which of a report's findings explains the others. */
#ifndef RDM1_REPORT_CAUSE_H
#define RDM1_REPORT_CAUSE_H

#include "report.h"

/* The finding that fails the capture and explains the most; NULL when none fails. */
const struct rdm1_finding *rdm1_report_cause(const struct rdm1_report *report);
/* The same among the failures of a link that `cause` neither explains nor repeats; or NULL. */
const struct rdm1_finding *rdm1_report_second_cause(const struct rdm1_report *report,
                                                    const struct rdm1_finding *cause);

#endif
