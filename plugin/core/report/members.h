/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A report as the members of a JSON object, for rdm1check and for -z alike. docs/formats.md has the keys. */
#ifndef RDM1_REPORT_MEMBERS_H
#define RDM1_REPORT_MEMBERS_H

#include "core/base/json.h"
#include "report.h"

void rdm1_report_members(rdm1_json *json, const struct rdm1_report *report);
/* One finding, as in a report's list. `coverage` gives the time of day. */
void rdm1_finding_members(rdm1_json *json, const struct rdm1_finding *finding, bool fails,
                          const struct rdm1_coverage *coverage);
/* `name`, `severity`, `reference` and `protocol`. */
void rdm1_rule_members(rdm1_json *json, enum rdm1_rule_id rule);

#endif
