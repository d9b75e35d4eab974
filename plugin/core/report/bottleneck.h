/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Names the bottleneck of a link. Every link has one, so a bottleneck is not a fault. */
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
    /* The remaining values are reasons for naming no bottleneck. */
    RDM1_TOO_FEW_CALLS,
    RDM1_CANNOT_TELL,
    RDM1_NO_CLEAR_LEAD,
    RDM1_LOOPING,
};

enum rdm1_bottleneck rdm1_bottleneck_of(const struct rdm1_report *report,
                                        const struct rdm1_link_totals *link);
/* The bottleneck's name in JSON, such as "round_trip". NULL for the values that name no bottleneck. */
const char *rdm1_bottleneck_name(enum rdm1_bottleneck bottleneck);

/* The first finding of this rule between the link's hosts, or NULL. */
const struct rdm1_finding *rdm1_link_finding(const struct rdm1_report *report,
                                             const struct rdm1_link_totals *link, enum rdm1_rule_id rule);

#endif
