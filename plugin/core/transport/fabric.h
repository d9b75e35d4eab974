/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Pairs queue pairs into connections. A packet names only its destination QP, so each direction starts as a
 * connection of its own. Two directions are merged when the connection manager's messages link them, or else
 * when a packet of one answers the other and no other direction.
 */
#ifndef RDM1_TRANSPORT_FABRIC_H
#define RDM1_TRANSPORT_FABRIC_H

#include "context.h"

enum {
    /* The most unpaired directions that are tried for a packet, newest first. */
    RDM1_MAX_UNPAIRED = 256
};

struct rdm1_fabric *rdm1_fabric_new(struct rdm1_context *context);
/* Every flow must have been freed first. */
void rdm1_fabric_free(struct rdm1_fabric *fabric);
void rdm1_fabric_packet(struct rdm1_fabric *fabric, struct rdm1_packet *packet);

#endif
