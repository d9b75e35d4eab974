/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The protocol "verbs": the RDMA device and port that a packet's interface description names. */
#ifndef RDM1_DISSECTOR_VERBS_H
#define RDM1_DISSECTOR_VERBS_H

#include "compat.h"

void verbs_register(void);
/* Adds the protocol to a packet that has a port, unless the user has disabled it. It adds no layer. */
void verbs_dissect(tvbuff_t *tvb, packet_info *pinfo, proto_tree *tree);

#endif
