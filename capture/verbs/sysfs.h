/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads the kernel's information on RDMA devices from /sys, or from $SYSFS_PATH as libibverbs does. */
#ifndef RDM1_VERBS_SYSFS_H
#define RDM1_VERBS_SYSFS_H

#include "inventory.h"

/* Returns the names of the kernel's RDMA devices, usable or not. */
GPtrArray *verbs_sysfs_devices(void);
bool verbs_sysfs_has_device(const char *device);

/* Returns the device's file under /dev/infiniband, or NULL if the kernel lists none. */
char *verbs_sysfs_device_file(const char *device);

void verbs_sysfs_add_interfaces(struct verbs_inventory *inventory);

/* Returns a port's error counters, as a tree that maps each name to a uint64_t. */
GTree *verbs_error_counters(const struct rdm1_port *port);

/* Returns the number of packets that the port has sent and received, or 0 if it has no such counters. */
uint64_t verbs_packet_count(const struct rdm1_port *port);

#endif
