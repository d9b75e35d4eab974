/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The transports' part in an omission: a flow's sequence numbers at its end, and the leap to them. */
#ifndef RDM1_TRANSPORT_OMISSION_H
#define RDM1_TRANSPORT_OMISSION_H

#include "flow.h"

enum rdm1_backlog rdm1_flow_sides(const struct rdm1_flow *flow, struct rdm1_side_state sides[2]);
/* The omission follows a packet of `sender`, which is its side 0. */
void rdm1_flow_omit(struct rdm1_flow *flow, int sender, const struct rdm1_omission *omission);

#endif
