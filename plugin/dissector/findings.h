/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shows findings as expert items and `finding` fields. Each row of the rule table has its own expert item. */
#ifndef RDM1_DISSECTOR_FINDINGS_H
#define RDM1_DISSECTOR_FINDINGS_H

#include "results.h"

void findings_register(int rdm1, int rfc8166);

/*
 * Adds a finding to the tree. `message` is the offset in `tvb` of the faulty message, or -1 if it is not
 * there.
 */
void finding_show(const struct rdm1_finding *finding, tvbuff_t *tvb, int message, packet_info *pinfo,
                  proto_tree *tree);

#endif
