/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What limits a link's speed. Every link has such a limit, so it is no fault. */
#ifndef RDM1_REPORT_BOTTLENECK_H
#define RDM1_REPORT_BOTTLENECK_H

#include "report.h"

enum rdm1_bottleneck {
    RDM1_BY_CREDITS,
    RDM1_BY_SLOTS,
    RDM1_BY_ROUND_TRIP,
    RDM1_BY_SERVER,
    RDM1_BY_TRANSFER,
    RDM1_BY_RECOVERY,
    RDM1_BY_PAUSES,
    RDM1_BY_CLIENT,
    /* The rest are the reasons for naming none. */
    RDM1_TOO_FEW_CALLS,
    RDM1_CANNOT_TELL,
    RDM1_NO_CLEAR_LEAD,
    RDM1_LOOPING,
};

enum rdm1_bottleneck rdm1_bottleneck_of(const struct rdm1_report *report,
                                        const struct rdm1_link_totals *link);
/* "round_trip"; NULL for a reason for naming none. */
const char *rdm1_bottleneck_name(enum rdm1_bottleneck bottleneck);

/* The first finding of this rule between the link's hosts, or NULL. */
const struct rdm1_finding *rdm1_link_finding(const struct rdm1_report *report,
                                             const struct rdm1_link_totals *link, enum rdm1_rule_id rule);

#endif
