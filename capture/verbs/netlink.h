/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Queries RDMA netlink, as `rdma link` does. It is the only source for the network interface of a Soft-iWARP
 * device.
 */
#ifndef RDM1_VERBS_NETLINK_H
#define RDM1_VERBS_NETLINK_H

#include "inventory.h"

/* Adds each port's network interface to the inventory. Adds nothing if the kernel does not answer. */
void verbs_netlink_add_interfaces(struct verbs_inventory *inventory);

#endif
