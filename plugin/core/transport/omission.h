/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The transports' handling of an omission: they save a flow's sequence numbers, and later jump to them. */
#ifndef RDM1_TRANSPORT_OMISSION_H
#define RDM1_TRANSPORT_OMISSION_H

#include "flow.h"

enum rdm1_backlog rdm1_flow_sides(const struct rdm1_flow *flow, struct rdm1_side_state sides[2]);
/* Applies an omission that follows a packet of `sender`. The omission's side 0 is that sender. */
void rdm1_flow_omit(struct rdm1_flow *flow, int sender, const struct rdm1_omission *omission);

#endif
