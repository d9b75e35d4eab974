/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A snapshot of a host's RDMA devices, and the lookup of ports in it. Its strings may hold any byte except
 * NUL.
 */
#ifndef RDM1_VERBS_INVENTORY_H
#define RDM1_VERBS_INVENTORY_H

#include <glib.h>

#include "core/base/port_text.h"

/* VERBS_OK, or the reason why the inventory has no devices. */
enum verbs_status {
    VERBS_OK,
    VERBS_NO_LIBRARY,
    VERBS_NO_KERNEL_SUPPORT,
    VERBS_NO_PROVIDER,
    VERBS_NO_ACCESS,
    VERBS_NO_DEVICE,
    VERBS_STATUSES,
};

struct verbs_port {
    struct rdm1_port values; /* includes the device's fields; netdev is the first of `interfaces` */
    GPtrArray *interfaces;   /* the names of the network interfaces that run over this port */
};

struct verbs_device {
    struct rdm1_port values; /* only the device's fields */
    GPtrArray *ports;
};

struct verbs_inventory {
    char *host;
    enum verbs_status status;
    GPtrArray *devices;
    GPtrArray *problems;  /* one sentence for each missing component, skipped device or skipped port */
    GHashTable *left_out; /* maps each skipped NAME or NAME:PORT to the reason */
};

/* Returns this host's inventory. It never fails: `status` and `problems` describe any errors. */
struct verbs_inventory *verbs_inventory_take(void);
void verbs_inventory_free(struct verbs_inventory *inventory);

struct verbs_inventory *verbs_inventory_new(const char *host);
struct verbs_device *verbs_add_device(struct verbs_inventory *inventory, const struct rdm1_port *values);
struct verbs_port *verbs_add_port(struct verbs_device *device, const struct rdm1_port *values);
void verbs_add_interface(struct verbs_port *port, const char *name);

/* Returns the status as the metadata spells it, such as "no-library". */
const char *verbs_status_name(enum verbs_status status);

/*
 * Returns true for Soft-RoCE and Soft-iWARP, which send through the kernel's network stack. Adapters bypass
 * it.
 */
bool verbs_is_software(const struct rdm1_port *port);

enum verbs_driver {
    VERBS_OTHER_DRIVER,
    VERBS_MLX4, /* ConnectX to ConnectX-3 Pro */
    VERBS_MLX5, /* Connect-IB, ConnectX-4 and later */
};

/* Identifies the driver by the vendor and part IDs, because udev may have renamed the device. */
enum verbs_driver verbs_driver_of(const struct rdm1_port *port);

bool verbs_port_carries(const struct verbs_port *port, const char *interface);

/*
 * Returns the ports that carry a network interface, active ones first; for NULL, every port. The caller frees
 * the array.
 */
GPtrArray *verbs_ports_behind(const struct verbs_inventory *inventory, const char *interface);

/* Returns a new string of the form "NAME:PORT, NAME:PORT". */
char *verbs_port_names(const GPtrArray *ports);

/*
 * Finds the port called NAME[:PORT]. Without a port number, this is the device's only port or the port that
 * carries `interface`, which may be NULL.
 */
const struct verbs_port *verbs_port_named(const struct verbs_inventory *inventory, const char *name,
                                          const char *interface, GError **error);

#endif
