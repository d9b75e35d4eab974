/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Writes a report as the members of a JSON object, for rdm1check and tshark's -z. docs/formats.md lists the
 * keys.
 */
#ifndef RDM1_REPORT_MEMBERS_H
#define RDM1_REPORT_MEMBERS_H

#include "core/base/json.h"
#include "report.h"

void rdm1_report_members(rdm1_json *json, const struct rdm1_report *report);
/* Adds the members of one finding. `coverage` converts its time to a time of day. */
void rdm1_finding_members(rdm1_json *json, const struct rdm1_finding *finding, bool fails,
                          const struct rdm1_coverage *coverage);
/* Adds a rule's `name`, `severity`, `reference` and `protocol`. */
void rdm1_rule_members(rdm1_json *json, enum rdm1_rule_id rule);

#endif
