/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the kernel says of RDMA devices under /sys, or under $SYSFS_PATH as for libibverbs. */
#ifndef RDM1_VERBS_SYSFS_H
#define RDM1_VERBS_SYSFS_H

#include "inventory.h"

/* The names of the kernel's devices, usable or not. */
GPtrArray *verbs_sysfs_devices(void);
bool verbs_sysfs_has_device(const char *device);

/* The file under /dev through which a device is opened; NULL when the kernel names none. */
char *verbs_sysfs_device_file(const char *device);

void verbs_sysfs_add_interfaces(struct verbs_inventory *inventory);

/* A port's error counters in the order of their names: name to uint64_t. */
GTree *verbs_error_counters(const struct rdm1_port *port);

/* The packets that a port has sent and received, by its own counters; 0 if it has none. */
uint64_t verbs_packet_count(const struct rdm1_port *port);

#endif
